/** One block's units and events for one metric: 1 is the canary, 0 the baseline. */
export type Cell = { n1: number; n0: number; x1: number; x0: number };

const NEGLIGIBLE = 1e-18;
const HUGE = 1e200;

export function logSumExp(logs: readonly number[]): number {
  const largest = Math.max(...logs);
  if (!Number.isFinite(largest)) return largest;
  return largest + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - largest), 0));
}

export const logMeanExp = (logs: readonly number[]) => logSumExp(logs) - Math.log(logs.length);

/** The log of the summed chances of this many events in the first arm or more, relative to that of exactly this many. */
function logTail(n1: number, n0: number, x1: number, x0: number, odds: number): number {
  let [term, sum, scale] = [1, 1, 0];
  // Each term follows from the last, so no factorial is needed, and the sum can stop where its terms no longer matter.
  for (let moved = 0; moved < Math.min(n1 - x1, x0) && term > sum * NEGLIGIBLE; moved++) {
    term *= (odds * (n1 - x1 - moved) * (x0 - moved)) / ((x1 + moved + 1) * (n0 - x0 + moved + 1));
    sum += term;
    if (sum > HUGE) [term, sum, scale] = [term / HUGE, sum / HUGE, scale + Math.log(HUGE)];
  }
  return scale + Math.log(sum);
}

/**
 * The log-probability of the canary's count given the block's total, by Fisher's noncentral hypergeometric law.
 * The block's own event rate cancels, so drift and a changing share cannot bias a comparison.
 */
export function logLikelihood({ n1, n0, x1, x0 }: Cell, oddsRatio: number): number {
  const above = logTail(n1, n0, x1, x0, oddsRatio);
  const below = logTail(n0, n1, x0, x1, 1 / oddsRatio);
  const largest = Math.max(above, below);
  // Both tails hold the observed count.
  return -largest - Math.log(Math.exp(above - largest) + Math.exp(below - largest) - Math.exp(-largest));
}

/** The log of Fisher's exact one-sided p-value: the chance of this many of the events in the canary, or more. */
export const logFisher = (cell: Cell) => logLikelihood(cell, 1) + logTail(cell.n1, cell.n0, cell.x1, cell.x0, 1);
