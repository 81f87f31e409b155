import { sum } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';
import { wilson } from '../statistics/wilson';

export type Interval = { low: number; high: number };

const Z = 1.96;

/** Student's 97.5% point: from a table where the series is too coarse. */
const studentT = (freedom: number) =>
  [12.71, 4.31, 3.19][freedom - 1] ?? Z + 2.373 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;

/** A 95% interval for a mean. */
export function meanInterval(values: number[]): Interval | null {
  const { length } = values;
  if (length < 2) return null;
  const centre = sum(values) / length;
  const variance = sum(values.map((value) => (value - centre) ** 2)) / (length - 1);
  const reach = studentT(length - 1) * Math.sqrt(variance / length);
  return { low: centre - reach, high: centre + reach };
}

/** Wilson's 95% interval for a share of yeses (1) and noes (0). */
export function shareInterval(values: number[]): Interval | null {
  if (!values.length) return null;
  const { low, high } = wilson(sum(values) / values.length, values.length);
  return { low, high };
}

/** Agresti and Min's 95% interval for the change of a share on the same cases. It has width even if nothing changed. */
export function shareChangeInterval(changes: number[]): Interval | null {
  if (!changes.length) return null;
  const [net, flips, total] = [sum(changes), sum(changes.map(Math.abs)) + 1, changes.length + 2];
  const reach = (Z * Math.sqrt(flips - net ** 2 / total)) / total;
  return { low: Math.max(-1, net / total - reach), high: Math.min(1, net / total + reach) };
}

/** The chance that the sign test flags a fault that breaks this share of cases, if none improves. */
export function detectionPower(cases: number, share: number): number {
  let missed = 0;
  let chance = (1 - share) ** cases;
  for (let worse = 0; worse <= cases && !signTest({ worse, better: 0 }).regression; worse++) {
    missed += chance;
    chance *= ((cases - worse) / (worse + 1)) * (share / (1 - share));
  }
  return Math.max(0, Number((1 - missed).toFixed(9)));
}

const SHARES = [0.001, 0.002, 0.005, ...Array.from({ length: 99 }, (_, index) => (index + 1) / 100)];

/** The smallest share of broken cases that would be flagged four times in five. */
export const smallestDetectableShare = (cases: number) =>
  SHARES.find((share) => detectionPower(cases, share) >= 0.8) ?? null;
