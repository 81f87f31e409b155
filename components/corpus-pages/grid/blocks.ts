import { type Edits, NO_EDITS, newRowId } from '@/lib/domain/corpus/edits';
import { cellOf, type Row } from '@/lib/domain/corpus/row';
import { escapeCell } from '@/lib/domain/corpus/sheet';
import type { CellRange } from './selection';

/** What the grid shows, which a filter may have narrowed. */
export type ShownRows = { rows: Row[]; columns: string[] };

export const rowsIn = ({ rows }: ShownRows, { top, bottom }: CellRange) => rows.slice(top, bottom + 1);

export function cellsIn(shown: ShownRows, block: CellRange): string[][] {
  const columns = shown.columns.slice(block.left, block.right + 1);
  return rowsIn(shown, block).map((row) => columns.map((column) => cellOf(row, column)));
}

/** Where cells land. As in Excel, they repeat to fill a selection that is a multiple of their size. */
export function pasteTarget(cells: string[][], { top, left, bottom, right }: CellRange): CellRange {
  const width = cells.reduce((widest, { length }) => Math.max(widest, length), 1);
  const span = (selected: number, size: number) => (selected % size ? size : selected) - 1;
  return { top, left, bottom: top + span(bottom - top + 1, cells.length), right: left + span(right - left + 1, width) };
}

/** Writes cells over a block, repeating them to fill it. Rows past the last one are added, unless they are empty. */
export function writeBlock({ rows, columns }: ShownRows, block: CellRange, cells: string[][]): Edits {
  const edits: Edits = { add: [], update: [], remove: [] };
  const width = cells.reduce((widest, { length }) => Math.max(widest, length), 1);
  const written = columns.slice(block.left, block.right + 1);
  for (let at = block.top; at <= block.bottom; at++) {
    const source = cells[(at - block.top) % cells.length] ?? [];
    const entries = written.map((column, index) => [column, source[index % width] ?? '']);
    const row = rows[at];
    if (row) edits.update.push({ _id: row._id, cells: Object.fromEntries(entries) });
    else if (source.some(Boolean)) edits.add.push({ _id: newRowId(), cells: Object.fromEntries(entries) });
  }
  return edits;
}

export const removeRows = (rows: Row[]): Edits => ({ ...NO_EDITS, remove: rows.map(({ _id }) => _id) });

/** The exact cells, for a paste into another grid. */
const OUR_TYPE = 'application/x-reins-cells';

export function toClipboard(clipboard: Pick<DataTransfer, 'setData'>, cells: string[][]) {
  const quote = (cell: string) => (/[\t\n]|^"/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  clipboard.setData('text/plain', cells.map((row) => row.map(escapeCell).map(quote).join('\t')).join('\n'));
  clipboard.setData(OUR_TYPE, JSON.stringify(cells));
}

export function fromClipboard(clipboard: Pick<DataTransfer, 'getData'>): string[][] {
  const ours = clipboard.getData(OUR_TYPE);
  if (ours) return JSON.parse(ours);
  const text = clipboard.getData('text/plain').replace(/\r\n?/g, '\n').replace(/\n$/, '');
  // Excel quotes only a cell that holds a tab or a line break. Any other quote mark is part of the text.
  const cell = /("(?=(?:[^"\t\n]|"")*[\t\n])(?:[^"]|"")*"|[^\t\n]*)(\t|\n|$)/g;
  const rows: string[][] = [[]];
  for (const [, value = '', end] of text ? text.matchAll(cell) : []) {
    rows.at(-1)?.push(/[\t\n]/.test(value) ? value.slice(1, -1).replaceAll('""', '"') : value);
    if (!end) break;
    if (end === '\n') rows.push([]);
  }
  return text ? rows : [];
}
