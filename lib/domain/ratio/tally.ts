import { z } from 'zod';
import type { Turn } from '../conversation/turn';
import { type Signals, WORST_RATINGS_UP_TO } from './feedback';
import { histogram } from './histogram';
import { Ratio, RatioName } from './ratio';

const LATENCY = histogram(2, 1.3, 44);
const OUTPUT_TOKENS = histogram(8, 1.3, 28);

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
} satisfies Record<RatioName, 3> & Record<string, number>;

export let TALLY_SIZE = 0;
const AT = {} as Record<keyof typeof WIDTHS, number>;
for (const [part, width] of Object.entries(WIDTHS)) {
  AT[part as keyof typeof WIDTHS] = TALLY_SIZE;
  TALLY_SIZE += width;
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

export function countTurn(tally: Tally, turn: Turn) {
  add(tally, AT.turns, 1);
  add(tally, AT.anonymous, Number(!turn.user && !turn.conversation));
  // The last try of a failed turn was not followed by another.
  add(
    tally,
    AT.retries,
    Math.max(0, turn.trace.attempts.filter(({ error }) => error).length - Number(Boolean(turn.error))),
  );
  add(tally, AT.cost, turn.cost);
  add(tally, AT.priced, Number(turn.cost !== undefined));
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

const Count = z.number();
export const Figures = z.object({
  turns: Count,
  anonymous: Count.describe('Turns with neither a user nor a conversation'),
  ratios: z.record(RatioName, Ratio),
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
});
export type Figures = z.infer<typeof Figures>;

export function figuresOf(tally: Tally): Figures {
  const of = (part: keyof typeof WIDTHS, offset = 0) => tally[AT[part] + offset] ?? 0;
  const buckets = (part: keyof typeof WIDTHS) => tally.slice(AT[part], AT[part] + WIDTHS[part]);
  const ratios = RatioName.options.map((name) => [
    name,
    { count: of(name), total: of(name, 1), countBeforeGuards: of(name, 2) },
  ]);
  return {
    turns: of('turns'),
    anonymous: of('anonymous'),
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
  };
}
