import { byId, editsBetween } from './diff';
import { applyEdits, type Clash, rebase } from './edits';
import { cellOf, type Row } from './row';
import { keepYours } from './settle';
import { doubtTakeBacks } from './take-backs';

export type Table = { columns: string[]; rows: Row[] };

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
export function mergeFile(base: Table, file: Table, head: Table, isYours: (clash: Clash) => boolean, exported?: Row[]) {
  const all = editsBetween(base.rows, file.rows);
  const own = exported && doubtTakeBacks(all, { exported, base: base.rows, file: file.rows, head: head.rows });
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
