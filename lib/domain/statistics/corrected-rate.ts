import { sum } from './averages';
import { type Estimate, wilson } from './wilson';

/** `count` observations that each stand for `weight` turns. */
export type Weighted = { met: boolean; weight: number; count?: number };

/** The least Poisson mean that gives 0, 1, 2 or 3 events one time in twenty. */
const FEW_EVENTS = [0, 0.051, 0.355, 0.818];

/** Wilson's interval at Kish's effective size. It is too narrow beside a few events, so there Poisson's limit is used. */
export function weightedShare(values: Weighted[]): Estimate {
  const total = (of: (value: Weighted) => number) => sum(values.map((value) => of(value) * (value.count ?? 1)));
  const weight = total((value) => value.weight);
  if (weight === 0) return wilson(0, 0);
  const size = weight ** 2 / total((value) => value.weight ** 2);
  const { rate, low, high } = wilson(total((value) => (value.met ? value.weight : 0)) / weight, size);
  const least = (share: number) => (FEW_EVENTS[Math.round(share * size)] ?? Infinity) / size;
  return { rate, low: Math.min(low, least(rate)), high: Math.max(high, 1 - least(1 - rate)) };
}

/**
 * A judge's rate as people would find it, with a 95% interval. For a yes or a no, PPI++'s best λ is the difference
 * between people's rates on flagged and on unflagged turns, and its estimate is those two rates, mixed by the share
 * that is flagged. In that form it holds however many of each were labelled. The three intervals are joined by their
 * own two sides (MOVER), since a standard error would be 0 wherever a few labels all agree.
 */
export function correctedRate(verdicts: Weighted[], labels: (Weighted & { judged: boolean })[]): Estimate {
  const flagged = weightedShare(verdicts);
  const among = (verdict: boolean) => {
    const some = labels.filter(({ judged }) => judged === verdict);
    return some.length ? weightedShare(some) : wilson(Number(verdict), 0);
  };
  const [yes, no] = [among(true), among(false)];
  const rate = flagged.rate * yes.rate + (1 - flagged.rate) * no.rate;
  const lambda = yes.rate - no.rate;
  const reach = (side: 'low' | 'high', other: 'low' | 'high') =>
    Math.hypot(
      flagged.rate * (yes[side] - yes.rate),
      (1 - flagged.rate) * (no[side] - no.rate),
      lambda * (flagged[lambda < 0 ? other : side] - flagged.rate),
    );
  return { rate, low: Math.max(0, rate - reach('low', 'high')), high: Math.min(1, rate + reach('high', 'low')) };
}
