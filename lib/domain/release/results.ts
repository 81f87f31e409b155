import { z } from 'zod';
import { abTable, blockDifference } from '../statistics/ab-table';
import { differenceInDifferences } from '../statistics/difference-in-differences';
import { type Moments, meanDifference } from '../statistics/mean-difference';
import { addCells, asSeen, type Block, contingencyCellsOf, isShownByScores, momentsOf, sumOf } from './blocks';
import { MEAN_MEASURES } from './measure-names';
import { type Compared, outcomeOf } from './metrics';

const ArmFigure = z.object({ value: z.number().nullable(), total: z.number() });
const Interval = z.object({ low: z.number().nullable(), high: z.number().nullable() });

export const CanaryMeasure = z.object({
  name: z.string().describe("A built-in measure's name, or the id of a ratio of your own"),
  label: z.object({ en: z.string(), zh: z.string() }).describe('What people called it when the release started'),
  kind: z.enum(['builtIn', 'words', 'when', 'judge', 'event', 'score']),
  alertsOnly: z
    .boolean()
    .optional()
    .describe("It cannot roll back, since its judge's agreement is not known to be good"),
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

const [COMPLETED, REPEAT_QUESTION] = [outcomeOf('completed', 'down'), outcomeOf('repeatQuestion')];

/** What an A/B test is run for. */
export const BUSINESS_OUTCOMES = [
  COMPLETED,
  REPEAT_QUESTION,
  outcomeOf('trueCompletion', 'down'),
  outcomeOf('clicked', 'down'),
  outcomeOf('rating', 'down'),
  outcomeOf('escalated'),
  outcomeOf('duration', 'neither'),
  outcomeOf('cost'),
];

/** Twice the log of the evidence that a verdict needs, with what the mixture over sizes costs. */
const EVIDENCE_COST = 11;

function verdictOf({ worse }: Compared, p: number | null, difference: number | null): CanaryMeasure['verdict'] {
  if (p === null || !difference || p > 0.05) return 'unclear';
  if (worse === 'neither') return 'different';
  return difference > 0 === (worse === 'down') ? 'better' : 'worse';
}

const namesOf = ({ id: name, label, kind }: Compared) => ({ name, label, kind });

const figure = (sum: number, total: number) => ({ value: total ? sum / total : null, total });

export const informationIn = (blocks: Pick<Block, 'units'>[]) =>
  sumOf(blocks, ({ units: [n1, n0] }) => (n1 * n0) / (n1 + n0));

function compareRates(
  compared: Compared,
  blocks: Block[],
  before: Block | undefined,
  elapsedMs: number,
): CanaryMeasure {
  const cells = contingencyCellsOf(blocks, compared.key);
  const { n1, n0, x1, x0 } = asSeen(addCells(cells));
  const { p, oddsRatioLow: low, oddsRatioHigh: high } = abTable(cells);
  const difference = blockDifference(cells.map(asSeen));
  const [earlier] = contingencyCellsOf(before ? [before] : [], compared.key).map(asSeen);
  const pooled = (x1 + x0 + 1) / (n1 + n0 + 2);
  // A difference smaller than this is not worth waiting for.
  const size = Math.max(Math.abs(difference ?? 0), pooled > 0.1 ? 0.03 : 0.01);
  const information = informationIn(cells.map(({ n1, n0 }) => ({ units: [n1, n0] })));
  const needed = (EVIDENCE_COST * pooled * (1 - pooled)) / size ** 2;
  return {
    ...namesOf(compared),
    canary: figure(x1, n1),
    live: figure(x0, n0),
    difference,
    p: difference === null ? null : p,
    interval: { low, high },
    verdict: isShownByScores(cells) ? verdictOf(compared, p, difference) : 'unclear',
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

function compareMeans(compared: Compared, blocks: Block[]): CanaryMeasure {
  const moments = momentsOf(blocks, compared.key);
  const arm = (at: 0 | 1) => {
    const total = (part: keyof Moments) => sumOf(moments, (pair) => pair[at][part]);
    return figure(total('sum'), total('count'));
  };
  const { difference = null, p = null, low = null, high = null } = meanDifference(moments) ?? {};
  return {
    ...namesOf(compared),
    canary: arm(0),
    live: arm(1),
    difference,
    p,
    interval: { low, high },
    verdict: verdictOf(compared, p, difference),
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
  all: Compared[],
  blocks: Block[],
  before: Block | undefined,
  elapsedMs: number,
): CanaryMeasure[] {
  const measures = new Map<Compared, CanaryMeasure>();
  function compare(compared: Compared): CanaryMeasure {
    const isMean = MEAN_MEASURES.includes(compared.key);
    const measure =
      measures.get(compared) ??
      (isMean ? compareMeans(compared, blocks) : compareRates(compared, blocks, before, elapsedMs));
    measures.set(compared, measure);
    return measure;
  }
  return all.map((compared) =>
    compared.key === 'trueCompletion'
      ? asTrueCompletion(compare(compared), compare(COMPLETED), compare(REPEAT_QUESTION))
      : compare(compared),
  );
}

const GOALS = ['completed', 'clicked', 'escalated', 'repeatQuestion'];

/** How long an A/B test still needs, going by the first goal that has ever happened: an app may never report one. */
export function timeToVerdict(measures: CanaryMeasure[]): number | null {
  const goals = [
    ...measures.filter(({ kind }) => kind === 'event'),
    ...GOALS.flatMap((goal) => measures.filter(({ name }) => name === goal)),
  ];
  return goals.find(({ canary, live }) => canary.value || live.value)?.timeNeededMs ?? null;
}
