import type { Trace } from './turn';

/** The guard that a shortened trace names, by which such turns are also searched for. */
export const RECORDING = 'recording';

/** Past the last band of question lengths, so that the turn is counted and found in the same one. */
const QUESTION_START = /^.{0,600}/su;
const LONGEST_KEPT = 1000;

// Part of a reply could hold part of a corpus row, which an erasure would no longer recognise.
const wholeOrNothing = (text?: string) => (text && text.length <= LONGEST_KEPT ? text : undefined);

/** What is kept when there is no room for more: what happened, and enough words to recognise it by. */
export const shortened = ({ question, reply, error, retrieved, verdicts, attempts, route, lock }: Trace): Trace => ({
  question: question.match(QUESTION_START)?.[0] ?? '',
  reply: wholeOrNothing(reply) ?? '',
  error: wholeOrNothing(error),
  messages: [],
  origins: [],
  retrieved,
  verdicts: [
    ...verdicts.map((verdict) => ({ ...verdict, detail: wholeOrNothing(verdict.detail) })),
    { guard: RECORDING, outcome: 'change', reason: 'shortened' },
  ],
  attempts,
  route,
  lock,
});

export const isShortened = ({ verdicts }: Trace) => verdicts.some(({ guard }) => guard === RECORDING);
