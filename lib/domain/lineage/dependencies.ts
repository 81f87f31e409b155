import type { Dependency } from './node';

type DependencySide = 'users' | 'uses';

/** For each key, the keys next to it on one side. */
export function neighbours(edges: Dependency[], side: DependencySide) {
  const found = new Map<string, Set<string>>();
  for (const { from, to } of edges) {
    const [near, far] = side === 'uses' ? [from, to] : [to, from];
    found.set(near, (found.get(near) ?? new Set<string>()).add(far));
  }
  return (key: string) => [...(found.get(key) ?? [])];
}

/** Everything that depends on a part, however indirectly, and the routes that lead to any of it. */
export function affectedBy(edges: Dependency[], key: string) {
  const usersOf = neighbours(edges, 'users');
  const reached = new Set([key]);
  // A Set visits what is added to it on the way.
  for (const part of reached) for (const user of usersOf(part)) reached.add(user);
  return { reached, routes: edges.filter(({ kind, to }) => kind === 'route' && reached.has(to)) };
}

export const MOST_IN_A_COLUMN = 8;

/** `count` parts that are left out beside `of`. */
export type CollapsedNodes = { of: string; side: DependencySide; count: number };

/**
 * As much around one part as can be read at a glance: a few steps each way, and a few parts at each step. What is left
 * out is counted. `first` orders the parts that compete for a place.
 */
export function neighbourhoodOf(
  edges: Dependency[],
  focus: string,
  first: (one: string, other: string) => number,
  steps = 2,
) {
  const shown = new Map([[focus, 0]]);
  const open: { key: string; side: DependencySide; next: string[] }[] = [];
  for (const side of ['uses', 'users'] as const) {
    const nextTo = neighbours(edges, side);
    let column = [focus];
    for (let step = 0; step <= steps; step++) {
      // With one step, the next is a tap away, and its counts would only crowd the picture.
      if (steps > 1 || step === 0) open.push(...column.map((key) => ({ key, side, next: nextTo(key) })));
      const fresh = [...new Set(column.flatMap(nextTo))].filter((key) => !shown.has(key));
      column = step < steps ? fresh.sort(first).slice(0, MOST_IN_A_COLUMN) : [];
      for (const key of column) shown.set(key, side === 'uses' ? step + 1 : -step - 1);
    }
  }
  const folds = open
    .map(
      ({ key, side, next }): CollapsedNodes => ({ of: key, side, count: next.filter((far) => !shown.has(far)).length }),
    )
    .filter(({ count }) => count > 0);
  // An arrow that skipped a column would pass behind other parts, and seem to be theirs.
  const drawn = edges.filter(({ from, to }) => Number(shown.get(to)) - Number(shown.get(from)) === 1);
  return { shown: new Set(shown.keys()), drawn, folds };
}
