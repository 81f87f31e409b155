import { isCommon, wordsOf } from './common-words';
import { type Comparison, splitScore } from './comparison';
import { isPlaced, isWhole, type Phrase, type Place, repliesWith, shareOf, weightOfPhrase } from './phrase';
import { phraseFinder } from './phrase-search';
import { textAt } from './quote';
import { LINE_WEIGHT } from './seeds';
import type { Sides } from './sides';
import type { TokenTable } from './token-table';

export function placeOf(table: TokenTable, phrase: Phrase, share: number): Place | undefined {
  const places = (['opening', 'closing'] as const).filter(
    (place) => shareOf(phrase, (start) => isPlaced(table, start, phrase.length, place)) >= share,
  );
  return places.length === 1 ? places[0] : undefined;
}

/** Whether a reader who sees only these words would know what changed. */
export function saysSomething({ table, count, inMore }: Sides, phrase: Phrase): boolean {
  const own = inMore(phrase);
  const text = textAt(table, own.at[0] as number, own.length);
  const words = wordsOf(text.slice(0, 100));
  const [weight, whole] = [weightOfPhrase(table, own), isWhole(table, own)];
  const { more, usual } = count(phrase);
  const isNew = usual <= more / 10;
  if (!/[\p{L}\p{Extended_Pictographic}]/u.test(text)) return isNew && text.length >= 4;
  const hasSubject = words.some((word) => !isCommon(word) && !/^[\d.,]+$/.test(word));
  if (words.length === 1 || weight < 4)
    return hasSubject && (whole || (isNew && text.length > 1) || /\p{So}/u.test(text));
  if (whole || weight >= LINE_WEIGHT || placeOf(table, own, 0.7) === 'opening') return true;
  return hasSubject ? usual <= more / 4 : !usual;
}

/** `growth` is how many times as many tokens a reply has on the side that has more of the phrase. */
export function outrunsLength(sides: Sides, phrase: Phrase, growth: number, beatsChance: (score: number) => boolean) {
  if (growth <= 1) return true;
  const { table, scale, count, inMore } = sides;
  const [own, { more, less }] = [inMore(phrase), count(phrase)];
  const [whole, place] = [isWhole(table, own), placeOf(table, own, 0.9)];
  // A reply has one opening and one closing, however long it is. Nor does length alone write one long line many times.
  const isOwnLine = !less && weightOfPhrase(table, own) >= (whole ? 1.5 : 2) * LINE_WEIGHT;
  if (isOwnLine && sides.direction > 0) return true;
  const isOnce = place === 'opening' || (place === 'closing' && sides.direction > 0);
  if (!isOnce && !whole && less) return false;
  const room = scale * (isOnce ? 1 : growth);
  return more > 2 * room * less && beatsChance(splitScore(more, less, room / (room + 1)));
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
