import type { Prompt } from '../prompt/schema';
import type { Expectation, Ranges } from '../prompt/sections/ratios';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { logAboveLimit, logMeanAbove } from '../statistics/evidence';
import type { Moments } from '../statistics/mean-difference';
import type { Wording } from '../wording';
import { type Block, momentsOf, sumOf } from './blocks';
import { percentText } from './measure-names';

/** Stricter than the rule for harm, since a prompt may state many limits, and stricter still past the usual number. */
const BREACH_AT = 100;
const USUAL_LIMITS = 10;
/** The share of replies that may be slower than a p95. */
const BEYOND_P95 = 0.05;

export const isSameRange = (one: Expectation, other: Expectation = {}) =>
  one.intended === other.intended && one.min === other.min && one.max === other.max;

/**
 * An intended change stays in the prompt's file after it has gone live. Unless a limit bounds it, it excuses only the
 * release that states it, or the ratio would never be watched again.
 */
export function rangesOf(candidate: Pick<Prompt, 'ratios'>, live?: Pick<Prompt, 'ratios'>): Ranges {
  const entries = Object.entries(candidate.ratios ?? {}).map(([id, range]) => {
    const { intended, ...limits } = range;
    const isBounded = intended === 'up' ? (limits.max ?? 1) < 1 : (limits.min ?? 0) > 0;
    return [id, !isBounded && isSameRange(range, live?.ratios?.[id]) ? limits : range];
  });
  return Object.fromEntries(entries);
}

/** Whether the change that would be harm is what the prompt wants. */
export const isIntended = ({ id, worse }: Pick<KnownRatio, 'id' | 'worse'>, ranges: Ranges) =>
  ranges[id]?.intended === worse;

/** One end of a range, on the mean of the amount that blocks hold under `key`. */
export type Limit = {
  id: string;
  key: string;
  label: Wording;
  bound: number;
  isWithin(mean: number): boolean;
  /** The evidence that the mean lies beyond it. */
  logBeyond(moments: Moments): number;
  text(mean: number): string;
};

/** A limit on time or money, which any turn can be held against. */
export type Ceiling = Limit & { of(turn: { latencyMs: number; cost?: number | null }): number | undefined };

const atMost = (bound: number) => ({
  bound,
  isWithin: (mean: number) => mean <= bound,
  logBeyond: ({ sum, count }: Moments) => logAboveLimit(sum, count, bound),
  text: percentText,
});

const atLeast = (bound: number) => ({
  bound,
  isWithin: (mean: number) => mean >= bound,
  logBeyond: ({ sum, count }: Moments) => logAboveLimit(count - sum, count, 1 - bound),
  text: percentText,
});

function latencyCeiling(ms: number): Ceiling {
  const time = ms < 1000 ? `${ms} ms` : `${ms / 1000} s`;
  const label = { en: `Replies slower than ${time}`, zh: `用时超过 ${time} 的回复` };
  return {
    ...atMost(BEYOND_P95),
    id: 'latency',
    key: 'overCeiling',
    label,
    of: ({ latencyMs }) => Number(latencyMs > ms),
  };
}

const costCeiling = (most: number): Ceiling => ({
  ...atMost(most),
  id: 'cost',
  key: 'turnCost',
  label: { en: 'Cost of 1,000 turns', zh: '每千轮成本' },
  logBeyond: (moments) => logMeanAbove(moments, most),
  text: (mean) => String(Number((1000 * mean).toPrecision(3))),
  of: ({ cost }) => cost ?? undefined,
});

export const ceilingsOf = ({ latency, cost }: Ranges): Ceiling[] => [
  ...(latency?.max ? [latencyCeiling(latency.max)] : []),
  ...(cost?.max ? [costCeiling(cost.max)] : []),
];

export function limitsOf({ id, key, name: label }: KnownRatio, ranges: Ranges): Limit[] {
  const { min = 0, max = 1 } = ranges[id] ?? {};
  const ends = [...(max < 1 ? [atMost(max)] : []), ...(min > 0 ? [atLeast(min)] : [])];
  return ends.map((end) => ({ ...end, id, key: `${key}Share`, label }));
}

/** A limit that was passed, with both figures as people read them. */
export type Breach = { id: string; label: Wording; seen: string; limit: string };

export const breachAt = ({ id, label, bound, text }: Limit, mean: number): Breach => ({
  id,
  label,
  seen: text(mean),
  limit: text(bound),
});

/** A limit that the canary has passed, while the live arm, over the same moments, has not. */
export function breachOf(limits: Limit[], blocks: Block[]): Breach | undefined {
  const needed = Math.log(BREACH_AT * Math.max(1, limits.length / USUAL_LIMITS));
  for (const limit of limits) {
    const moments = momentsOf(blocks, limit.key).filter(([, live]) => live.count);
    const total = (part: keyof Moments) => sumOf(moments, ([canary]) => canary[part]);
    const [count, sum, squares] = [total('count'), total('sum'), total('squares')];
    const liveMean = sumOf(moments, ([canary, live]) => (canary.count * live.sum) / live.count) / count;
    if (limit.isWithin(liveMean) && limit.logBeyond({ count, sum, squares }) >= needed)
      return breachAt(limit, sum / count);
  }
}
