import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { type FileContent, writeFileAtomic } from '../atomic-file';

const DRAFT = '.draft-';
const ABANDONED_MS = 10 * 60_000;

/** The file is whole or absent, and only its owner can read it. `flush` makes it outlive a power cut too. */
export async function writeWhole(file: string, content: FileContent, flush: boolean) {
  const folder = path.dirname(file);
  const draft = path.join(folder, `${DRAFT}${Date.now()}-${randomUUID()}`);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, content, { draft, mode: 0o600, flush });
  if (!flush || process.platform === 'win32') return;
  const handle = await fs.open(folder);
  await handle.sync().finally(() => handle.close());
}

export function ignoreMissingFile(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** The names of a folder's whole files, in order. It clears away what a killed process left half written. */
export async function listCompleteFiles(folder: string): Promise<string[]> {
  const names = (await fs.readdir(folder).catch(ignoreMissingFile)) ?? [];
  for (const name of names) {
    if (name.startsWith(DRAFT) && Number.parseInt(name.slice(DRAFT.length), 10) < Date.now() - ABANDONED_MS)
      await fs.rm(path.join(folder, name), { force: true });
  }
  return names.filter((name) => !name.startsWith(DRAFT)).sort();
}
