import { z } from 'zod';
import { lengthOf } from '../contract/truncate';
import { isShortened } from '../conversation/shortened-trace';
import type { FinishedTurn } from '../conversation/turn';
import { type Signals, WORST_RATINGS_UP_TO } from '../ratio/feedback';
import { Ratio, RatioName } from '../ratio/ratio';
import { sum } from '../statistics/averages';
import { histogram } from './histogram';

/** One bucket ends at 2 s, so that whether a p95 is over the usual limit is no estimate. */
export const LATENCY = histogram(2000 / 1.3 ** 25, 1.3, 44);
const OUTPUT_TOKENS = histogram(8, 1.3, 28);
/** The longest question, in characters, of each band but the last. */
const LENGTH_BANDS = [8, 16, 32, 64, 128, 256, 512];
const BANDS = LENGTH_BANDS.length + 1;

/** What a tally holds, and how many numbers each part takes. Tallies are stored, so only ever append. */
const WIDTHS = {
  turns: 1,
  anonymous: 1,
  retries: 1,
  inputTokens: 1,
  outputTokens: 1,
  cost: 1,
  priced: 1,
  rated: 1,
  stars: 1,
  badRatings: 1,
  completionSignals: 1,
  completed: 1,
  escalated: 1,
  clicked: 1,
  latencyBuckets: LATENCY.size,
  outputBuckets: OUTPUT_TOKENS.size,
  emoji: 3,
  repeat: 3,
  refusedAction: 3,
  redraws: 3,
  contextKeptOut: 3,
  contractFailure: 3,
  error: 3,
  latency: 3,
  sampled: 1,
  drift: 1,
  drifted: 1,
  judged: 1,
  unsupported: 1,
  quality: 1,
  turnsByLength: BANDS,
  driftByLength: BANDS,
  driftedByLength: BANDS,
  shortened: 1,
} satisfies Record<RatioName, 3> & Record<string, number>;
export type TallyPart = keyof typeof WIDTHS;

const PARTS = Object.keys(WIDTHS) as TallyPart[];
const widthOf = (parts: TallyPart[]) => sum(parts.map((part) => WIDTHS[part]));
export const TALLY_SIZE = widthOf(PARTS);
const startOf = (part: TallyPart) => widthOf(PARTS.slice(0, PARTS.indexOf(part)));
export const AT = Object.fromEntries(PARTS.map((part) => [part, startOf(part)])) as Record<TallyPart, number>;

export const LENGTH_PARTS: TallyPart[] = ['turnsByLength', 'driftByLength', 'driftedByLength'];
export const FIGURE_PARTS = PARTS.filter((part) => !LENGTH_PARTS.includes(part));
/** Most of a tally is its histograms. Without them, percentiles are null. */
export const COUNT_PARTS = FIGURE_PARTS.filter((part) => part !== 'latencyBuckets' && part !== 'outputBuckets');
export const tallyIndexesOf = (part: TallyPart) =>
  Array.from({ length: WIDTHS[part] }, (_, offset) => AT[part] + offset);

function bandOf(question: string) {
  // Enough to reach the last band, even if every character takes two code units.
  const length = lengthOf(question.slice(0, 1026));
  return LENGTH_BANDS.findLastIndex((longest) => length > longest) + 1;
}

/** Everything that charts show about some turns, as numbers that add up. */
export type Tally = number[];
export const emptyTally = (): Tally => new Array(TALLY_SIZE).fill(0);

function add(tally: Tally, at: number, amount: number | null | undefined) {
  if (amount && Number.isFinite(amount)) tally[at] = (tally[at] ?? 0) + amount;
}

export function addTally(sum: Tally, tally: Tally): Tally {
  for (let at = 0; at < tally.length; at++) add(sum, at, tally[at]);
  return sum;
}

/** Adds up the tallies of the rows that share a key. */
export function sumBy<Row extends { tally: Tally }>(rows: Row[], keyOf: (row: Row) => string) {
  const sums = new Map<string, { first: Row; rows: Row[]; tally: Tally }>();
  for (const row of rows) {
    const key = keyOf(row);
    const sum = sums.get(key) ?? { first: row, rows: [], tally: emptyTally() };
    sums.set(key, sum);
    sum.rows.push(row);
    addTally(sum.tally, row.tally);
  }
  return [...sums.values()];
}

export function countTurn(tally: Tally, turn: FinishedTurn) {
  add(tally, AT.turns, 1);
  add(tally, AT.turnsByLength + bandOf(turn.trace.question), 1);
  add(tally, AT.anonymous, Number(!turn.user && !turn.conversation));
  add(tally, AT.shortened, Number(isShortened(turn.trace)));
  add(tally, AT.retries, turn.trace.attempts.filter(({ retry }) => retry).length);
  add(tally, AT.cost, turn.cost);
  add(tally, AT.priced, Number(turn.cost !== undefined && !turn.unpriced));
  add(tally, AT.latencyBuckets + LATENCY.bucketOf(turn.latencyMs), 1);
  if (turn.usage) {
    add(tally, AT.inputTokens, turn.usage.input);
    add(tally, AT.outputTokens, turn.usage.output);
    add(tally, AT.outputBuckets + OUTPUT_TOKENS.bucketOf(turn.usage.output), 1);
  }
  for (const name of RatioName.options) {
    const ratio = turn.measures[name];
    add(tally, AT[name], ratio?.count);
    add(tally, AT[name] + 1, ratio?.total);
    add(tally, AT[name] + 2, ratio?.countBeforeGuards);
  }
}

