import fs from 'node:fs/promises';
import path from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import lockfile from 'proper-lockfile';
import { withSession } from '../connection';

const COPY = 'copy';
const CONTROL = path.join('global', 'pg_control');
const LOG = 'pg_wal';
const LOCK = { realpath: false, stale: 20_000 };

/** While this slot exists, PostgreSQL keeps its write-ahead log from the latest checkpoint on. */
const KEEP_LOG = "SELECT pg_create_physical_replication_slot('copy', true)";
const FREE_LOG = "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = 'copy'";
const KEEPS_LOG = "SELECT FROM pg_replication_slots WHERE slot_name = 'copy'";

/** What vanishes meanwhile was dropped, and the log says so. */
async function copyFolder(from: string, to: string, skipped: string[] = []) {
  const unlessGone = (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [] : Promise.reject(error));
  await fs.mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of await fs.readdir(from, { withFileTypes: true }).catch(unlessGone)) {
    if (skipped.includes(entry.name)) continue;
    const paths = [path.join(from, entry.name), path.join(to, entry.name)] as const;
    if (entry.isDirectory()) await copyFolder(...paths);
    else await fs.copyFile(...paths, fs.constants.COPYFILE_FICLONE).catch(unlessGone);
  }
}

/**
 * PostgreSQL's own way to copy a database that is being written: the control file, the data, and last the log.
 * Opening the copy replays the log, which mends every page that changed meanwhile.
 */
const copyCluster = (url: string, from: string, to: string) =>
  withSession(url, async (client) => {
    await client.query(FREE_LOG);
    try {
      // A transaction holds the only backend, so no checkpoint can move the control file on.
      await client.query(`BEGIN; ${KEEP_LOG}`);
      const control = await fs.readFile(path.join(from, CONTROL)).finally(() => client.query('COMMIT'));
      await copyFolder(from, to, [LOG, 'pg_replslot']);
      await copyFolder(path.join(from, LOG), path.join(to, LOG));
      await fs.mkdir(path.join(to, 'pg_replslot'));
      await fs.writeFile(path.join(to, CONTROL), control);
      if (!(await client.query(KEEPS_LOG)).rowCount) throw new Error('The backup was paused too long. Run it again.');
    } finally {
      await client.query(FREE_LOG);
    }
  });

/** Lends `work` a folder with a copy of a running database, so that reading all of it holds up nobody. */
export async function withCopy<Result>(folder: string, url: string, work: (copy: string) => Promise<Result>) {
  const copy = path.join(folder, COPY);
  const unlock = await lockfile.lock(copy, LOCK).catch((error) => {
    throw error.code === 'ELOCKED' ? new Error('Another backup is running, or was ended in the last 20 s.') : error;
  });
  try {
    await remove(copy);
    await copyCluster(url, path.join(folder, 'pg'), path.join(copy, 'pg'));
    return await work(copy);
  } finally {
    await remove(copy);
    await unlock();
  }
}

const remove = (folder: string) => fs.rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** A backup that was killed would otherwise keep its copy, and let the log grow for ever. Runs in the database's folder. */
export async function removeAbandonedCopy(engine: PGlite) {
  if (await lockfile.check(COPY, LOCK)) return;
  await engine.exec(FREE_LOG);
  await remove(COPY);
}
