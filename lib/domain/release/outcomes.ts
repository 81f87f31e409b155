import { similarity } from '../detectors';
import { ShareName } from '../prompt/sections/ratios';
import { latestSignals, type Signals, WORST_RATINGS_UP_TO } from '../ratio/feedback';
import type { Measures } from '../ratio/ratio';

/** A turn of a counted conversation, with the feedback that came within the window. */
export type SeenTurn = {
  startedAt: number;
  latencyMs: number;
  cost: number | null;
  question: string;
  measures: Measures;
  feedback: Signals[];
};

/** What one conversation adds to its block. Yes is 1. */
export type Outcomes = Partial<Record<string, number>>;

const SAME_QUESTION = 0.8;
/** "ok" and "好的" are said again and again, and are no questions. */
const SHORTEST_QUESTION = 4;
const MOST_QUESTIONS = 30;

/** Outcomes within one window. Behaviour is taken before guards, which would hide the drift that we watch for. */
export function earlyOutcomes(turns: SeenTurn[], slowMs: number): Outcomes {
  const outcomes: Outcomes = { slow: Number(turns.some(({ latencyMs }) => latencyMs > slowMs)) };
  for (const name of ShareName.options) {
    const ratios = turns.flatMap(({ measures }) => measures[name] ?? []);
    outcomes[name] = Number(ratios.some(({ count, countBeforeGuards }) => count > 0 || countBeforeGuards > 0));
    // A range speaks of what customers meet. Each conversation weighs the same, so that a long one cannot decide.
    const total = ratios.reduce((sum, ratio) => sum + ratio.total, 0);
    if (total)
      Object.assign(outcomes, amount(`${name}Share`, ratios.reduce((sum, { count }) => sum + count, 0) / total));
  }
  return outcomes;
}

function amount(name: string, value: number | undefined): Outcomes {
  return value === undefined ? {} : { [`${name}.count`]: 1, [`${name}.sum`]: value, [`${name}.squares`]: value ** 2 };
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

/** Outcomes within three windows: those that take a customer longer to show. */
export function lateOutcomes(turns: SeenTurn[]): Outcomes {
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
