import { Problem } from '../problem';
import { figure, type Wording } from '../wording';
import type { Cells } from './row';

export const CORPUS_LIMITS = {
  rows: 500_000,
  columns: 100,
  heading: 200,
  /** Excel's own limit, so that every corpus can be exported. */
  cell: 32_767,
  unpackedMegabytes: 300,
  /** An empty cell costs next to nothing in a file, but a slot in memory. */
  cellsInFile: 30_000_000,
  valuesInFile: 10_000_000,
};

export const tooManyRows = () =>
  new Problem(413, 'too_many_rows', {
    cause: {
      en: `A corpus holds at most ${figure(CORPUS_LIMITS.rows)} rows.`,
      zh: `一份语料最多 ${figure(CORPUS_LIMITS.rows)} 行。`,
    },
    fix: { en: 'Split it into several corpora.', zh: '请拆分成多份语料。' },
  });

export const tooManyCells = () =>
  new Problem(413, 'too_large', {
    cause: {
      en: `A file holds at most ${figure(CORPUS_LIMITS.cellsInFile)} cells, empty ones included.`,
      zh: `一个文件最多 ${figure(CORPUS_LIMITS.cellsInFile)} 个单元格（含空单元格）。`,
    },
    fix: { en: 'Delete the rows and columns that you do not need.', zh: '请删除不需要的行和列。' },
  });

export function checkColumns(columns: string[]) {
  if (columns.length <= CORPUS_LIMITS.columns && columns.every((name) => name && name.length <= CORPUS_LIMITS.heading))
    return;
  throw new Problem(422, 'invalid_columns', {
    cause: {
      en: `A corpus has at most ${CORPUS_LIMITS.columns} columns, each with a name of 1 to ${CORPUS_LIMITS.heading} characters.`,
      zh: `一份语料最多 ${CORPUS_LIMITS.columns} 列，每个列名为 1 到 ${CORPUS_LIMITS.heading} 个字符。`,
    },
  });
}

/** Why these cells cannot be kept, if they cannot. */
export function cellFault(cells: Cells): Wording | undefined {
  for (const [column, cell] of Object.entries(cells)) {
    if (cell.length > CORPUS_LIMITS.cell)
      return {
        en: `the "${column}" cell has ${figure(cell.length)} characters, and the limit is ${figure(CORPUS_LIMITS.cell)}`,
        zh: `“${column}”单元格有 ${figure(cell.length)} 个字符，上限是 ${figure(CORPUS_LIMITS.cell)}`,
      };
    if (cell.includes('\0') || !cell.isWellFormed())
      return {
        en: `the "${column}" cell holds a NUL or half a character`,
        zh: `“${column}”单元格含有空字符或不完整的字符`,
      };
  }
}
