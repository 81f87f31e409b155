import { byId } from './diff';
import { type Clash, countEdits, type Edits } from './edits';
import { cellOf, type Row, sameCells } from './row';

type Sides = { exported: Row[]; base: Row[]; file: Row[]; head: Row[] };

/**
 * A second copy of an export looks like the first with that one's changes taken back. So the edits that lead from `base`
 * back to the export become clashes, unless the file does nothing else.
 */
export function doubtTakeBacks(all: Edits, sides: Sides): { edits: Edits; doubts: Clash[] } {
  const [exported, base, file, head] = [byId(sides.exported), byId(sides.base), byId(sides.file), byId(sides.head)];
  const doubted = new Set<string>();
  function isSure(id: string, isTakenBack: boolean) {
    if (isTakenBack) doubted.add(id);
    return !isTakenBack;
  }
  function isSureCell(id: string, column: string, cell: string) {
    const [first, was, now] = [exported, base, head].map((rows) => {
      const row = rows.get(id);
      return row && cellOf(row, column);
    });
    return isSure(id, cell === first && now === was);
  }
  // What a colleague has changed since is left to the merge, which asks.
  const edits = {
    add: all.add.filter(({ _id }) => isSure(_id, exported.has(_id) && !head.has(_id))),
    remove: all.remove.filter((id) => isSure(id, !exported.has(id) && sameCells(base.get(id), head.get(id)))),
    update: all.update.flatMap(({ _id, cells }) => {
      const sure = Object.entries(cells).filter(([column, cell]) => isSureCell(_id, column, cell));
      return sure.length ? { _id, cells: Object.fromEntries(sure) } : [];
    }),
  };
  if (!countEdits(edits)) return { edits: all, doubts: [] };
  const doubts = [...doubted].map((_id) => ({ _id, base: base.get(_id), theirs: head.get(_id), yours: file.get(_id) }));
  return { edits, doubts };
}
