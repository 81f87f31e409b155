import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { usageError } from './failure';
import { replaceFile } from './files';

/** A deploy key, and the only server that it is ever sent to. */
type StoredLogin = { url: string; project: string; environment: string; key: string };

export function credentialsFile() {
  const { REINS_CONFIG, XDG_CONFIG_HOME, APPDATA } = process.env;
  const folder = REINS_CONFIG || path.join(XDG_CONFIG_HOME || APPDATA || path.join(os.homedir(), '.config'), 'reins');
  return path.join(folder, 'credentials.json');
}

/** The latest first. */
export function readLogins(): StoredLogin[] {
  const file = credentialsFile();
  if (!fs.existsSync(file)) return [];
  const text = fs.readFileSync(file, 'utf8');
  try {
    return [...JSON.parse(text).logins];
  } catch {
    // The parser's own message would quote a key.
    throw usageError(
      { en: `${file} is damaged.`, zh: `${file} 已损坏。` },
      { en: 'Delete it, and log in again.', zh: '请删除它，然后重新登录。' },
    );
  }
}

export function writeLogins(logins: StoredLogin[]) {
  fs.mkdirSync(path.dirname(credentialsFile()), { recursive: true, mode: 0o700 });
  replaceFile(credentialsFile(), `${JSON.stringify({ logins }, null, 2)}\n`, 0o600);
}
