import { sum } from './averages';

/** One arm of one block. */
export type Moments = { count: number; sum: number; squares: number };

export const momentsIn = (values: number[]): Moments => ({
  count: values.length,
  sum: sum(values),
  squares: sum(values.map((value) => value ** 2)),
});

/** The interval is tightest near this much information, in units of n1·n0/(n1+n0). */
const TUNING = 100;
/** The method rests on a normal approximation. */
const FEWEST = 30;

/** The difference of two means, block by block, with a p-value and a 95% interval that may be read at any time. */
export function meanDifference(blocks: [Moments, Moments][]) {
  let [weight, weighted, spread, freedom] = [0, 0, 0, 0];
  for (const [one, zero] of blocks) {
    if (!one.count || !zero.count) continue;
    const count = one.count + zero.count;
    weight += (one.count * zero.count) / count;
    weighted += (one.sum * zero.count - zero.sum * one.count) / count;
    // Pooled over both arms, which is the variance if they do not differ, and errs on the safe side if they do.
    spread += one.squares + zero.squares - (one.sum + zero.sum) ** 2 / count;
    freedom += count - 1;
  }
  if (weight < FEWEST / 2) return null;
  const variance = Math.max(spread / freedom, Number.MIN_VALUE);
  const widened = weight + TUNING;
  const logEvidence = weighted ** 2 / (2 * variance * widened) - Math.log(widened / TUNING) / 2;
  const reach = Math.sqrt(variance * widened * Math.log((widened / TUNING) * 20 ** 2)) / weight;
  const difference = weighted / weight;
  return {
    difference,
    p: spread > 0 ? Math.min(1, Math.exp(-logEvidence)) : 1,
    low: difference - reach,
    high: difference + reach,
  };
}
