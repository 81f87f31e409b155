import { decodeText } from '@/lib/adapters/files/read';
import type { Row } from '@/lib/domain/corpus/row';
import { isBlankRow } from '@/lib/domain/corpus/sheet';
import type { CorpusFile } from '../sync/corpus-file';
import { unicodeEscape } from '../terminal';

/** In a workbook, the line is the row's number on its sheet. */
export type RowPlace = { line: number; sheet?: string };

/** How far a search may read, in lengths of the file, before it gives up on rows that are spelled otherwise. */
const MOST_PASSES = 20;

function countBreaks(text: string, from = 0, to = text.length) {
  let count = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

const firstLineOf = ({ output }: Row) => output.replace(/\n.*/s, '');

/** Python writes all but ASCII as escapes. */
function inputsAsInJson(json: string, rows: Row[]) {
  const isEscaped = !/[\u0080-\uffff]/.test(json);
  return rows.map(({ input }) =>
    isEscaped ? JSON.stringify(input).replace(/[\u0080-\uffff]/g, unicodeEscape) : JSON.stringify(input),
  );
}

/** Such rows have no lines of their own, so each is looked for after the one before. One not found shares its line. */
function search(text: string, openings: string[]): RowPlace[] {
  let [at, line, budget] = [-1, 1, MOST_PASSES * text.length];
  return openings.map((opening) => {
    const found = budget > 0 ? text.indexOf(opening, at + 1) : -1;
    if (found < 0) budget -= text.length - at;
    else [at, line] = [found, line + countBreaks(text, at + 1, found)];
    return { line };
  });
}

/** Where each row of a corpus starts in its file. */
export function placeRows(bytes: Buffer, { rows, mappings }: CorpusFile): RowPlace[] {
  const [first] = mappings;
  if (!first) return [];
  const text = first.sheet.name ? '' : decodeText(bytes);
  const isLines = first.sheet.rows.length === countBreaks(text) + 1;
  if (first.sheet.isDocument) return search(text, rows.map(firstLineOf));
  if (text && !first.sheet.delimited && !isLines) return search(text, inputsAsInJson(text, rows));

  return mappings.flatMap(({ sheet, header }) => {
    let line = /^"?sep=."?\n/i.test(text) ? 1 : 0;
    return sheet.rows.flatMap((cells, at) => {
      const place = { line: ++line, sheet: sheet.name || undefined };
      if (sheet.delimited) for (const cell of cells) line += countBreaks(cell);
      return at < header || isBlankRow(cells) ? [] : [place];
    });
  });
}
