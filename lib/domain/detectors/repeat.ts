import { countShared, lettersOf, numbersIn, shingles } from './similarity';

/** Shorter replies, such as "好的" or "You're welcome", are rightly said many times. */
const MIN_PIECES = 8;
const MOSTLY = 0.85;

/** Whether `reply` says an earlier reply again: as it was, slightly reworded, or with more around it. */
export function isRepeat(reply: string, earlier: string | readonly string[]): boolean {
  const candidates = typeof earlier === 'string' ? [earlier] : earlier;
  if (!candidates.length) return false;
  const now = new Set(shingles(lettersOf(reply)));
  return candidates.some((previous) => {
    const letters = lettersOf(previous);
    const before = new Set(shingles(letters));
    if (before.size < (/[\u2e80-\uffff]/.test(letters) ? MIN_PIECES : 2 * MIN_PIECES)) return false;
    if (countShared(before, now) < MOSTLY * before.size) return false;
    // The same sentence about another price or order is a new answer.
    const numbers = new Set(numbersIn(reply));
    return numbersIn(previous).every((number) => numbers.has(number));
  });
}
