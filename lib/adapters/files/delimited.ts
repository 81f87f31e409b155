import Papa from 'papaparse';
import { isExportHeading } from '@/lib/domain/corpus/export-headings';
import { countKnownHeadings } from '@/lib/domain/corpus/headings';
import { CORPUS_LIMITS, tooManyCells, tooManyRows } from '@/lib/domain/corpus/limits';
import { brokenRow, isBlankRow, type Sheet, unescapeCell } from '@/lib/domain/corpus/sheet';

const DELIMITERS = [',', '\t', ';', '|'];
/** Leaves room for as many empty rows as full ones. */
const MOST_LINES = 2 * CORPUS_LIMITS.rows + 100;
/** Excel may write this many, most of them empty. */
const EXCEL_COLUMNS = 16_384;

/** Prose is full of commas, so the delimiter is the one that uncovers headings, and then the one with even rows. */
function findDelimiter(text: string) {
  const scored = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 1 << 16), { delimiter, newline: '\n' });
    const top = data.filter((cells) => !isBlankRow(cells)).slice(0, 30);
    const split = top.filter((cells) => cells.length > 1);
    const even = split.filter((cells) => cells.length === split[0]?.length).length / (top.length || 1);
    return { delimiter, usual: Math.max(0, ...split.map(countKnownHeadings)), even };
  });
  return scored.reduce((best, next) => (next.usual + next.even > best.usual + best.even ? next : best));
}

/** Whether a .txt file is a table, as Excel's "Unicode text" is, and not a document. */
export function isTable(text: string): boolean {
  const { delimiter, usual, even } = findDelimiter(text);
  return usual === 2 || (delimiter === '\t' && even === 1);
}

/** Where the headings are written `a, b`, the space is part of every separator, and not of the cell. */
function withoutPadding(text: string, delimiter: string): string {
  const [first = [], ...others] = Papa.parse<string[]>(text.trimStart(), {
    delimiter,
    preview: 10,
    skipEmptyLines: true,
  }).data;
  const isPadded = (cells: string[]) => cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
  if (!isPadded(first) || !others.some(isPadded) || !',;'.includes(delimiter)) return text;
  const cell = new RegExp(`("[^"]*(?:""[^"]*)*"|[^${delimiter}\\n]*)(?:(${delimiter}) *|(\\n|$))`, 'g');
  return text.replace(cell, '$1$2$3');
}

/** Before parsing, which would hold them all. A separator inside quotes counts too: no prose has millions. */
function checkCells(text: string, delimiter: string) {
  if (text.length <= CORPUS_LIMITS.cellsInFile) return;
  const [separator, lineFeed] = [delimiter.charCodeAt(0), 10];
  for (let at = 0, cells = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code === separator || code === lineFeed) && ++cells > CORPUS_LIMITS.cellsInFile) throw tooManyCells();
  }
}

export function readDelimited(whole: string): Sheet {
  const [declaration = '', declared] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const delimiter = declared ?? findDelimiter(whole).delimiter;
  checkCells(whole, delimiter);
  const text = withoutPadding(whole.slice(declaration.length), delimiter);
  const options = { delimiter, newline: '\n', preview: MOST_LINES } as const;
  let parsed = Papa.parse<string[]>(text, options);
  // Many programs write tab-separated text with no quoting at all.
  if (parsed.errors.length && delimiter === '\t') parsed = Papa.parse<string[]>(text, { ...options, fastMode: true });
  const [error] = parsed.errors;
  if (error)
    throw brokenRow('', (error.row ?? 0) + 1, {
      en: 'a quoted cell is not closed properly (a quote inside a cell is written twice)',
      zh: '带引号的单元格没有正确闭合（单元格内的引号要写两次）',
    });
  if (parsed.data.length >= MOST_LINES) throw tooManyRows();
  const tooWide = parsed.data.findIndex((cells) => cells.length > EXCEL_COLUMNS);
  if (tooWide >= 0)
    throw brokenRow('', tooWide + 1, {
      en: `it has more than ${CORPUS_LIMITS.columns} cells`,
      zh: `单元格超过 ${CORPUS_LIMITS.columns} 个`,
    });
  // Only our own exports, known by their headings, carry apostrophes that nobody typed.
  const isOurs = parsed.data.slice(0, 30).some((cells) => cells.some(isExportHeading));
  return {
    name: '',
    delimited: true,
    rows: isOurs ? parsed.data.map((cells) => cells.map(unescapeCell)) : parsed.data,
  };
}
