import { byId } from '@/lib/domain/corpus/diff';
import { cellOf, type Row } from '@/lib/domain/corpus/row';
import { type SearchCache, searchFor } from '@/lib/domain/corpus/search';

/** Which rows the grid shows, and in what order. It never changes the corpus. */
export type GridView = {
  q: string;
  /** For each filtered column, the values to show. */
  values: Map<string, Set<string>>;
  /** Shown in this order, in which rows that contradict each other are neighbours. */
  only?: { ids: Set<string>; label: string };
  sort?: { column: string; direction: 1 | -1 };
};

export const isNarrowed = ({ q, values, only }: GridView) => !!(q.trim() || values.size || only);

/**
 * Judges the rows as they are now, and gives a function that arranges them as they will be. So a row stays where it is
 * while it is being edited, even once it no longer matches, and a new row shows beside its neighbour.
 */
export function arrangeRows(rows: Row[], view: GridView, searchCache?: SearchCache): (later: Row[]) => Row[] {
  const { q, values, only, sort } = view;
  if (!isNarrowed(view) && !sort) return (later) => later;
  const matches = searchFor(q, searchCache);
  const filters = [...values];
  const passes = (row: Row) => filters.every(([column, wanted]) => wanted.has(cellOf(row, column))) && matches(row);
  const named = only && byId(rows);
  const kept = (only ? [...only.ids].flatMap((id) => named?.get(id) ?? []) : rows).filter(passes);
  if (sort) {
    const { compare } = new Intl.Collator('zh', { numeric: true });
    kept.sort((one, other) => sort.direction * compare(cellOf(one, sort.column), cellOf(other, sort.column)));
  }
  const ranks = new Map(rows.map(({ _id }) => [_id, -1]));
  for (const [rank, { _id }] of kept.entries()) ranks.set(_id, rank);

  return (later) => {
    if (later === rows) return kept;
    const lastKnown = later.findLastIndex(({ _id }) => ranks.has(_id));
    let previous = -1;
    const ranked: { row: Row; rank: number }[] = [];
    for (const [at, row] of later.entries()) {
      const rank = ranks.get(row._id);
      if (rank === -1) continue;
      previous = rank ?? (at > lastKnown ? kept.length : previous);
      ranked.push({ row, rank: previous });
    }
    return ranked.sort((one, other) => one.rank - other.rank).map(({ row }) => row);
  };
}

/** A column's values, the most frequent first. */
export function columnValues(rows: Row[], column: string): [value: string, count: number][] {
  const counts = new Map<string, number>();
  for (const row of rows) counts.set(cellOf(row, column), (counts.get(cellOf(row, column)) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]);
}
