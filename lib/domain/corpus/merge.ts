import { byId, editsBetween } from './diff';
import { applyEdits, type Clash, countEdits, type Edits, keepYours, rebase } from './edits';
import { cellOf, type Row, sameCells } from './row';

type Sides = { exported: Row[]; base: Row[]; file: Row[]; head: Row[] };

/**
 * A second copy of an export looks like the first with that one's changes taken back. So the edits that lead from `base`
 * back to the export become clashes, unless the file does nothing else.
 */
function flagReversions(all: Edits, sides: Sides): { edits: Edits; doubts: Clash[] } {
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

export type CorpusTable = { columns: string[]; rows: Row[] };

const ranksOf = (rows: Row[]) => new Map(rows.map(({ _id }, at) => [_id, at]));

/** Edits cannot carry a new order. If the file has one, the rows take it, and the others stay by their neighbours. */
function inFileOrder(rows: Row[], base: Row[], file: Row[]): Row[] {
  const ranks = ranksOf(file);
  const kept = base.flatMap(({ _id }) => ranks.get(_id) ?? []);
  if (kept.every((rank, at) => rank > (kept[at - 1] ?? -1))) return rows;
  let rank = -1;
  return rows
    .map((row) => {
      rank = ranks.get(row._id) ?? rank;
      return { row, rank };
    })
    .sort((one, other) => one.rank - other.rank)
    .map(({ row }) => row);
}

/**
 * The corpus with the changes that a file made to `base`, and the clashes, of which `isYours` says who wins each.
 * `exported` is given if the file may be another copy of the export that `base` was made from.
 */
export function mergeFile(
  base: CorpusTable,
  file: CorpusTable,
  head: CorpusTable,
  isYours: (clash: Clash) => boolean,
  exported?: Row[],
) {
  const all = editsBetween(base.rows, file.rows);
  const own = exported && flagReversions(all, { exported, base: base.rows, file: file.rows, head: head.rows });
  const { edits, clashes: found } = rebase(own?.edits ?? all, byId(base.rows), byId(head.rows));
  const clashes = [...new Map([...found, ...(own?.doubts ?? [])].map((clash) => [clash._id, clash])).values()];
  const rows = inFileOrder(applyEdits(head.rows, keepYours(edits, clashes.filter(isYours))), base.rows, file.rows);
  const isDeleted = (column: string) =>
    base.columns.includes(column) &&
    !(file.columns.includes(column) && head.columns.includes(column)) &&
    !rows.some((row) => cellOf(row, column));
  const columns = [...new Set([...head.columns, ...file.columns])].filter((column) => !isDeleted(column));
  return { columns, rows, clashes };
}
