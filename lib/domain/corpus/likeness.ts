import { byId, diffRows } from './diff';
import { recogniseRows } from './identity';
import { changedColumns, type Row, sameCells } from './row';

/**
 * Whether a file goes on from an earlier one, and is no second copy of their export: it changes most of the same rows,
 * or half of them in the very same way.
 */
export function continues(file: Row[], earlier: Row[], exported: Row[]): boolean {
  const rows = file.map((row) => ({ ...row }));
  recogniseRows(rows, earlier);
  const now = new Map(diffRows(exported, rows).map((change) => [change._id, change]));
  const then = diffRows(exported, earlier);
  const again = then.filter(({ _id }) => now.has(_id));
  const same = again.filter(({ _id, after }) => sameCells(after, now.get(_id)?.after));
  return 2 * again.length > then.length || (same.length > 0 && 2 * same.length >= then.length);
}

/** A file can only have an id from a revision that had it, so that outweighs any number of edits. */
const SHARED_ID = 1e7;

/** Scores rows by how likely the file was made from them. The scores of a revision's pages add up. */
export function likenessTo(file: Row[]): (rows: Row[]) => number {
  const named = byId(file);
  const unnamed = new Set(file.flatMap(({ _id, input }) => (_id ? [] : input)));
  function score(row: Row) {
    const same = named.get(row._id);
    if (same) return SHARED_ID - changedColumns(row, same).length;
    return unnamed.has(row.input) ? 0 : -1;
  }
  return (rows) => rows.reduce((sum, row) => sum + score(row), 0);
}
