import type { Trace } from './turn';

/** The guard that a shortened trace names, by which such turns are also searched for. */
export const RECORDING = 'recording';

/** Past the last band of question lengths, so that the turn is counted and found in the same one. */
const QUESTION_KEPT = 600;
const LONGEST_KEPT = 1000;

// Joined anew, since a slice would keep the whole text in memory.
const startOf = (text: string) => [...text.slice(0, 2 * QUESTION_KEPT)].slice(0, QUESTION_KEPT).join('');

// Part of a reply could hold part of a corpus row, which an erasure would no longer recognise.
const wholeOrNothing = (text?: string) => (text && text.length <= LONGEST_KEPT ? text : undefined);

/** What is kept when there is no room for more: what happened, and enough words to recognise it by. */
export const shortenTrace = ({ question, reply, error, retrieved, verdicts, attempts, route, lock }: Trace): Trace => ({
  question: startOf(question),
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
