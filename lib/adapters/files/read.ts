import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import jschardet from 'jschardet';
import { documentSheet } from '@/lib/domain/corpus/document';
import { brokenRow, type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';
import { isTable, readDelimited } from './delimited';
import { readJsonSheet } from './json';
import { readWorkbook } from './workbook';

const SHORT_BYTES = 1024;
/** The detector's confidence in a few everyday Chinese words is above this, and in an accent or a symbol below. */
const PLAUSIBLE = 0.02;

/** In GB18030, 谢谢 has the bytes that лл has in UTF-8. Nothing in such a file says which was meant, so a person must. */
function refuseAmbiguousText(bytes: Buffer) {
  if (bytes.length > SHORT_BYTES || !isUtf8(bytes)) return;
  const words = bytes.toString().match(/\P{ASCII}+/gu) ?? [];
  const asUtf8 = words.join(' ');
  // Western accents alone, and whatever holds Chinese, an emoji or a byte order mark, are UTF-8.
  if (!/[\u0100-\u07FF]/.test(asUtf8) || /[\u0800-\uFFFF]/.test(asUtf8)) return;
  const sample = Buffer.from(asUtf8);
  const guesses = jschardet.detectAll(sample, { detectEncodings: ['GB18030', 'windows-1252'], minimumThreshold: 0 });
  if (!guesses.some(({ encoding, confidence }) => encoding === 'GB18030' && confidence >= PLAUSIBLE)) return;
  const asChinese = iconv.decode(sample, 'GB18030');
  throw unreadableFile(
    {
      en: `The file is too short to tell its encoding. It reads "${asChinese}" in GB18030, and "${asUtf8}" in UTF-8.`,
      zh: `文件内容太少，无法确定编码：按 GB18030 读是“${asChinese}”，按 UTF-8 读是“${asUtf8}”。`,
    },
    {
      en: 'Save it as XLSX, or as "CSV UTF-8", which starts with a byte order mark.',
      zh: '请另存为 XLSX，或“CSV UTF-8”（带 BOM）。',
    },
  );
}

const ENCODINGS = ['UTF-8', 'GB18030', 'Big5', 'UTF-16LE', 'UTF-16BE', 'windows-1252'];

function encodingOf(bytes: Buffer) {
  if (isUtf8(bytes) && !bytes.includes(0)) return 'UTF-8';
  // The detector reads only the start of what it is given, and plain English there would tell it nothing.
  const telling = bytes.findIndex((byte) => byte > 127 || byte === 0);
  const sample = bytes.subarray(Math.max(0, telling - 100) & ~1);
  return jschardet.detect(sample, { detectEncodings: ENCODINGS }).encoding ?? 'UTF-8';
}

/** A few bad bytes would make the rest of a UTF-8 file pass for another encoding, and import as nonsense. */
function refuseDamagedText(bytes: Buffer) {
  if (isUtf8(bytes)) return;
  const text = bytes.toString();
  const firstBad = text.indexOf('\uFFFD');
  const start = text.slice(0, firstBad + 100_000);
  const count = (pattern: RegExp) => start.length - start.replace(pattern, '').length;
  if (count(/[\u0800-\uFFFC]+/g) > 3 * count(/\uFFFD+/g))
    throw brokenRow('', text.slice(0, firstBad).split('\n').length, {
      en: 'it holds a damaged character, or text in another encoding than the rest',
      zh: '含有损坏的字符，或编码与其他行不一致',
    });
}

/** A chat assistant wraps the tables that it writes in a code fence, which gets saved with them. */
export const stripCodeFence = (text: string) => text.replace(/^```\w*(\n[\s\S]*\n)```\s*$/, '$1');

const unsupported = () =>
  unreadableFile(
    {
      en: 'This kind of file cannot be read. It may be an old .xls workbook, or have a password.',
      zh: '无法读取这种文件。它可能是旧版 .xls 工作簿，或设有密码。',
    },
    {
      en: 'Save it as XLSX, CSV, TSV, JSON, JSONL, Markdown or text, without a password.',
      zh: '请另存为不带密码的 XLSX、CSV、TSV、JSON、JSONL、Markdown 或文本文件。',
    },
  );

const bufferOf = (content: Uint8Array) => Buffer.from(content.buffer, content.byteOffset, content.length);

/** The text of a file, with LF line ends. */
export function decodeText(content: Uint8Array): string {
  const bytes = bufferOf(content);
  if (['\xd0\xcf\x11\xe0', '%PDF', '\x89PNG'].includes(bytes.toString('latin1', 0, 4))) throw unsupported();
  refuseDamagedText(bytes);
  const text = iconv.decode(bytes, encodingOf(bytes)).replace(/\r\n?/g, '\n');
  if (text.slice(0, 1000).includes('\0\0')) throw unsupported();
  return text;
}

/** The content decides the format where it can, since files are often misnamed. */
export function readSheets(name: string, content: Uint8Array): Sheet[] {
  const bytes = bufferOf(content);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return readWorkbook(bytes);
  const whole = decodeText(bytes);
  if (/\.(md|markdown)$/i.test(name)) return [documentSheet(whole)];
  const text = stripCodeFence(whole);
  if (/\.(json|jsonl|ndjson)$/i.test(name) || /^\s*(\[\s*)?\{\s*"/.test(text)) return [readJsonSheet(text)];
  refuseAmbiguousText(bytes);
  if (/\.(txt|text)$/i.test(name) && !isTable(text)) return [documentSheet(text)];
  return [readDelimited(text)];
}
