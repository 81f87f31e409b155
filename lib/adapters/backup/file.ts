// A backup is gzipped JSON lines: a header, then each part followed by lists of its rows, and last an end mark.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { parseJson } from '@/lib/domain/json';
import { writeFileAtomic } from '../atomic-file';
import { streamLines } from '../files/lines';

export const BACKUP_FORMAT = 1;

const Header = z.object({
  reinsBackup: z.int(),
  createdAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  /** Only in backups of version 0.1. */
  secret: z.string().optional(),
  /** Opens only with the secret that the stored keys need. */
  proof: z.string().optional(),
});
export type Header = z.infer<typeof Header>;

const Bound = z.string().regex(/^FOR VALUES FROM \('[\d :+-]+'\) TO \('[\d :+-]+'\)$/);
export const BackupSection = z.union([
  z.object({
    table: z.string(),
    columns: z.array(z.string()),
    partition: z.object({ of: z.string(), bound: Bound }).nullable(),
  }),
  z.object({ sequence: z.string(), value: z.string() }),
  z.object({ queue: z.string(), jobs: z.array(z.looseObject({ name: z.string() })) }),
  z.object({ end: z.literal(true) }),
]);
export type BackupSection = z.infer<typeof BackupSection>;

export const backupLine = (value: Header | BackupSection) => `${JSON.stringify(value)}\n`;
export const END = backupLine({ end: true });

const CHUNK = { chunkSize: 1 << 18 };

/** Gzip's checksum finds damage. `report` is told the share read. */
export async function* readBackupLines(file: string, report?: (share: number) => void): AsyncGenerator<string> {
  const { size } = await fs.promises.stat(file);
  const [source, unpacked] = [fs.createReadStream(file), createGunzip(CHUNK)];
  // A failure reaches the reader through `unpacked`.
  pipeline(source, unpacked).catch(() => {});
  try {
    for await (const line of streamLines(unpacked, { bytes: 400 << 20, refuse: () => damaged(file) })) {
      yield line;
      report?.(source.bytesRead / size);
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? damaged(file) : error;
  }
}

const damaged = (file: string) =>
  new Error(`${file} is damaged, cut short, or not a backup of Reins. Use a whole file made by "reins backup".`);

async function readHeader(file: string): Promise<Header> {
  for await (const line of readBackupLines(file)) {
    const format = /^\{"reinsBackup":(\d+),/.exec(line)?.[1];
    if (Number(format) > BACKUP_FORMAT)
      throw new Error(`${file} was written by a newer Reins. Upgrade Reins to open it.`);
    const header = Header.safeParse(parseJson(line)).data;
    if (header) return header;
    break;
  }
  throw damaged(file);
}

/** Reads the file to its end, so that a bad one is refused before anything is touched. */
export async function checkBackup(file: string, report: (share: number) => void): Promise<Header> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${file}.`);
  const header = await readHeader(file);
  let last = '';
  for await (const line of readBackupLines(file, report)) last = line;
  if (`${last}\n` !== END) throw damaged(file);
  return header;
}

/** An earlier backup may be replaced, but nothing else. */
export async function requireWritable(file: string) {
  const folder = path.dirname(file);
  if (!fs.existsSync(folder)) throw new Error(`There is no folder ${folder}. Create it first.`);
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (found && !(found.isFile() && (!found.size || (await readHeader(file).catch(() => false)))))
    throw new Error(`${file} exists and is not a backup of Reins. Name another file.`);
}

const DRAFT = '.reins-backup-';
const ABANDONED_MS = 3_600_000;

/** What a killed backup left holds customers' words, and nothing else would ever remove it. */
function removeAbandoned(folder: string) {
  for (const name of fs.readdirSync(folder).filter((name) => name.startsWith(DRAFT))) {
    const draft = path.join(folder, name);
    const found = fs.statSync(draft, { throwIfNoEntry: false });
    // In a shared folder another user's cannot be removed, and must not fail this backup.
    if (found && found.mtimeMs < Date.now() - ABANDONED_MS) fs.rm(draft, () => {});
  }
}

/** The file is whole or as it was, and only its owner can read it. Gives its size. */
export async function writeBackup(file: string, lines: AsyncIterable<string>): Promise<number> {
  removeAbandoned(path.dirname(file));
  const draft = path.join(path.dirname(file), DRAFT + randomUUID());
  const discard = () => fs.rmSync(draft, { force: true });
  process.once('exit', discard);
  try {
    await pipeline(lines, createGzip({ level: 1, ...CHUNK }), (packed) =>
      writeFileAtomic(file, packed, { draft, mode: 0o600, flush: true }),
    );
    return fs.statSync(file).size;
  } finally {
    process.off('exit', discard);
  }
}
