import { z } from 'zod';
import { abTable } from '../statistics/ab-table';
import { differenceInDifferences } from '../statistics/difference-in-differences';
import type { Cell } from '../statistics/likelihood';
import { type Moments, meanDifference } from '../statistics/mean-difference';
import { type Block, contingencyCellsOf, momentsOf, sumOf } from './blocks';
import { type CanaryMeasureName, MEAN_MEASURES, MEASURE_NAMES } from './measure-names';

const ArmFigure = z.object({ value: z.number().nullable(), total: z.number() });
const Interval = z.object({ low: z.number().nullable(), high: z.number().nullable() });

export const CanaryMeasure = z.object({
  name: z.enum(Object.keys(MEASURE_NAMES) as CanaryMeasureName[]),
  canary: ArmFigure,
  live: ArmFigure,
  difference: z
    .number()
    .nullable()
    .describe('Averaged over blocks, so that only customers of the same time are compared'),
  p: z.number().nullable().describe('Valid however often it is read. Null without data.'),
  interval: Interval.describe('95%. Of the odds ratio for a rate, of the difference for a mean. Null is unbounded.'),
  verdict: z.enum(['better', 'worse', 'different', 'unclear']),
  differenceInDifferences: z.object({ estimate: z.number(), low: z.number(), high: z.number() }).nullable(),
  timeNeededMs: z.number().nullable().describe('Roughly, until a difference of this size would show'),
});
export type CanaryMeasure = z.infer<typeof CanaryMeasure>;

const MORE_IS_BETTER: CanaryMeasureName[] = ['completed', 'trueCompletion', 'clicked', 'rating'];

/** Twice the log of the evidence that a verdict needs, with what the mixture over sizes costs. */
const EVIDENCE_COST = 11;

function verdictOf(name: CanaryMeasureName, p: number | null, difference: number | null): CanaryMeasure['verdict'] {
  if (p === null || !difference || p > 0.05) return 'unclear';
  if (name === 'duration') return 'different';
  return difference > 0 === MORE_IS_BETTER.includes(name) ? 'better' : 'worse';
}

const figure = (sum: number, total: number) => ({ value: total ? sum / total : null, total });

export const informationIn = (blocks: Block[]) => sumOf(blocks, ({ units: [n1, n0] }) => (n1 * n0) / (n1 + n0));

function compareRates(
  name: CanaryMeasureName,
  blocks: Block[],
  before: Block | undefined,
  elapsedMs: number,
): CanaryMeasure {
  const cells = contingencyCellsOf(blocks, name);
  const total = (count: keyof Cell) => sumOf(cells, (cell) => cell[count]);
  const [n1, n0, x1, x0] = [total('n1'), total('n0'), total('x1'), total('x0')];
  const { difference, p, oddsRatioLow: low, oddsRatioHigh: high } = abTable(cells);
  const [earlier] = contingencyCellsOf(before ? [before] : [], name);
  const pooled = (x1 + x0 + 1) / (n1 + n0 + 2);
  // A difference smaller than this is not worth waiting for.
  const size = Math.max(Math.abs(difference ?? 0), pooled > 0.1 ? 0.03 : 0.01);
  const information = informationIn(blocks.filter(({ totals }) => totals[name]));
  const needed = (EVIDENCE_COST * pooled * (1 - pooled)) / size ** 2;
  return {
    name,
    canary: figure(x1, n1),
    live: figure(x0, n0),
    difference,
    p: difference === null ? null : p,
    interval: { low, high },
    verdict: verdictOf(name, p, difference),
    differenceInDifferences: earlier
      ? differenceInDifferences({
          treatedBefore: [earlier.x1, earlier.n1],
          treatedAfter: [x1, n1],
          controlBefore: [earlier.x0, earlier.n0],
          controlAfter: [x0, n0],
        })
      : null,
    timeNeededMs: p <= 0.05 ? 0 : information ? Math.max(0, elapsedMs * (needed / information - 1)) : null,
  };
}

function compareMeans(name: CanaryMeasureName, blocks: Block[]): CanaryMeasure {
  const moments = momentsOf(blocks, name);
  const arm = (at: 0 | 1) => {
    const total = (part: keyof Moments) => sumOf(moments, (pair) => pair[at][part]);
    return figure(total('sum'), total('count'));
  };
  const { difference = null, p = null, low = null, high = null } = meanDifference(moments) ?? {};
  return {
    name,
    canary: arm(0),
    live: arm(1),
    difference,
    p,
    interval: { low, high },
    verdict: verdictOf(name, p, difference),
    differenceInDifferences: null,
    timeNeededMs: null,
  };
}

/**
 * Completion × (1 − repeated questions). Its p-value and interval are those of the conversations that were completed
 * without a repeated question, which is the same thing when the two are unrelated.
 */
function asTrueCompletion(tested: CanaryMeasure, completed: CanaryMeasure, repeated: CanaryMeasure): CanaryMeasure {
  const arm = (name: 'canary' | 'live') => {
    const { value, total } = completed[name];
    return { total, value: value === null ? null : value * (1 - (repeated[name].value ?? 0)) };
  };
  const [canary, live] = [arm('canary'), arm('live')];
  return {
    ...tested,
    canary,
    live,
    difference: canary.value === null || live.value === null ? null : canary.value - live.value,
  };
}

/** Both arms side by side. `before` holds the same two groups of customers in the day before the start. */
export function compareArms(
  names: CanaryMeasureName[],
  blocks: Block[],
  before: Block | undefined,
  elapsedMs: number,
): CanaryMeasure[] {
  const measures: Partial<Record<CanaryMeasureName, CanaryMeasure>> = {};
  const compare = (name: CanaryMeasureName): CanaryMeasure => {
    measures[name] ??= MEAN_MEASURES.includes(name)
      ? compareMeans(name, blocks)
      : compareRates(name, blocks, before, elapsedMs);
    return measures[name];
  };
  return names.map((name) =>
    name === 'trueCompletion'
      ? asTrueCompletion(compare(name), compare('completed'), compare('repeatQuestion'))
      : compare(name),
  );
}

const GOALS: CanaryMeasureName[] = ['completed', 'clicked', 'escalated', 'repeatQuestion'];

/** How long an A/B test still needs, going by the first goal that has ever happened: an app may never report one. */
export function timeToVerdict(measures: CanaryMeasure[]): number | null {
  const goals = GOALS.flatMap((goal) => measures.filter(({ name }) => name === goal));
  return goals.find(({ canary, live }) => canary.value || live.value)?.timeNeededMs ?? null;
}
