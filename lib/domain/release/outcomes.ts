import { similarity } from '../detectors';
import { latestSignals, type Signals, WORST_RATINGS_UP_TO } from '../ratio/feedback';
import { isKept, isMet, type Measures } from '../ratio/ratio';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { baseOf, type RatioBase } from '../ratio-definitions/rules';
import { mean } from '../statistics/averages';
import { type Outcomes, sumOf } from './blocks';
import { isLate, isSampled } from './metrics';
import { ceilingsOf } from './ranges';
import { sharesOf, type Watch } from './watch';

/** A turn of a counted conversation, with the feedback that came within the window. */
export type SeenTurn = {
  startedAt: number;
  latencyMs: number;
  cost: number | null;
  question: string;
  measures: Measures;
  feedback: Signals[];
};

const SAME_QUESTION = 0.8;
/** "ok" and "好的" are said again and again, and are no questions. */
const SHORTEST_QUESTION = 4;
const MOST_QUESTIONS = 30;

function amount(name: string, value: number | null | undefined): Outcomes {
  return value == null ? {} : { [`${name}.count`]: 1, [`${name}.sum`]: value, [`${name}.squares`]: value ** 2 };
}

/** A stored turn holds only the own rules and events that it met, so what they are out of comes from their `base`. */
function totalOf({ key }: KnownRatio, base: RatioBase, { measures }: SeenTurn) {
  // Every turn with a reply is measured for emoji.
  return base === 'turns' ? 1 : (measures[base === 'replies' ? 'emoji' : key]?.total ?? 0);
}

/** A range speaks of what customers meet. Each conversation weighs the same, so that a long one cannot decide. */
function shareReaderOf(ratio: KnownRatio, { definitions = [] }: Watch) {
  const definition = definitions.find(({ id }) => id === ratio.id);
  const base = definition ? baseOf(definition) : 'measured';
  return (turns: SeenTurn[]) => {
    const total = sumOf(turns, (turn) => totalOf(ratio, base, turn));
    const count = sumOf(turns, ({ measures }) => measures[ratio.key]?.count ?? 0);
    return amount(`${ratio.key}Share`, total ? count / total : undefined);
  };
}

/**
 * Whether these turns met each ratio. Behaviour is taken before guards too, which would hide the drift that we watch for.
 *
 * A score or verdict is averaged, so that more judged turns are no more chances to be caught. The mean then becomes a
 * yes with that probability, by `draw`, which is uniform from 0 to 1 and unrelated to the arm. That keeps every test exact.
 */
export function ratioOutcomes(ratios: KnownRatio[], turns: SeenTurn[], draw: number): Outcomes {
  const outcomes: Outcomes = {};
  for (const ratio of ratios) {
    const { key, worse } = ratio;
    if (isSampled(ratio)) {
      const value = mean(turns.flatMap(({ measures }) => measures[key]?.countBeforeGuards ?? []));
      if (value !== null) Object.assign(outcomes, { [key]: Number(draw < value) }, amount(key, value));
    } else outcomes[key] = Number(turns.some(({ measures }) => (worse === 'down' ? isKept : isMet)(measures[key])));
  }
  return outcomes;
}

export const isSlow = (turns: SeenTurn[], slowMs: number) => turns.some(({ latencyMs }) => latencyMs > slowMs);

/** Scores a conversation on what is known within one window, or with `late` within three. */
export function scorerOf(watch: Watch, late: boolean) {
  const ratios = sharesOf(watch).filter((ratio) => isLate(ratio) === late);
  const shares = ratios.filter(({ id }) => watch.ranges[id]).map((ratio) => shareReaderOf(ratio, watch));
  const ceilings = late ? [] : ceilingsOf(watch.ranges);
  return (turns: SeenTurn[], draw: number): Outcomes =>
    Object.assign(
      ratioOutcomes(ratios, turns, draw),
      late ? feedbackOutcomes(turns) : { slow: Number(isSlow(turns, watch.slowMs)) },
      ...shares.map((read) => read(turns)),
      ...ceilings.map(({ key, of }) => amount(key, mean(turns.flatMap((turn) => of(turn) ?? [])))),
    );
}

function asksAgain(turns: SeenTurn[]): boolean {
  const questions = turns
    .map(({ question }) => question.trim())
    .filter(({ length }) => length >= SHORTEST_QUESTION)
    .slice(0, MOST_QUESTIONS);
  return questions.some((question, index) =>
    questions.slice(0, index).some((earlier) => similarity(question, earlier) >= SAME_QUESTION),
  );
}

/** The outcomes that take a customer longer to show. */
export function feedbackOutcomes(turns: SeenTurn[]): Outcomes {
  const signals = turns.map(({ feedback }) => latestSignals(feedback));
  const ratings = signals.flatMap(({ rating }) => rating ?? []);
  const completed = signals.findLast((signal) => signal.completed != null)?.completed === true;
  const repeated = asksAgain(turns);
  const costs = turns.flatMap(({ cost }) => cost ?? []);
  const [first, last] = [turns[0], turns.at(-1)];
  return {
    incomplete: Number(!completed),
    completed: Number(completed),
    repeatQuestion: Number(repeated),
    trueCompletion: Number(completed && !repeated),
    thumbsDown: Number(ratings.some((rating) => rating <= WORST_RATINGS_UP_TO)),
    escalated: Number(signals.some(({ escalated }) => escalated)),
    clicked: Number(signals.some(({ clicked }) => clicked)),
    ...amount('rating', ratings.at(-1)),
    ...amount('cost', costs.length ? costs.reduce((sum, cost) => sum + cost) : undefined),
    ...amount('duration', first && last && last.startedAt + last.latencyMs - first.startedAt),
  };
}
