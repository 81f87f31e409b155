import fs from 'node:fs';
import { createInterface } from 'node:readline';
import type { Row } from '@/lib/domain/corpus/row';

const ROWS_PER_LINE = 500;

/** Some rows to a line, so that neither writing nor reading a large corpus holds the event loop for long. */
export async function* rowsAsLines(rows: Row[]) {
  for (let at = 0; at < rows.length; at += ROWS_PER_LINE)
    yield `${JSON.stringify(rows.slice(at, at + ROWS_PER_LINE)).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`)}\n`;
}

export async function readSavedRows(file: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const line of createInterface({ input: fs.createReadStream(file) })) rows.push(...JSON.parse(line));
  return rows;
}
