import { hash } from 'node:crypto';
import { lettersOf } from '../detectors/similarity';
import type { Question } from '../sandbox/question';
import { sum } from '../statistics/averages';

export const FEWEST_CASES = 6;
const FIRST_LOOK = 8;
const MOST_SCREENING = 24;
const MOST_HELD_BACK = 100;
const SECOND_ROUND = 30;
const FINALISTS = 10;

/** The first `screening` questions choose the finalists. The rest are held back to score them. */
export type Split = { questions: Question[]; screening: number };

/** Takes one from each list in turn. */
const interleave = <Item>(lists: Item[][]) =>
  lists
    .flatMap((list) => [...list.entries()])
    .sort(([one], [other]) => one - other)
    .map(([, item]) => item);

/** Each topic gives to both parts, and a question that is in the sheet twice counts once, so that none is in both. */
export function splitCases(cases: Question[]): Split {
  const drawOf = ({ text, history, input, facts }: Question) =>
    hash('sha256', JSON.stringify([lettersOf(text), history, input, facts]));
  const drawn = [...new Map(cases.map((question) => [drawOf(question), question]))].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const topics = new Map<string | undefined, Question[]>();
  for (const [, question] of drawn)
    topics.get(question.topic)?.push(question) ?? topics.set(question.topic, [question]);
  const placed = new Map([...topics.values()].flat().map((question, at) => [question, at % 2]));
  const part = (side: number) =>
    interleave([...topics.values()].map((list) => list.filter((question) => placed.get(question) === side)));
  const screening = part(1).slice(0, MOST_SCREENING);
  const heldBack = [...part(0), ...part(1).slice(MOST_SCREENING)].slice(0, MOST_HELD_BACK);
  return { questions: [...screening, ...heldBack], screening: screening.length };
}

/** Each round asks its `entrants` best variants the questions from `from` up to `to`. The last is the scoring. */
export function roundsOf({ questions, screening }: Split, variants: number) {
  const first = Math.min(FIRST_LOOK, screening);
  return [
    { entrants: variants, from: 0, to: first },
    { entrants: Math.min(variants, SECOND_ROUND), from: first, to: screening },
    { entrants: Math.min(variants, FINALISTS), from: screening, to: questions.length },
  ];
}

/** The prompt as it is takes part in every round too. */
export const answersNeeded = (split: Split, variants: number, counts: (question: Question) => unknown = () => true) =>
  sum(
    roundsOf(split, variants).map(
      ({ entrants, from, to }) => (entrants + 1) * split.questions.slice(from, to).filter(counts).length,
    ),
  );
