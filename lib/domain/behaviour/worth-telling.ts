import { isCommon, wordsOf } from './common-words';
import { type Comparison, splitScore } from './comparison';
import { isPlaced, isWhole, type Phrase, type Place, repliesWith, shareOf, weightOfPhrase } from './phrase';
import { phraseFinder } from './phrase-search';
import { textAt } from './quote';
import { BARRIER } from './read';
import { LINE_WEIGHT } from './seeds';
import type { Sides } from './sides';
import type { TokenTable } from './token-table';
import { UNSPACED } from './tokens';

export function placeOf(table: TokenTable, phrase: Phrase, share: number): Place | undefined {
  const places = (['opening', 'closing'] as const).filter(
    (place) => shareOf(phrase, (start) => isPlaced(table, start, phrase.length, place)) >= share,
  );
  return places.length === 1 ? places[0] : undefined;
}

export const isLoneWord = (table: TokenTable, phrase: Phrase): boolean =>
  (phrase.length === 1 || weightOfPhrase(table, phrase) < 4) && !isWhole(table, phrase);

/** Whether a reader who sees only these words would know what changed. */
export function saysSomething({ table, count, inMore, moreTotal }: Sides, phrase: Phrase): boolean {
  const own = inMore(phrase);
  const text = textAt(table, own.at[0] as number, own.length);
  if (textAt(table, own.at[0] as number, 1).length > 100) return false;
  const words = wordsOf(text.slice(0, 100));
  const [weight, whole] = [weightOfPhrase(table, own), isWhole(table, own)];
  const { more, usual } = count(phrase);
  const isNew = usual <= more / 10;
  if (!/[\p{L}\p{Extended_Pictographic}]/u.test(text)) return isNew && text.length >= 4;
  const hasSubject = words.some((word) => !isCommon(word) && !/^[\d.,]+$/.test(word));
  // Some word always happens to be one model's habit. A short Chinese one must be a strong habit, such as a rival's name.
  const standsOut =
    isNew && text.length > 1 && (!UNSPACED.test(text) || weight >= 4 || more >= Math.min(20, moreTotal / 8));
  if (words.length === 1 || weight < 4) return hasSubject && (whole || standsOut || /\p{So}/u.test(text));
  if (whole || weight >= LINE_WEIGHT || placeOf(table, own, 0.7) === 'opening') return true;
  return hasSubject ? usual <= more / 4 : !usual && own.length > 2;
}

/** The tokens of a mean reply on each side. */
export type Sizes = { live: number; candidate: number };

/** Whether the phrase changed by more than the length of the replies would explain. */
export function outrunsLength(sides: Sides, phrase: Phrase, sizes: Sizes, beatsChance: (score: number) => boolean) {
  const { table, scale, count, inMore, moreTotal } = sides;
  const [own, { more, less }, isNew] = [inMore(phrase), count(phrase), sides.direction > 0];
  const [moreSize, lessSize] = isNew ? [sizes.candidate, sizes.live] : [sizes.live, sizes.candidate];
  const growth = (moreSize - (sides.excessOf(phrase) * phrase.length) / moreTotal) / lessSize;
  if (growth <= 1) return true;
  const [whole, place, weight] = [isWhole(table, own), placeOf(table, own, 0.9), weightOfPhrase(table, own)];
  // A reply has one opening and one closing, however long it is. But one that is cut short loses its closing.
  const isOnce = place === 'opening' || (place === 'closing' && isNew);
  const room = scale * (isOnce ? 1 : growth);
  const score = splitScore(more, less, room / (room + 1));
  if (!isOnce && !whole) {
    const start = own.at[0] as number;
    const isSeam = weight < 1.5 * LINE_WEIGHT && table.breaks.subarray(start + 1, start + own.length).includes(1);
    if (less || (growth > 1.3 && (!isNew || isSeam))) return false;
  }
  // Length alone does not write one line into a seventh of the replies.
  if (isNew && !less && weight >= 4 && more >= Math.max(10, moreTotal / 7)) return true;
  return more > 2 * room * less && beatsChance(score);
}

/** Between two weeks, a phrase that the customers brought up themselves is a change in them, not in the bot. */
export function echoesQuestions({ table, inMore }: Sides, { samples, partnerOf }: Comparison, phrase: Phrase) {
  if (partnerOf) return false;
  const find = phraseFinder(textAt(table, phrase.at[0] as number, phrase.length));
  const replies = repliesWith(table, inMore(phrase)).slice(0, 50);
  return (
    replies.filter((reply) => find(samples[reply]?.question.slice(0, 2000) ?? '').length).length > replies.length / 2
  );
}

/** Whether the other side has the phrase too, in the middle of long replies, where it was not read. */
export function wasOnlyUnread({ table, direction, inMore }: Sides, { samples, liveTotal }: Comparison, phrase: Phrase) {
  const text = textAt(table, inMore(phrase).at[0] as number, phrase.length);
  const having = new Set(repliesWith(table, phrase));
  const others = [...samples.keys()].filter((reply) => reply < liveTotal === direction > 0 && !having.has(reply));
  const some = others.filter((_, at) => at % Math.ceil(others.length / 20) === 0);
  const isUnread = (reply: number) => table.texts[reply]?.includes(BARRIER) && samples[reply]?.reply.includes(text);
  return some.filter(isUnread).length > some.length / 2;
}
