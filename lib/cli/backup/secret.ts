import fs from 'node:fs';
import path from 'node:path';
import type pg from 'pg';
import type { Header } from '@/lib/adapters/backup/file';
import { createSecrets } from '@/lib/adapters/secrets';
import type { Settings } from '@/lib/adapters/settings';
import { keyBinding } from '@/lib/serving/models/connections';

const PROOF = 'backup';
const ENTER_AGAIN = 'an admin must enter the keys of providers, webhooks and channels again';

const secretFile = ({ dataFolder }: Settings) => path.join(dataFolder, 'secret');
const generated = (settings: Settings) =>
  fs.existsSync(secretFile(settings)) ? fs.readFileSync(secretFile(settings), 'utf8').trim() : undefined;

const opens = (secret: string | undefined, sealed: string, boundTo: string) =>
  !!secret && createSecrets(secret).opens(sealed, boundTo);

/** The secret never goes into a backup: only a value that recognises it. */
export async function secretToKeep(client: pg.Client, settings: Settings) {
  const secret = settings.secret ?? generated(settings);
  const { rows } = await client.query('SELECT * FROM "Provider" WHERE "sealedKey" IS NOT NULL');
  if (!secret || (rows.length && !rows.some((row) => opens(secret, row.sealedKey, keyBinding(row)))))
    return { keys: {}, note: 'The secret that opens the stored keys was not found here. A restore needs it.' };
  const place = settings.secret ? 'REINS_SECRET' : secretFile(settings);
  return {
    keys: { proof: createSecrets(secret).seal(PROOF, PROOF) },
    note: `The secret is not in the backup, but in ${place}. Keep a copy apart from it: without that, ${ENTER_AGAIN} after a restore.`,
  };
}

/** Refuses only a REINS_SECRET that is wrong. Gives the secret to put into the data folder, if the backup has one. */
export function secretToRestore({ secret, proof }: Header, settings: Settings, mayDiffer: boolean) {
  if (!proof) return { note: 'The backup does not know its secret. Start Reins with the one that it ran with.' };
  if (opens(settings.secret ?? generated(settings), proof, PROOF)) return {};
  if (secret && !settings.secret)
    return { secret, note: `The secret is in ${secretFile(settings)}. Give it to other replicas as REINS_SECRET.` };
  if (mayDiffer || !settings.secret) {
    const place = settings.secret ? 'set REINS_SECRET to it' : `copy it to ${secretFile(settings)}`;
    return {
      note: `The backup's secret is not here. If you have it, ${place} before you start. If not, ${ENTER_AGAIN}.`,
    };
  }
  const fix = secret
    ? `Restore with REINS_SECRET unset, and then set it to the text of ${secretFile(settings)}`
    : 'Set REINS_SECRET to the one that it was made with';
  throw new Error(`The backup's stored keys need another secret. ${fix}, or add --new-secret: then ${ENTER_AGAIN}.`);
}

/** Puts the secret in place only if `work` succeeds. One that was there is kept beside it. */
export async function withSecret<Result>(settings: Settings, secret: string | undefined, work: () => Promise<Result>) {
  if (!secret) return work();
  const file = secretFile(settings);
  const draft = `${file}.restored`;
  fs.writeFileSync(draft, secret, { mode: 0o600, flush: true });
  try {
    const result = await work();
    if (fs.existsSync(file)) fs.renameSync(file, `${file}.until-${Date.now()}`);
    fs.renameSync(draft, file);
    return result;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
