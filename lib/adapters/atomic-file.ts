// A file is written beside its place and then renamed, so that it is whole or as it was.
// write-file-atomic and atomically ignore a short write: on a nearly full disk they put a truncated file in place.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export type FileContent = string | Uint8Array | AsyncIterable<string | Uint8Array>;
type Options = { draft?: string; mode?: number; flush?: boolean };

const draftBeside = (file: string) => path.join(path.dirname(file), `.reins-${randomUUID()}.tmp`);

export async function writeFileAtomic(file: string, content: FileContent, options: Options = {}): Promise<void> {
  const { draft = draftBeside(file), mode, flush } = options;
  try {
    await fs.promises.writeFile(draft, content, { flag: 'wx', mode, flush });
    await fs.promises.rename(draft, file);
  } catch (error) {
    await fs.promises.rm(draft, { force: true });
    throw error;
  }
}

export function writeFileAtomicSync(file: string, content: string | Uint8Array, mode?: number): void {
  const draft = draftBeside(file);
  try {
    fs.writeFileSync(draft, content, { flag: 'wx', mode });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
