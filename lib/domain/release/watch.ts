import type { Prompt } from '../prompt/schema';
import type { Ranges, ShareName } from '../prompt/sections/ratios';
import { type BinaryMetric, Evidence, logAboveLimit } from '../statistics/evidence';
import { type Block, canaryProbability, contingencyCellsOf, momentsOf, sumOf } from './blocks';

export const LONG_WINDOWS = 3;

/** What a canary watches. Windows are counted in the policy's `window`. */
export const METRICS = {
  error: { weight: 1, margin: 0.01, window: 1 },
  slow: { weight: 1, margin: 0.02, window: 1 },
  emoji: { weight: 1, margin: 0.03, window: 1 },
  repeat: { weight: 1, margin: 0.02, window: 1 },
  contractFailure: { weight: 1, margin: 0.02, window: 1 },
  refusedAction: { weight: 1, margin: null, window: 1 },
  incomplete: { weight: 1, margin: 0.03, window: LONG_WINDOWS },
  thumbsDown: { weight: 1, margin: null, window: LONG_WINDOWS },
} satisfies Record<string, BinaryMetric>;
export type MetricName = keyof typeof METRICS;

/** Frozen when a release starts. */
export type Watch = { metrics: MetricName[]; slowMs: number; ranges: Ranges };

const SLOW_WITHOUT_HISTORY_MS = 1500;
/** No customer can tell such turns apart, so they never count as slow. */
const INSTANT_MS = 50;
/** Stricter than the rule for harm, since a prompt may state many limits. */
const BREACH_AT = 100;

/**
 * An intended rise stays in the prompt's file after it has gone live. Unless a `max` bounds it, it excuses only the
 * release that states it, or the ratio would never be watched again.
 */
export function rangesOf(candidate: Pick<Prompt, 'ratios'>, live?: Pick<Prompt, 'ratios'>): Watch['ranges'] {
  const entries = Object.entries(candidate.ratios ?? {}).map(([name, range]) => {
    const before = live?.ratios?.[name as ShareName];
    const spent = range.max === undefined && before?.intended === 'up' && before.min === range.min && !before.max;
    return [name, spent ? { min: range.min } : range];
  });
  return Object.fromEntries(entries);
}

export function watchOf(candidate: Prompt, live: Prompt, liveP95Ms: number | null): Watch {
  const ranges = rangesOf(candidate, live);
  const both = (has: (prompt: Prompt) => unknown) => Boolean(has(candidate) && has(live));
  // A new contract or action can only be broken on one arm, which says nothing about that arm being worse.
  const comparable: Partial<Record<MetricName, boolean>> = {
    contractFailure: both((prompt) => prompt.output_contract),
    refusedAction: both((prompt) => prompt.actions?.length),
  };
  return {
    metrics: (Object.keys(METRICS) as MetricName[]).filter(
      (name) => comparable[name] !== false && ranges[name as ShareName]?.intended !== 'up',
    ),
    slowMs: liveP95Ms === null ? SLOW_WITHOUT_HISTORY_MS : Math.max(INSTANT_MS, liveP95Ms),
    ranges,
  };
}

/** Where the app sends no completion signals, there is no completion to prove. */
export function newEvidence({ metrics }: Pick<Watch, 'metrics'>, sendsCompletion: boolean) {
  const settings = (name: MetricName) =>
    name === 'incomplete' && !sendsCompletion ? { ...METRICS[name], margin: null } : METRICS[name];
  return new Evidence<MetricName>(Object.fromEntries(metrics.map((name) => [name, settings(name)])));
}

export function addBlock(evidence: Evidence<MetricName>, block: Block) {
  evidence.addDraws(canaryProbability(block), ...block.draws);
  for (const { name } of evidence.metrics)
    for (const cell of contingencyCellsOf([block], name)) evidence.addOutcomes(name, cell);
}

/** A range that the canary has left, while the live arm, over the same moments, has not. */
export function breachOf({ ranges }: Watch, blocks: Block[]): Evidence['breach'] {
  for (const [ratio, { min, max }] of Object.entries(ranges)) {
    const moments = momentsOf(blocks, `${ratio}Share`).filter(([, live]) => live.count);
    const count = sumOf(moments, ([canary]) => canary.count);
    const sum = sumOf(moments, ([canary]) => canary.sum);
    const liveRate = sumOf(moments, ([canary, live]) => (canary.count * live.sum) / live.count) / count;
    const proven = (log: number) => log >= Math.log(BREACH_AT);
    if (max !== undefined && liveRate <= max && proven(logAboveLimit(sum, count, max)))
      return { ratio, rate: sum / count, limit: max };
    if (min !== undefined && liveRate >= min && proven(logAboveLimit(count - sum, count, 1 - min)))
      return { ratio, rate: sum / count, limit: min };
  }
}
