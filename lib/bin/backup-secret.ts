import fs from 'node:fs';
import path from 'node:path';
import type pg from 'pg';
import type { Header } from '@/lib/adapters/backup/file';
import { createSecrets } from '@/lib/adapters/secrets';
import { keyBinding } from '@/lib/control/providers/connections';
import type { Settings } from './settings';

const PROOF = 'backup';

const secretFile = ({ dataFolder }: Settings) => path.join(dataFolder, 'secret');
const generated = (settings: Settings) =>
  fs.existsSync(secretFile(settings)) ? fs.readFileSync(secretFile(settings), 'utf8').trim() : undefined;

function opens(secret: string | undefined, sealed: string, boundTo: string) {
  try {
    return !!secret && !!createSecrets(secret).open(sealed, boundTo);
  } catch {
    return false;
  }
}

/** A generated secret is lost with its disk, so it goes into the backup. One that an operator keeps never does. */
export async function secretToKeep(client: pg.Client, settings: Settings) {
  const secret = settings.secret ?? generated(settings);
  const { rows } = await client.query('SELECT * FROM "Provider" WHERE "sealedKey" IS NOT NULL');
  if (!secret || (rows.length && !rows.some((row) => opens(secret, row.sealedKey, keyBinding(row)))))
    return { keys: {}, note: 'The secret that opens the stored keys was not found here. Keep it with the backup.' };
  const proof = createSecrets(secret).seal(PROOF, PROOF);
  return settings.secret
    ? { keys: { proof }, note: 'REINS_SECRET is not in the backup. Keep it elsewhere: a restore needs it.' }
    : { keys: { proof, secret }, note: 'The backup holds the secret that opens your provider keys. Keep it private.' };
}

const ENTER_AGAIN = 'keys of providers, webhooks and channels must then be entered again';

/** Refuses a restore whose stored keys would not open. Gives the secret to put into the data folder, if any. */
export function secretToRestore({ secret, proof }: Header, settings: Settings, mayDiffer: boolean) {
  if (!proof) return { note: 'The backup does not know its secret. Start Reins with the one that it ran with.' };
  if (opens(settings.secret ?? generated(settings), proof, PROOF)) return {};
  if (secret && !settings.secret)
    return { secret, note: `The secret is in ${secretFile(settings)}. Give it to other replicas as REINS_SECRET.` };
  if (mayDiffer) return { note: `This install has another secret: the ${ENTER_AGAIN.replace(' then', '')}.` };
  const fix = secret
    ? `Restore with REINS_SECRET unset, and then set it to the text of ${secretFile(settings)}`
    : 'Set REINS_SECRET to the one that it was made with';
  throw new Error(`The backup's stored keys need another secret. ${fix}, or add --new-secret: ${ENTER_AGAIN}.`);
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
