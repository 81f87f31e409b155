import { type Chance, SCORES } from './chance';
import type { Comparison } from './comparison';
import { grow } from './grow';
import {
  isAtBreak,
  isPlaced,
  type Phrase,
  type Place,
  phraseAt,
  rarestOf,
  repliesAround,
  repliesWith,
  where,
} from './phrase';
import { ODDS, type Seed } from './seeds';
import { type Sides, sidesOf } from './sides';
import { type TokenTable, tokensIn } from './token-table';
import { trimContext, trimEdges } from './trim';
import { echoesQuestions, isLoneWord, outrunsLength, type Sizes, saysSomething, wasOnlyUnread } from './worth-telling';

/** With `place`, the phrase changed only there, and holds only those starts. */
export type ChangedPhrase = { phrase: Phrase; sides: Sides; place?: Place; strength: number };

export type PhraseSearch = {
  table: TokenTable;
  comparison: Comparison;
  chance: Chance;
  beatsChance(score: number): boolean;
  /** 1 at each position that some finding accounts for. The search adds its own. */
  told: Uint8Array;
  /** Only where length changed. */
  sizes?: Sizes;
};

/** Bounds the work on sides that differ in everything, which have many thousands of seeds. */
const MOST = { tries: 150, steps: 20_000_000 } as const;

/** More single words than this are a change of subject or of language, which whole phrases show better. */
const MOST_LONE_WORDS = 2;

export function markTold(told: Uint8Array, { at, length }: Phrase) {
  for (const start of at) told.fill(1, start, start + length);
}

/** Its longest run of whole clauses that nothing has told, as when one new line always follows another. */
function untoldPart({ table, told }: PhraseSearch, start: number, length: number): Phrase | undefined {
  let best = { from: 0, length: 0 };
  for (let [from, at] = [start, start]; at <= start + length; at++) {
    if (at < start + length && !told[at]) continue;
    const isClauses = (from === start || table.breaks[from]) && (at === start + length || table.breaks[at]);
    if (isClauses && at - from > best.length) best = { from, length: at - from };
    from = at + 1;
  }
  return best.length ? phraseAt(table, best.from, best.length) : undefined;
}

/** Turns the best seeds into whole phrases, each of which says something that the ones before it did not. */
export function choosePhrases(search: PhraseSearch, seeds: Seed[], most: number): ChangedPhrase[] {
  const { table, comparison, chance, beatsChance, told } = search;
  const chosen: ChangedPhrase[] = [];
  const isTold = (start: number, length: number) => told.subarray(start, start + length).includes(1);
  const keyOf = ({ at: [start = 0], length }: Phrase) => `,${table.ids.subarray(start, start + length)},`;
  /** A reply that is empty, or all one new line, has lost every phrase, and that is no further news. */
  const isReplaced = (reply: number) => {
    const first = table.firsts[reply] as number;
    return reply >= comparison.liveTotal && !told.subarray(first, first + tokensIn(table, reply)).includes(0);
  };
  const untold = (phrase: Phrase, place?: Place) =>
    where(phrase, (start) => {
      if (isTold(start, phrase.length) || (place && !isPlaced(table, start, phrase.length, place, told))) return false;
      return !comparison.partnerOf || !isReplaced(comparison.partnerOf(table.replyAt[start] as number));
    });

  let [tries, steps] = [0, 0];
  function workOut(seed: Seed, place?: Place): ChangedPhrase | undefined {
    const sides = sidesOf(table, comparison, Math.sign(seed.score));
    const scoreOf = (phrase: Phrase, odds: number = ODDS.line, also: number[] = []) =>
      sides.direction *
      chance.scoreOf(comparison.ofShare([...new Set([...repliesWith(table, phrase), ...also])], odds));
    let start: Phrase | undefined = { at: seed.phrase.at.toSorted(), length: seed.phrase.length };
    const overlapping = where(sides.inMore(start), (at) => isTold(at, seed.phrase.length));
    if (overlapping.at.length > sides.inMore(start).at.length / 2)
      start = untoldPart(search, overlapping.at[0] as number, start.length);
    const rest = start && untold(start, place);
    const score = rest ? Math.min(scoreOf(rest, seed.odds), Math.abs(seed.score)) : 0;
    if (!rest || !beatsChance(score) || !(sides.excessOf(rest) > 0)) return;

    tries++;
    const grown = grow({ sides, told, standsAlone: (phrase) => beatsChance(scoreOf(phrase)) }, rest);
    const cost = rarestOf(table, grown.at[0] as number, grown.length).positions.length * grown.length;
    // A reply that loops for thousands of characters is told by its length.
    steps += Math.min(cost, MOST.steps / 10);
    if (cost > MOST.steps / 2) return;
    const trimmed = trimEdges(sides, place ? grown : trimContext(sides, grown));
    if (!trimmed) return;
    const phrase = place ? where(trimmed, (at) => isPlaced(table, at, trimmed.length, place)) : trimmed;
    const strength = scoreOf(untold(trimmed, place), ODDS.line, repliesAround(table, trimmed, told, place));
    const isPiece = chosen.some((other) => keyOf(other.phrase).includes(keyOf(trimmed)));
    if (strength < SCORES.lowest || isPiece || !(sides.excessOf(phrase) > 3) || !saysSomething(sides, phrase)) return;
    // Half a clause says little about how replies end, and replies that were cut short end anyhow.
    if (place === 'closing' && (search.sizes || !isAtBreak(table, sides.inMore(phrase), -1))) return;
    // An old opening that only has something new in front of it is still there.
    if (place && sides.direction < 0 && sides.excessOf(trimmed) < sides.excessOf(phrase) / 2) return;
    if (search.sizes && !outrunsLength(sides, phrase, search.sizes, beatsChance)) return;
    if (
      isLoneWord(table, phrase) &&
      chosen.filter((other) => isLoneWord(table, other.phrase)).length >= MOST_LONE_WORDS
    )
      return;
    if (echoesQuestions(sides, comparison, phrase) || wasOnlyUnread(sides, comparison, phrase)) return;
    return { phrase, sides, place, strength: Math.max(score, strength) };
  }

  // A new closing line takes the place of the old closings, so what changed anywhere is told first.
  for (const atPlace of [false, true]) {
    [tries, steps] = [0, 0];
    for (const seed of atPlace ? seeds.filter(({ place }) => place) : seeds) {
      if (chosen.length >= most || tries > MOST.tries || steps > MOST.steps || !beatsChance(Math.abs(seed.score)))
        break;
      steps += seed.phrase.at.length * seed.phrase.length;
      const found = workOut(seed, atPlace ? seed.place : undefined);
      if (!found) continue;
      chosen.push(found);
      markTold(told, found.phrase);
    }
  }
  return chosen;
}
