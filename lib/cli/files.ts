import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { isJsonOnly, printContent, say } from './terminal';

/** A file is written beside its place and then renamed, so that it is whole or not there. A device is written to. */
function draftFor(file: string) {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return { draft: file, finish() {}, discard() {} };
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const draft = path.join(path.dirname(file), `.reins-${process.pid}.tmp`);
  return { draft, finish: () => fs.renameSync(draft, file), discard: () => fs.rmSync(draft, { force: true }) };
}

export function replaceFile(file: string, content: Uint8Array | string, mode?: number) {
  const { draft, finish, discard } = draftFor(file);
  try {
    fs.writeFileSync(draft, content, { mode });
    finish();
  } finally {
    discard();
  }
}

export async function streamFile(file: string, chunks: AsyncIterable<Buffer>, report: (bytes: number) => void) {
  const { draft, finish, discard } = draftFor(file);
  async function* counted(bytes = 0) {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      report(bytes);
      yield chunk;
    }
  }
  await fs.promises.writeFile(draft, counted()).then(finish).finally(discard);
}

/** As the person would type it from where they are. */
export const shown = (file: string): string => path.relative('.', file) || '.';

export const OUT_OPTION = { '-o, --out <file>': { en: 'Write it to this file', zh: '写入此文件' } };

export function sayWritten(file: string) {
  const { size } = fs.statSync(file);
  say({ en: `Wrote ${shown(file)} (${size} bytes).`, zh: `已写入 ${shown(file)}（${size} 字节）。` }, 'green');
  return { file: path.resolve(file), bytes: size };
}

/** Into the file, or else onto stdout. */
export function deliver(content: Buffer | string, out = '-') {
  if (out !== '-') {
    replaceFile(out, content);
    return sayWritten(out);
  }
  if (!isJsonOnly) return printContent(content);
  return typeof content === 'string' || isUtf8(content)
    ? { text: content.toString() }
    : { base64: content.toString('base64') };
}

export const isWithin = (folder: string, file: string) =>
  file === folder || file.startsWith(path.join(folder, path.sep));
