import { rowsIn, type Shown } from './blocks';
import { blockOf, only, type Place, type Selection } from './selection';

/**
 * The same cells, once rows or columns have moved. A block that other rows have entered shrinks to its active cell. If
 * that cell is gone, the selection goes to the empty line at the end, where nothing can be overwritten.
 */
export function follow(selection: Selection, before: Shown, after: Shown): { next: Selection; isLost: boolean } {
  function find({ row, column }: Place): Place | undefined {
    const id = before.rows[row]?._id;
    const place = {
      row: id === undefined ? after.rows.length : after.rows.findIndex(({ _id }) => _id === id),
      column: after.columns.indexOf(before.columns[column] ?? ''),
    };
    return place.row < 0 || place.column < 0 ? undefined : place;
  }
  const active = find(selection.active);
  if (!active) return { next: only({ row: after.rows.length, column: 0 }), isLost: true };
  const next = { active, reach: find(selection.reach) ?? active };
  const chosen = new Set(rowsIn(before, blockOf(selection)).map(({ _id }) => _id));
  const isSame = rowsIn(after, blockOf(next)).every(({ _id }) => chosen.has(_id));
  return { next: isSame ? next : only(active), isLost: false };
}
