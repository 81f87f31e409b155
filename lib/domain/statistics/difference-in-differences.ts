/** Events and units. */
type Rate = readonly [number, number];

type Cells = Record<'treatedBefore' | 'treatedAfter' | 'controlBefore' | 'controlAfter', Rate>;

const rate = ([events, units]: Rate) => events / units;

/** It assumes parallel trends and holds for one look only, so it never drives a decision. Null with an empty cell. */
export function differenceInDifferences({ treatedBefore, treatedAfter, controlBefore, controlAfter }: Cells) {
  const cells = [treatedBefore, treatedAfter, controlBefore, controlAfter];
  if (cells.some(([, units]) => !units)) return null;
  const estimate = rate(treatedAfter) - rate(treatedBefore) - (rate(controlAfter) - rate(controlBefore));
  const se = Math.sqrt(cells.reduce((sum, cell) => sum + (rate(cell) * (1 - rate(cell))) / cell[1], 0));
  return { estimate, se, low: estimate - 1.96 * se, high: estimate + 1.96 * se };
}
