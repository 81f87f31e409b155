import { z } from 'zod';
import { Cells, cellOf, cellsOf, changedColumns, type Row, sameCells, toRow } from './row';

export const RowId = z.string().regex(/^[\w-]{1,40}$/, { abort: true });

/** Changes to some rows of a corpus. */
export const Edits = z.object({
  add: z
    .array(
      z.object({
        _id: RowId,
        cells: Cells,
        after: RowId.nullish().describe('The row that it follows; null for the top. By default it goes last.'),
      }),
    )
    .default([]),
  update: z.array(z.object({ _id: RowId, cells: Cells.describe('Only the cells that change') })).default([]),
  remove: z.array(RowId).default([]),
});
export type Edits = z.infer<typeof Edits>;

export const NO_EDITS: Edits = { add: [], update: [], remove: [] };

export const countEdits = ({ add, update, remove }: Edits) => add.length + update.length + remove.length;

/** The rows whose present state the edits depend on. */
export const touchedIds = ({ add, update, remove }: Edits) =>
  new Set([
    ...add.flatMap(({ _id, after }) => (after ? [_id, after] : _id)),
    ...update.map(({ _id }) => _id),
    ...remove,
  ]);

/** Applies edits to a corpus a run of rows at a time: `top()`, then `run()` on each run in order, then `end()`. */
export function createEditor({ add, update, remove }: Edits) {
  const removed = new Set(remove);
  const updates = new Map<string, Cells>();
  for (const { _id, cells } of update) updates.set(_id, { ...updates.get(_id), ...cells });
  const followers = new Map<string | null | undefined, Row[]>();
  for (const { _id, cells, after } of add) {
    if (!followers.has(after)) followers.set(after, []);
    followers.get(after)?.push(toRow(_id, cells));
  }

  function takeFollowers(id: string | null | undefined) {
    const rows = followers.get(id) ?? [];
    followers.delete(id);
    return rows;
  }

  function run(rows: Row[]): Row[] {
    const edited: Row[] = [];
    // A stack, since a pasted block is a chain of rows that each follow the one before.
    const pending = rows.toReversed();
    for (let row = pending.pop(); row; row = pending.pop()) {
      const cells = updates.get(row._id);
      if (!removed.has(row._id)) edited.push(cells ? toRow(row._id, { ...row, ...cells }) : row);
      if (followers.has(row._id)) for (const follower of takeFollowers(row._id).toReversed()) pending.push(follower);
    }
    return edited;
  }

  return {
    top: () => run(takeFollowers(null)),
    run,
    /** Also the rows that follow one which somebody else has since deleted. */
    end: () => [undefined, ...followers.keys()].flatMap((id) => run(takeFollowers(id))),
  };
}

export function applyEdits(rows: Row[], edits: Edits): Row[] {
  if (!countEdits(edits)) return rows;
  const editor = createEditor(edits);
  return editor.top().concat(editor.run(rows), editor.end());
}

/** A row in which two people changed one cell differently, or that only one of them deleted. A missing side is not there. */
export type Clash = { _id: string; base?: Row; theirs?: Row; yours?: Row };

/** Moves edits made on `base` onto `head`. Both maps need only hold the touched rows. */
export function rebase(edits: Edits, base: Map<string, Row>, head: Map<string, Row>) {
  const yours = new Map(applyEdits([...base.values()], edits).map((row) => [row._id, row]));
  const clashes: Clash[] = [];
  const rebased: Edits = { add: [], update: [], remove: [] };
  const merged = new Set<string>();

  /** Where they changed the row too, the edit gives way to one of just the cells that they left alone. */
  function stillApplies(_id: string) {
    const [was, theirs, mine] = [base.get(_id), head.get(_id), yours.get(_id)];
    if (sameCells(was, theirs)) return true;
    if (sameCells(mine, theirs) || sameCells(mine, was) || merged.has(_id)) return false;
    merged.add(_id);
    if (was && theirs && mine) {
      const open = changedColumns(was, mine).filter((column) => cellOf(mine, column) !== cellOf(theirs, column));
      const free = open.filter((column) => cellOf(was, column) === cellOf(theirs, column));
      if (free.length) rebased.update.push({ _id, cells: cellsOf(mine, free) });
      if (free.length === open.length) return false;
    }
    clashes.push({ _id, base: was, theirs, yours: mine });
    return false;
  }
  for (const edit of edits.add) if (stillApplies(edit._id)) rebased.add.push(edit);
  for (const edit of edits.update) if (stillApplies(edit._id)) rebased.update.push(edit);
  rebased.remove = edits.remove.filter(stillApplies);
  return { edits: rebased, clashes };
}

export const newRowId = () =>
  `n${Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 36).toString(36)).join('')}`;

/** Adds to merged edits those that make these clashes go your way. Cells that only they changed stay theirs. */
export function keepYours(merged: Edits, clashes: Clash[]): Edits {
  const edits = { add: [...merged.add], update: [...merged.update], remove: [...merged.remove] };
  for (const { _id, base, theirs, yours } of clashes) {
    if (!yours) edits.remove.push(_id);
    else if (!theirs) edits.add.push({ _id, cells: yours });
    else edits.update.push({ _id, cells: cellsOf(yours, changedColumns(base ?? theirs, yours)) });
  }
  return edits;
}
