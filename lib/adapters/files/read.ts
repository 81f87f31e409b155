import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import jschardet from 'jschardet';
import { documentSheet } from '@/lib/domain/corpus/document';
import { type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';
import { isTable, readDelimited } from './delimited';
import { readJson } from './json';
import { readWorkbook } from './workbook';

const ENCODINGS = ['UTF-8', 'GB18030', 'UTF-16LE', 'UTF-16BE', 'windows-1252'];

function decode(bytes: Buffer): string {
  const isPlain = isUtf8(bytes) && !bytes.includes(0);
  const encoding = isPlain ? 'UTF-8' : jschardet.detect(bytes, { detectEncodings: ENCODINGS }).encoding;
  return iconv.decode(bytes, encoding ?? 'UTF-8').replace(/\r\n?/g, '\n');
}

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

/** The content decides the format where it can, since files are often misnamed. */
export function readSheets(name: string, content: Uint8Array): Sheet[] {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const start = bytes.toString('latin1', 0, 4);
  if (start === 'PK\x03\x04') return readWorkbook(bytes);
  if (['\xd0\xcf\x11\xe0', '%PDF', '\x89PNG'].includes(start)) throw unsupported();
  const text = decode(bytes);
  if (text.slice(0, 1000).includes('\0\0')) throw unsupported();
  if (/\.(md|markdown)$/i.test(name)) return [documentSheet(text)];
  if (/\.(json|jsonl|ndjson)$/i.test(name) || /^\s*(\[\s*)?\{\s*"/.test(text)) return [readJson(text)];
  if (/\.(txt|text)$/i.test(name) && !isTable(text)) return [documentSheet(text)];
  return [readDelimited(text)];
}
