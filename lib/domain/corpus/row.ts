import { z } from 'zod';
import { parseJson } from '../json';
import { worded } from '../parse';

export const CorpusKind = z.enum(['examples', 'knowledge', 'cases']);
export type CorpusKind = z.infer<typeof CorpusKind>;

export type Cells = Record<string, string>;

/** Checked by hand, since zod's objects and records drop a column that is called `__proto__`. */
export const Cells = z
  .custom<Cells>(
    (cells) =>
      typeof cells === 'object' &&
      !!cells &&
      !Array.isArray(cells) &&
      Object.values(cells).every((cell) => typeof cell === 'string'),
    worded({ en: 'Every cell must be text.', zh: '每个单元格都必须是文本。' }),
  )
  .meta({ type: 'object', additionalProperties: { type: 'string' } });

/** Cells are text, exactly as typed. `_id` is ours, and no part of the fingerprint. */
export type Row = Cells & { _id: string; input: string; output: string };
export const Row = Cells.meta({ required: ['_id', 'input', 'output'] }) as z.ZodType as z.ZodType<Row, Row>;

/** What stands in place of text that was erased for privacy. */
export const ERASED = '[erased]';

/** Whether a row is neither a tombstone nor among these erased ones. */
export const isKept = ({ _id, input }: Row, erased: string[]) => input !== ERASED && !erased.includes(_id);

/** A row leaves out its empty cells, and a column may be called `constructor`. */
export function cellOf(row: Cells, column: string): string {
  const cell = row[column];
  return typeof cell === 'string' ? cell : '';
}

export const cellsOf = (row: Cells, columns: string[]): Cells =>
  Object.fromEntries(columns.map((column) => [column, cellOf(row, column)]));

/** The one form of a row, whatever file or system it came from: LF line breaks, and no empty extra cells. */
export function toRow(_id: string, cells: Cells): Row {
  const entries = [
    ['_id', _id],
    ['input', ''],
    ['output', ''],
  ];
  for (const [column, cell] of Object.entries(cells))
    if (cell && column !== '_id') entries.push([column, cell.includes('\r') ? cell.replace(/\r\n?/g, '\n') : cell]);
  return Object.fromEntries(entries);
}

export const changedColumns = (before: Cells, after: Cells): string[] =>
  [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (column) => column !== '_id' && cellOf(before, column) !== cellOf(after, column),
  );

/** Whether two versions of a row, either of which may be missing, hold the same cells. */
export function sameCells(one: Row | undefined, other: Row | undefined): boolean {
  if (!one || !other || one === other) return one === other;
  const columns = Object.keys(one);
  return (
    columns.length === Object.keys(other).length &&
    columns.every((column) => column === '_id' || one[column] === other[column])
  );
}

const History = z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() }));
export type History = z.infer<typeof History>;

/** The turns before `input` in a multi-turn row. A `history` cell that holds anything else is an ordinary cell. */
export function historyOf({ history }: Cells): History {
  return (history?.startsWith('[') && History.safeParse(parseJson(history)).data) || [];
}

export const historyCell = (turns: History): string => (turns.length ? JSON.stringify(turns) : '');

/** With a cell for every column, as a client or a file expects. */
export const fullRow = (row: Row, columns: string[]): Row => ({
  ...Object.fromEntries(['_id', ...columns].map((column) => [column, ''])),
  ...row,
});
