import type { Edits } from './edits';
import { cellsOf, changedColumns, type Row, sameCells } from './row';

/** Without `before` the row was added; without `after`, removed. */
export type RowChange = { _id: string; before?: Row; after?: Row };
export type Counts = { added: number; changed: number; removed: number };

export const byId = (rows: Row[]) => new Map(rows.map((row) => [row._id, row]));

/** Added and changed rows in their new order, then the removed ones. */
export function diffRows(before: Row[], after: Row[]): RowChange[] {
  const left = byId(before);
  const changes: RowChange[] = [];
  for (const row of after) {
    const earlier = left.get(row._id);
    left.delete(row._id);
    if (!sameCells(earlier, row)) changes.push({ _id: row._id, before: earlier, after: row });
  }
  for (const [_id, row] of left) changes.push({ _id, before: row });
  return changes;
}

export const kindOfChange = ({ before, after }: RowChange): keyof Counts =>
  !before ? 'added' : after ? 'changed' : 'removed';

export function countChanges(changes: RowChange[]): Counts {
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const change of changes) counts[kindOfChange(change)]++;
  return counts;
}

const LOOK_AHEAD = 32;

/** The edits that turn one list of rows into another, apart from any reordering. */
export function editsBetween(before: Row[], after: Row[]): Edits {
  // Most rows of a draft are the very same objects in the same order, and are passed over without a look-up.
  const left = new Map<string, Row>();
  const kept = new Uint8Array(after.length);
  let next = 0;
  for (const row of before) {
    const ahead = after[next] === row ? 0 : after.slice(next, next + LOOK_AHEAD).indexOf(row);
    if (ahead < 0) left.set(row._id, row);
    else {
      kept[next + ahead] = 1;
      next += ahead + 1;
    }
  }
  const edits: Edits = { add: [], update: [], remove: [] };
  const lastKept = after.findLastIndex(({ _id }, at) => kept[at] || left.has(_id));
  for (const [at, row] of after.entries()) {
    if (kept[at]) continue;
    const earlier = left.get(row._id);
    left.delete(row._id);
    if (!earlier) {
      const { _id, ...cells } = row;
      edits.add.push({ _id, cells, after: at > lastKept ? undefined : (after[at - 1]?._id ?? null) });
    } else if (!sameCells(earlier, row)) {
      edits.update.push({ _id: row._id, cells: cellsOf(row, changedColumns(earlier, row)) });
    }
  }
  edits.remove = [...left.keys()];
  return edits;
}