/** A sign of -1 takes back what a customer has since changed. */
export function countSignals(tally: Tally, { rating, completed, escalated, clicked }: Signals, sign: 1 | -1) {
  if (rating != null) {
    add(tally, AT.rated, sign);
    add(tally, AT.stars, sign * rating);
    if (rating <= WORST_RATINGS_UP_TO) add(tally, AT.badRatings, sign);
  }
  if (completed != null) add(tally, AT.completionSignals, sign);
  if (completed) add(tally, AT.completed, sign);
  if (escalated) add(tally, AT.escalated, sign);
  if (clicked) add(tally, AT.clicked, sign);
}

/** A sampled turn. It has no drift if there was no good reply to compare it with. */
export function countDrift(tally: Tally, question: string, drift: number | undefined) {
  add(tally, AT.sampled, 1);
  if (drift === undefined) return;
  add(tally, AT.drift, drift);
  add(tally, AT.drifted, 1);
  add(tally, AT.driftByLength + bandOf(question), drift);
  add(tally, AT.driftedByLength + bandOf(question), 1);
}

export function countGrade(tally: Tally, { unsupported, quality }: { unsupported: boolean; quality: number }) {
  add(tally, AT.judged, 1);
  add(tally, AT.unsupported, Number(unsupported));
  add(tally, AT.quality, quality);
}

/** The turns and their mean drift, for each band of question lengths that has turns. */
export const lengthBandsOf = (tally: Tally) =>
  Array.from({ length: BANDS }, (_, band) => {
    const [turns = 0, drift = 0, measured = 0] = LENGTH_PARTS.map((part) => tally[AT[part] + band]);
    const [shortest, longest] = [(LENGTH_BANDS[band - 1] ?? -1) + 1, LENGTH_BANDS[band] ?? null];
    return { shortest, longest, turns, measured, drift: measured ? drift / measured : null };
  }).filter(({ turns }) => turns > 0);

const Count = z.number();
const Mean = z.object({ sum: z.number(), total: Count });
export const Figures = z.object({
  turns: Count,
  anonymous: Count.describe('Turns with neither a user nor a conversation'),
  shortened: Count.describe('Turns whose traces were shortened, since recording was under pressure'),
  ratios: z
    .object(Object.fromEntries(RatioName.options.map((name) => [name, Ratio])) as Record<RatioName, typeof Ratio>)
    .catchall(Ratio)
    .describe('The built-in ratios, and your own by their ids'),
  latencyP95Ms: z.number().nullable(),
  retries: Count,
  tokens: z.object({ input: Count, output: Count, outputP95: z.number().nullable() }),
  cost: z.object({ amount: z.number(), pricedTurns: Count }),
  feedback: z.object({
    rated: Count,
    stars: Count,
    bad: Count,
    completionSignals: Count,
    completed: Count,
    escalated: Count,
    clicked: Count,
  }),
  drift: Mean.describe('From 0 to 1, on a sample. A total of 0 means "not measured".'),
  unsupported: z.object({ count: Count, total: Count }).describe('Of the turns that the judge graded'),
  quality: Mean.describe("The judge's score, from 1 to 5"),
});
export type Figures = z.infer<typeof Figures>;

/** A ratio that the figures do not hold was not measured. */
export const ratioIn = ({ ratios }: Pick<Figures, 'ratios'>, id: string): Ratio =>
  ratios[id] ?? { count: 0, total: 0, countBeforeGuards: 0 };

/** `own` names the ratios whose three numbers follow the tally's parts. */
export function figuresOf(tally: Tally, own: { id: string }[] = []): Figures {
  const of = (part: TallyPart) => tally[AT[part]] ?? 0;
  const buckets = (part: TallyPart) => tally.slice(AT[part], AT[part] + WIDTHS[part]);
  const ratioAt = (at: number): Ratio => {
    const [count = 0, total = 0, countBeforeGuards = 0] = tally.slice(at, at + 3);
    return { count, total, countBeforeGuards };
  };
  const ratios = [
    ...RatioName.options.map((name) => [name, ratioAt(AT[name])]),
    ...own.map(({ id }, place) => [id, ratioAt(TALLY_SIZE + 3 * place)]),
  ];
  return {
    turns: of('turns'),
    anonymous: of('anonymous'),
    shortened: of('shortened'),
    ratios: Object.fromEntries(ratios),
    latencyP95Ms: LATENCY.percentile(buckets('latencyBuckets'), 0.95),
    retries: of('retries'),
    tokens: {
      input: of('inputTokens'),
      output: of('outputTokens'),
      outputP95: OUTPUT_TOKENS.percentile(buckets('outputBuckets'), 0.95),
    },
    cost: { amount: of('cost'), pricedTurns: of('priced') },
    feedback: {
      rated: of('rated'),
      stars: of('stars'),
      bad: of('badRatings'),
      completionSignals: of('completionSignals'),
      completed: of('completed'),
      escalated: of('escalated'),
      clicked: of('clicked'),
    },
    drift: { sum: of('drift'), total: of('drifted') },
    unsupported: { count: of('unsupported'), total: of('judged') },
    quality: { sum: of('quality'), total: of('judged') },
  };
}
