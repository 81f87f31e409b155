import { type Chance, SCORES } from './chance';
import type { Comparison, Statistic } from './comparison';
import { isWhole, type Phrase, type Place, weightOfPhrase } from './phrase';
import { FEWEST_REPLIES, type Repeat } from './repeats';
import type { TokenTable } from './token-table';

/** A phrase that may have changed: anywhere in the replies, or only at one place. */
export type Seed = { phrase: Phrase; place?: Place; odds: number; score: number };

/** A scrap of a clause must change more than a line does, before anybody would care. */
export const ODDS = { line: 2, scrap: 4 } as const;

/** Four words, or eight Chinese characters. */
export const LINE_WEIGHT = 8;

const PLACES = [undefined, 'opening', 'closing'] as const;

/** Every test that is made of the repeats. Which these are does not depend on the sides. */
function* testsOf(table: TokenTable, comparison: Comparison, repeats: Repeat[]) {
  const seenIn = new Int32Array(table.texts.length);
  const { firsts } = table;
  let visit = 0;
  /** The replies that have it anywhere, at their start, and at their end. */
  function carriersOf({ at, replies, length }: Repeat): [number[], number[], number[]] {
    const [anywhere, opening, closing]: [number[], number[], number[]] = [[], [], []];
    visit++;
    for (let index = 0; index < at.length; index++) {
      const start = at[index] as number;
      const reply = replies[index] as number;
      if (seenIn[reply] !== visit) anywhere.push(reply);
      seenIn[reply] = visit;
      if (start === firsts[reply]) opening.push(reply);
      if (start + length + 1 === firsts[reply + 1]) closing.push(reply);
    }
    return [anywhere, opening, closing];
  }
  for (const phrase of repeats) {
    const isLine =
      phrase.length >= LINE_WEIGHT || weightOfPhrase(table, phrase) >= LINE_WEIGHT || isWhole(table, phrase);
    if (!isLine && phrase.length === 1 && weightOfPhrase(table, phrase) === 1) continue;
    const carriers = carriersOf(phrase);
    for (const [at, replies] of carriers.entries()) {
      const place = PLACES[at];
      if (replies.length < FEWEST_REPLIES || (place && replies.length === carriers[0].length)) continue;
      const odds = isLine ? ODDS.line : ODDS.scrap;
      yield { phrase, place, odds, statistic: comparison.ofShare(replies, odds) };
    }
  }
}

/** The best first, and of two that are as good, what is new before what is gone. */
export function findSeeds(table: TokenTable, comparison: Comparison, repeats: Repeat[], chance: Chance): Seed[] {
  const seeds: Seed[] = [];
  for (const { statistic, ...seed } of testsOf(table, comparison, repeats)) {
    const score = chance.scoreOf(statistic);
    if (Math.abs(score) >= SCORES.lowest) seeds.push({ ...seed, score });
  }
  return seeds.sort(
    (a, b) => Math.abs(b.score) - Math.abs(a.score) || b.score - a.score || b.phrase.length - a.phrase.length,
  );
}

/** The tests that chance could pass. No shuffle takes a very common phrase to its odds, and those cost the most. */
export function* rivalsOf(table: TokenTable, comparison: Comparison, repeats: Repeat[]): Iterable<Statistic> {
  for (const { statistic, odds } of testsOf(table, comparison, repeats))
    if (statistic.information < (odds === ODDS.line ? 130 : 45)) yield statistic;
}
