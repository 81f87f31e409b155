import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ignoreMissingFile, listCompleteFiles, writeWhole } from './files';

const BLOCK_BYTES = 4096;

/** Some records, as a JSON array. Its `content` is in memory until the disk has taken it. */
export type SpoolFile = { name: string; records: number; bytes: number; content?: Buffer };

/** A name is its time, a unique part, its records and its bytes. So a listing gives both the order and the size. */
export function pack(texts: string[], records: number, microseconds: number): Required<SpoolFile> {
  const content = Buffer.from(`[${texts}]`);
  const bytes = Math.ceil(content.length / BLOCK_BYTES) * BLOCK_BYTES;
  return { name: [microseconds, randomUUID(), records, bytes].join('_'), records, bytes, content };
}

export const listSpoolFiles = async (folder: string): Promise<SpoolFile[]> =>
  (await listCompleteFiles(folder)).flatMap((name) => {
    const [, , records, bytes] = name.split('_').map(Number);
    return records && bytes ? { name, records, bytes } : [];
  });

export const writeSpoolFile = (folder: string, { name, content }: Required<SpoolFile>, flush: boolean) =>
  writeWhole(path.join(folder, name), content, flush);

/** One that has gone was delivered by another replica. */
export async function readSpoolFile<Item>(folder: string, { name, content }: SpoolFile): Promise<Item[]> {
  const bytes = content ?? (await fs.readFile(path.join(folder, name)).catch(ignoreMissingFile));
  return bytes ? JSON.parse(bytes.toString()) : [];
}

export async function removeSpoolFile(folder: string, { name, content }: SpoolFile) {
  if (!content) await fs.unlink(path.join(folder, name)).catch(ignoreMissingFile);
}
