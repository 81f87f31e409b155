import { rowsIn, type ShownRows } from './blocks';
import { type CellPosition, type GridSelection, rangeOfSelection, selectCell } from './selection';

/**
 * The same cells, once rows or columns have moved. A block that other rows have entered shrinks to its active cell. If
 * that cell is gone, the selection goes to the empty line at the end, where nothing can be overwritten.
 */
export function followSelection(
  selection: GridSelection,
  before: ShownRows,
  after: ShownRows,
): { next: GridSelection; isLost: boolean } {
  function find({ row, column }: CellPosition): CellPosition | undefined {
    const id = before.rows[row]?._id;
    const place = {
      row: id === undefined ? after.rows.length : after.rows.findIndex(({ _id }) => _id === id),
      column: after.columns.indexOf(before.columns[column] ?? ''),
    };
    return place.row < 0 || place.column < 0 ? undefined : place;
  }
  const active = find(selection.active);
  if (!active) return { next: selectCell({ row: after.rows.length, column: 0 }), isLost: true };
  const next = { active, reach: find(selection.reach) ?? active };
  const chosen = new Set(rowsIn(before, rangeOfSelection(selection)).map(({ _id }) => _id));
  const isSame = rowsIn(after, rangeOfSelection(next)).every(({ _id }) => chosen.has(_id));
  return { next: isSame ? next : selectCell(active), isLost: false };
}
