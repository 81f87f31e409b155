import { decodeText } from '@/lib/adapters/files/read';
import type { Row } from '@/lib/domain/corpus/row';
import { isBlank } from '@/lib/domain/corpus/sheet';
import type { CorpusFile } from '../sync/corpus-file';
import { spellOut } from '../terminal';

/** In a workbook, the line is the row's number on its sheet. */
export type RowPlace = { line: number; sheet?: string };

/** How far a search may read, in lengths of the file, before it gives up on rows that are spelled otherwise. */
const MOST_PASSES = 20;

function countBreaks(text: string, from = 0, to = text.length) {
  let count = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** A document's rows have no lines of their own, so each is looked for after the one before. */
function search(text: string, rows: Row[], cellOf: (row: Row) => string): RowPlace[] {
  let [at, line, budget] = [-1, 1, MOST_PASSES * text.length];
  const isEscaped = /^\p{ASCII}*$/u.test(text.slice(0, 100_000)) && text.includes('\\u');
  return rows.map((row) => {
    const opening = cellOf(row).split('\n', 1)[0]?.slice(0, 60) ?? '';
    const quoted = JSON.stringify(opening).slice(1, -1);
    const spellings = isEscaped ? [quoted.replace(/[\u0080-\uffff]/g, spellOut)] : [quoted, opening];
    for (const spelling of opening && budget > 0 ? spellings : []) {
      const found = text.indexOf(spelling, at + 1);
      if (found < 0) budget -= text.length - at;
      else {
        line += countBreaks(text, Math.max(at, 0), found);
        at = found;
        break;
      }
    }
    return { line };
  });
}

/** Where each row of a corpus starts in its file. */
export function placeRows(bytes: Buffer, { rows, mappings }: CorpusFile): RowPlace[] {
  const [first] = mappings;
  if (!first) return [];
  const text = first.sheet.name ? '' : decodeText(bytes);
  const isLines = first.sheet.rows.length === countBreaks(text) + 1;
  if (text && !first.sheet.delimited && (first.sheet.isDocument || !isLines))
    return search(text, rows, (row) => (first.sheet.isDocument ? row.output : row.input));

  return mappings.flatMap(({ sheet, header }) => {
    let line = /^"?sep=."?\n/i.test(text) ? 1 : 0;
    return sheet.rows.flatMap((cells, at) => {
      const place = { line: ++line, sheet: sheet.name || undefined };
      if (sheet.delimited) for (const cell of cells) line += countBreaks(cell);
      return at < header || isBlank(cells) ? [] : [place];
    });
  });
}
