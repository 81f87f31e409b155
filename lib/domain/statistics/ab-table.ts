import { type Cell, logLikelihood, logMeanExp } from './likelihood';

const GRID = [1.05, 1.1, 1.2, 1.5, 2, 4, 10];
/** Twice 20, since either side may reach it. */
const LOG_THRESHOLD = Math.log(40);
const LOG_REACH = 10;

/** The log of the evidence that the odds ratio lies beyond this one: above it (1) or below it (-1). */
function evidenceBeyond(cells: Cell[]) {
  // Small blocks repeat, and a long test has thousands.
  const distinct = new Map<string, { cell: Cell; times: number }>();
  for (const cell of cells) {
    const key = `${cell.n1} ${cell.n0} ${cell.x1} ${cell.x0}`;
    distinct.set(key, { cell, times: (distinct.get(key)?.times ?? 0) + 1 });
  }
  const blocks = [...distinct.values()];
  const likelihood = (ratio: number) =>
    blocks.reduce((sum, { cell, times }) => sum + times * logLikelihood(cell, ratio), 0);
  return (ratio: number, side: 1 | -1) =>
    logMeanExp(GRID.map((factor) => likelihood(ratio * factor ** side))) - likelihood(ratio);
}

/** The difference of the arms' rates, averaged over blocks. Null if no block has both. */
export function blockDifference(cells: Cell[]) {
  const weighted = (of: (cell: Cell) => number) =>
    cells.reduce((sum, cell) => sum + of(cell) / (cell.n1 + cell.n0 || 1), 0);
  const weight = weighted(({ n1, n0 }) => n1 * n0);
  return weight ? weighted(({ n1, n0, x1, x0 }) => x1 * n0 - x0 * n1) / weight : null;
}

/** Compares the arms on one metric. The p-value and the 95% interval hold however often they are read. */
export function abTable(cells: Cell[]) {
  const beyond = evidenceBeyond(cells);
  const bound = (side: 1 | -1) => {
    let [outside, inside] = [-side * LOG_REACH, side * LOG_REACH];
    if (beyond(Math.exp(outside), side) < LOG_THRESHOLD) return null;
    while (Math.abs(inside - outside) > 1e-8) {
      const middle = (inside + outside) / 2;
      if (beyond(Math.exp(middle), side) >= LOG_THRESHOLD) outside = middle;
      else inside = middle;
    }
    return Math.exp(inside);
  };
  return {
    difference: blockDifference(cells),
    p: Math.min(1, 2 / Math.exp(Math.max(beyond(1, 1), beyond(1, -1)))),
    oddsRatioLow: bound(1),
    oddsRatioHigh: bound(-1),
  };
}
