import type { Prompt } from '../prompt/schema';
import type { Ranges } from '../prompt/sections/ratios';
import { describeDefinition, ratiosOf } from '../ratio-definitions/catalog';
import type { RatioDefinition } from '../ratio-definitions/definition';
import { Evidence } from '../statistics/evidence';
import { asHarm, type Block, canaryProbability, contingencyCellsOf, isShownByScores, sumOf } from './blocks';
import { isSampled, METRICS, type Metric, metricOf } from './metrics';
import { isIntended, rangesOf } from './ranges';

/** Frozen when a release starts. */
export type Watch = {
  /** The built-in ones that are watched. */
  metrics: string[];
  slowMs: number;
  ranges: Ranges;
  /** The own ratios of its prompt. The runtime measures them for as long as the canary runs. */
  definitions?: RatioDefinition[];
};

const SLOW_WITHOUT_HISTORY_MS = 1500;
/** No customer can tell such turns apart, so they never count as slow. */
const INSTANT_MS = 50;

export function watchOf(
  candidate: Prompt,
  live: Prompt,
  liveP95Ms: number | null,
  definitions?: RatioDefinition[],
): Watch {
  const ranges = rangesOf(candidate, live);
  const both = (has: (prompt: Prompt) => unknown) => Boolean(has(candidate) && has(live));
  // A new contract or action can only be broken on one arm, which says nothing about that arm being worse.
  const comparable: Partial<Record<string, boolean>> = {
    contractFailure: both((prompt) => prompt.output_contract),
    refusedAction: both((prompt) => prompt.actions?.length),
  };
  const watched = METRICS.filter((metric) => comparable[metric.id] !== false && !isIntended(metric, ranges));
  return {
    metrics: watched.map(({ id }) => id),
    slowMs: liveP95Ms === null ? SLOW_WITHOUT_HISTORY_MS : Math.max(INSTANT_MS, liveP95Ms),
    ranges,
    definitions,
  };
}

/** The ratios that are shares, built-in and own, whether or not a change in them is harm. */
export const sharesOf = ({ definitions = [] }: Pick<Watch, 'definitions'>) =>
  ratiosOf(definitions).filter(({ unit }) => unit === 'share');

/** What can roll it back. The own ratios together weigh as much as the built-in ones. */
export function metricsOf({
  metrics,
  ranges = {},
  definitions = [],
}: Pick<Watch, 'metrics'> & Partial<Watch>): Metric[] {
  const builtIn = METRICS.filter(({ id }) => metrics.includes(id));
  const own = definitions.map(describeDefinition).filter((ratio) => ratio.canary && !isIntended(ratio, ranges));
  return [...builtIn, ...own.map((ratio) => metricOf(ratio, builtIn.length / own.length))];
}

/** The evidence on `some` of the metrics, each with the weight that it has among all. */
export function newEvidence(all: Metric[], sendsCompletion: boolean, some = all) {
  // Where the app sends no completion signals, there is no completion to prove.
  const settings = (metric: Metric) =>
    metric.id === 'incomplete' && !sendsCompletion ? { ...metric, margin: null } : metric;
  const totalWeight = sumOf(all, ({ weight }) => weight);
  return new Evidence(Object.fromEntries(some.map((metric) => [metric.id, settings(metric)])), totalWeight);
}

export function addBlock(evidence: Evidence<Metric>, block: Block) {
  evidence.addDraws(canaryProbability(block), ...block.draws);
  for (const metric of evidence.metrics) {
    for (const cell of contingencyCellsOf([block], metric.key)) metric.evidence.add(asHarm(metric, cell));
    if (!isSampled(metric)) continue;
    // Turned back, so that events and scores point the same way.
    metric.evidence.isContradicted = !isShownByScores(metric.evidence.cells.map((cell) => asHarm(metric, cell)));
  }
}
