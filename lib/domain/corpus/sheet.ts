import { Problem } from '../problem';
import type { Wording } from '../wording';

/** What every kind of file is read into. */
export type Sheet = {
  /** Empty unless the file is a workbook. */
  name: string;
  /** As a spreadsheet would number them, empty ones included. */
  rows: string[][];
  /** Given when the format names its columns apart from its rows, as JSON does. */
  headings?: string[];
  /** In delimited text, a cell beyond the last heading means that a separator was not quoted. */
  delimited?: boolean;
  isDocument?: boolean;
};

export const isBlankRow = (cells: string[]) => cells.every((cell) => !cell.trim());

export const unreadableFile = (cause: Wording, fix?: Wording) => new Problem(422, 'unreadable_file', { cause, fix });

export function brokenRow(sheet: string, line: number, fault: Wording) {
  const message = {
    en: `Row ${line}${sheet && ` of the sheet "${sheet}"`}: ${fault.en}.`,
    zh: `${sheet && `工作表“${sheet}”`}第 ${line} 行：${fault.zh}。`,
  };
  return new Problem(422, 'broken_row', {
    cause: message,
    fix: {
      en: 'Correct it and import the file again. Nothing was changed.',
      zh: '请修正后重新导入。语料没有任何改动。',
    },
    values: { sheet, row: line },
    errors: [{ line, message }],
  });
}

/** A, B, … Z, AA, as a spreadsheet calls its columns. */
export const columnLetter = (index: number): string =>
  (index >= 26 ? columnLetter(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** An apostrophe keeps a spreadsheet from running the cell. One that was already there gets another, to be told apart. */
export const escapeCell = (cell: string) => (FORMULA.test(cell) ? `'${cell}` : cell);
export const unescapeCell = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
