import fs from 'node:fs';
import path from 'node:path';
import type pg from 'pg';
import { dumpDatabase } from '@/lib/adapters/backup/dump';
import { checkBackup, requireWritable } from '@/lib/adapters/backup/file';
import { loadBackup } from '@/lib/adapters/backup/load';
import { hasTable } from '@/lib/adapters/backup/tables';
import { stillRunning } from '@/lib/adapters/backup/target';
import { withSession } from '@/lib/adapters/database/connection';
import { withCopy } from '@/lib/adapters/database/embedded/copy';
import { isFolderLocked } from '@/lib/adapters/database/embedded/folder-lock';
import { embeddedAddress, startEmbedded } from '@/lib/adapters/database/embedded/start';
import { requireKnown } from '@/lib/adapters/database/migrate';
import { discardSnapshot } from '@/lib/adapters/outage/snapshot';
import { makeDataFolder, readSettings, type Settings, snapshotFolder, spoolFolder } from '@/lib/adapters/settings';
import { stopRestoredRuns } from '@/lib/serving/actions/restored';
import { secretToKeep, secretToRestore, withSecret } from './secret';

type Work<Result> = (client: pg.Client) => Promise<Result>;
/** `onProgress` is told the share done, from 0 to 1. */
type Options = { onProgress?(share: number): void };

/** In a shell, REINS_URL is the CLI's, and may have a path. */
const installSettings = () => readSettings({ ...process.env, REINS_URL: undefined });

async function openEmbedded<Result>(folder: string, work: Work<Result>) {
  const { url, stop } = await startEmbedded(folder, () => {});
  return withSession(url, work).finally(stop);
}

/** The install's database. `whileRunning` is for an embedded one that a running Reins has open. */
async function withDatabase<Result>(
  { databaseUrl, dataFolder }: Settings,
  work: Work<Result>,
  whileRunning: (folder: string, url: string) => Promise<Result>,
) {
  if (databaseUrl) return withSession(databaseUrl, work);
  const folder = path.join(dataFolder, 'db');
  const { host, url, forget } = embeddedAddress(folder);
  try {
    return await ((await isFolderLocked(host)) ? whileRunning(folder, url) : openEmbedded(folder, work));
  } finally {
    forget();
  }
}

/** Writes everything that the install holds into one file, whether or not it is running. */
export async function backUpInstall(name: string, { onProgress = () => {} }: Options = {}) {
  const [file, settings] = [path.resolve(name), installSettings()];
  const nothingThere = (place: string) =>
    new Error(`There is no data of Reins in ${place}. Set REINS_DATA or DATABASE_URL as for "reins start".`);
  if (!settings.databaseUrl && !fs.existsSync(path.join(settings.dataFolder, 'db', 'pg')))
    throw nothingThere(settings.dataFolder);
  await requireWritable(file);

  async function write(client: pg.Client) {
    if (!(await hasTable(client, '"Provider"'))) throw nothingThere('this database');
    const { keys, note } = await secretToKeep(client, settings);
    const { foreignTables, ...written } = await dumpDatabase(client, file, keys, onProgress);
    const leftOut = foreignTables.length
      ? [`Tables that Reins did not make were left out: ${foreignTables.join(', ')}.`]
      : [];
    return { file, ...written, notes: [note, ...leftOut] };
  }
  return withDatabase(settings, write, (folder, url) => withCopy(folder, url, (copy) => openEmbedded(copy, write)));
}

/** A spool is its install's only copy of those records, so a restore leaves it, and says what will become of it. */
function notesOnSpools(settings: Settings, restored?: string) {
  const root = spoolFolder(settings);
  return (fs.existsSync(root) ? fs.readdirSync(root, { withFileTypes: true }) : []).flatMap((entry) => {
    const folder = path.join(root, entry.name);
    const inside = entry.isDirectory() ? fs.readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
    if (!inside.some((found) => found.isFile())) return [];
    return entry.name === restored
      ? `${folder} holds records from an outage. The next start adds those that the backup lacks, unless you delete it.`
      : `${folder} holds customers' words from another install. This one will never deliver or erase them.`;
  });
}

/** What was running at the backup is not running now. */
async function settle(client: pg.Client) {
  await client.query('DELETE FROM "Replica"');
  await stopRestoredRuns(client);
}

const CHECKING_SHARE = 0.1;

/** `replace` discards the data that is there. `newSecret` goes on although the stored keys will not open. */
export async function restoreInstall(name: string, options: Options & { replace?: boolean; newSecret?: boolean } = {}) {
  const { replace = false, newSecret = false, onProgress = () => {} } = options;
  const [file, settings] = [path.resolve(name), installSettings()];
  const header = await checkBackup(file, (share) => onProgress(share * CHECKING_SHARE));
  requireKnown(header.migrations, file);
  const { secret, note } = secretToRestore(header, settings, newSecret);

  const report = (share: number) => onProgress(CHECKING_SHARE + share * (1 - CHECKING_SHARE));
  makeDataFolder(settings);
  const { install, ...loaded } = await withSecret(settings, secret, () =>
    withDatabase(
      settings,
      (client) => loadBackup(client, { file, header, mayReplace: replace, settle }, report),
      () => Promise.reject(stillRunning()),
    ),
  );
  // Or a start without the database would serve the bundles and keys that were just replaced.
  await discardSnapshot(snapshotFolder(settings), settings.databaseUrl);
  const notes = [...(note ? [note] : []), ...notesOnSpools(settings, install)];
  return { file, createdAt: header.createdAt, ...loaded, bytes: fs.statSync(file).size, notes };
}
