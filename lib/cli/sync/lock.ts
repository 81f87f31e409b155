import fs from 'node:fs';
import path from 'node:path';
import { replaceFile } from '../files';
import { LOCK_FILE } from './folder';

/** The server's revision that a file was last equal to, and the file's digest then. */
export type LockEntry = { revision: number; fingerprint: string; digest: string };
export type SyncLock = Map<string, LockEntry>;

const HEADING = '# The revision that each file was last pulled from or pushed to. Written by reins; commit it.\n';
const LINE = /^((?:prompt|corpus|ratio) .+)\t(\d+)\t([\da-f]{64})\t([\da-f]{16})\r?$/gm;

const textOf = (root: string) => {
  const file = path.join(root, LOCK_FILE);
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
};

/** After a merge conflict in git a name stands twice. The earlier revision counts, which can overwrite nothing. */
export function readLock(root: string): SyncLock {
  const lock: SyncLock = new Map();
  for (const [, key = '', number, fingerprint = '', digest = ''] of textOf(root).matchAll(LINE)) {
    const revision = Number(number);
    if (revision < (lock.get(key)?.revision ?? Infinity)) lock.set(key, { revision, fingerprint, digest });
  }
  return lock;
}

export function writeLock(root: string, lock: SyncLock) {
  const lines = [...lock].map(([key, pin]) => `${key}\t${pin.revision}\t${pin.fingerprint}\t${pin.digest}\n`);
  const text = HEADING + lines.sort().join('');
  if (text !== textOf(root).replaceAll('\r\n', '\n')) replaceFile(path.join(root, LOCK_FILE), text);
}
