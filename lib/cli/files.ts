import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { writeFileAtomic, writeFileAtomicSync } from '@/lib/adapters/atomic-file';
import { isJsonOnly, printContent, printSuccess } from './terminal';

/** A device such as /dev/stdout is written to, never replaced. */
const isDevice = (file: string) => fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false;

export function replaceFile(file: string, content: Uint8Array | string, mode?: number) {
  if (isDevice(file)) return fs.writeFileSync(file, content);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  writeFileAtomicSync(file, content, mode);
}

export async function streamFile(file: string, chunks: AsyncIterable<Buffer>, report: (bytes: number) => void) {
  async function* counted(bytes = 0) {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      report(bytes);
      yield chunk;
    }
  }
  if (isDevice(file)) return fs.promises.writeFile(file, counted());
  fs.mkdirSync(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, counted());
}

/** As the person would type it from where they are. */
export const relPath = (file: string): string => path.relative('.', file) || '.';

export const OUT_OPTION = { '-o, --out <file>': { en: 'Write it to this file', zh: '写入此文件' } };

export function printWritten(file: string) {
  const { size } = fs.statSync(file);
  printSuccess({ en: `Wrote ${relPath(file)} (${size} bytes).`, zh: `已写入 ${relPath(file)}（${size} 字节）。` });
  return { file: path.resolve(file), bytes: size };
}

/** Into the file, or else onto stdout. */
export function writeOutput(content: Buffer | string, out = '-') {
  if (out !== '-') {
    replaceFile(out, content);
    return printWritten(out);
  }
  if (!isJsonOnly) return printContent(content);
  return typeof content === 'string' || isUtf8(content)
    ? { text: content.toString() }
    : { base64: content.toString('base64') };
}

export const isWithin = (folder: string, file: string) =>
  file === folder || file.startsWith(path.join(folder, path.sep));

/** As it can be pasted into a shell. */
export function shellArgument(file: string): string {
  const name = relPath(file);
  return /^[\p{L}\p{N}_./\\%+-]+$/u.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}
