import { byId, diffRows, type RowChange } from './diff';
import { recogniseRows } from './identity';
import { cellOf, changedColumns, type Row } from './row';

/** What each changed cell became. A row that was added or removed counts as one cell. */
const cellsChanged = (changes: RowChange[]) =>
  new Map(
    changes.flatMap(({ _id, before, after }): [string, string][] =>
      before && after
        ? changedColumns(before, after).map((column) => [`${_id} ${column}`, cellOf(after, column)])
        : [[_id, after ? `${after.input}\0${after.output}` : '']],
    ),
  );

/**
 * Whether a file goes on from an earlier one, and is no second copy of their export: it changes most of the same cells,
 * or half of them in the very same way.
 */
export function continuesEarlierFile(file: Row[], earlier: Row[], exported: Row[]): boolean {
  const rows = file.map((row) => ({ ...row }));
  recogniseRows(rows, earlier);
  const now = cellsChanged(diffRows(exported, rows));
  const then = [...cellsChanged(diffRows(exported, earlier))];
  const again = then.filter(([cell]) => now.has(cell));
  const same = again.filter(([cell, text]) => now.get(cell) === text);
  return 2 * again.length > then.length || (same.length > 0 && 2 * same.length >= then.length);
}

/** A file can only have an id from a revision that had it, so that outweighs any number of edits. */
const SHARED_ID = 1e7;

/** Scores rows by how likely the file was made from them. The scores of a revision's pages add up. */
export function similarityToFile(file: Row[]): (rows: Row[]) => number {
  const named = byId(file);
  const unnamed = new Set(file.flatMap(({ _id, input }) => (_id ? [] : input)));
  function score(row: Row) {
    const same = named.get(row._id);
    if (same) return SHARED_ID - changedColumns(row, same).length;
    return unnamed.has(row.input) ? 0 : -1;
  }
  return (rows) => rows.reduce((sum, row) => sum + score(row), 0);
}
