import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { listWhole, unlessMissing, writeWhole } from './files';

const BLOCK_BYTES = 4096;

/** Some records, as a JSON array. Its `content` is in memory until the disk has taken it. */
export type Parcel = { name: string; records: number; bytes: number; content?: Buffer };

/** A name is its time, a unique part, its records and its bytes. So a listing gives both the order and the size. */
export function pack(texts: string[], records: number, microseconds: number): Required<Parcel> {
  const content = Buffer.from(`[${texts}]`);
  const bytes = Math.ceil(content.length / BLOCK_BYTES) * BLOCK_BYTES;
  return { name: [microseconds, randomUUID(), records, bytes].join('_'), records, bytes, content };
}

export const listParcels = async (folder: string): Promise<Parcel[]> =>
  (await listWhole(folder)).flatMap((name) => {
    const [, , records, bytes] = name.split('_').map(Number);
    return records && bytes ? { name, records, bytes } : [];
  });

export const writeParcel = (folder: string, { name, content }: Required<Parcel>, flush: boolean) =>
  writeWhole(path.join(folder, name), content, flush);

/** One that has gone was delivered by another replica. */
export async function readParcel<Item>(folder: string, { name, content }: Parcel): Promise<Item[]> {
  const bytes = content ?? (await fs.readFile(path.join(folder, name)).catch(unlessMissing));
  return bytes ? JSON.parse(bytes.toString()) : [];
}

export async function removeParcel(folder: string, { name, content }: Parcel) {
  if (!content) await fs.unlink(path.join(folder, name)).catch(unlessMissing);
}
