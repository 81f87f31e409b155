import { MINUTE_MS } from '../time';

/** Each turn is added to one rollup of each length, in minutes. Each divides the next. */
export const SPANS = [1, 5, 15, 60, 360] as const;

const MOST_POINTS = 200;

export const floorTo = (time: number, minutes: number) =>
  Math.floor(time / (minutes * MINUTE_MS)) * minutes * MINUTE_MS;
export const ceilTo = (time: number, minutes: number) => -floorTo(-time, minutes);

export type RollupRange = { minutes: number; from: number; to: number };

/** The fewest rollups that cover exactly the minutes which [from, to) touches: long ones inside, short at the edges. */
export function coveringRollups(from: number, to: number, spans: readonly number[] = SPANS): RollupRange[] {
  const minutes = spans.at(-1) ?? 1;
  if (from >= to) return [];
  if (minutes === 1) return [{ minutes, from: floorTo(from, 1), to: ceilTo(to, 1) }];
  const shorter = spans.slice(0, -1);
  const inner = { minutes, from: ceilTo(from, minutes), to: floorTo(to, minutes) };
  if (inner.from >= inner.to) return coveringRollups(from, to, shorter);
  return [...coveringRollups(from, inner.from, shorter), inner, ...coveringRollups(inner.to, to, shorter)];
}

/** The minutes that one point of a chart covers. */
export function stepFor(from: number, to: number, mostPoints = MOST_POINTS): number {
  const least = (to - from) / MINUTE_MS / mostPoints;
  return SPANS.find((minutes) => minutes >= least) ?? Math.ceil(least / 1440) * 1440;
}

const RATIOS_PER_PAGE = 16;

/** Where an own ratio's count, total and count before guards are in the rollups. Stored, so it never changes. */
export const placeOfOwn = (number: number) => ({
  page: Math.floor(number / RATIOS_PER_PAGE),
  at: 3 * (number % RATIOS_PER_PAGE),
});
