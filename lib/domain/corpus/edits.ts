import { z } from 'zod';
import { Cells, type Row, sameCells, toRow } from './row';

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

/** A row that two people changed differently. A missing side was deleted, or never there. */
export type Clash = { _id: string; base?: Row; theirs?: Row; yours?: Row };

/** Moves edits made on `base` onto `head`. Both maps need only hold the touched rows. */
export function rebase(edits: Edits, base: Map<string, Row>, head: Map<string, Row>) {
  const yours = new Map(applyEdits([...base.values()], edits).map((row) => [row._id, row]));
  const clashes = new Map<string, Clash>();
  function stillApplies(_id: string) {
    const sides = { base: base.get(_id), theirs: head.get(_id), yours: yours.get(_id) };
    if (sameCells(sides.base, sides.theirs)) return true;
    if (!sameCells(sides.yours, sides.theirs) && !sameCells(sides.yours, sides.base))
      clashes.set(_id, { _id, ...sides });
    return false;
  }
  const rebased: Edits = {
    add: edits.add.filter(({ _id }) => stillApplies(_id)),
    update: edits.update.filter(({ _id }) => stillApplies(_id)),
    remove: edits.remove.filter(stillApplies),
  };
  return { edits: rebased, clashes: [...clashes.values()] };
}

export const newRowId = () =>
  `n${Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 36).toString(36)).join('')}`;
