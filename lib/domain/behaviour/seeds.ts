import { type Chance, SCORES } from './chance';
import type { Comparison, Statistic } from './comparison';
import { isPlaced, isWhole, type Phrase, type Place, weightOfPhrase } from './phrase';
import { FEWEST_REPLIES } from './repeats';
import type { TokenTable } from './token-table';

/** A phrase that may have changed: anywhere in the replies, or only at one place. */
export type Seed = { phrase: Phrase; place?: Place; odds: number; score: number };

/** A scrap of a clause must change more than a line does, before anybody would care. */
export const ODDS = { line: 2, scrap: 4 } as const;

/** Four words, or eight Chinese characters. */
export const LINE_WEIGHT = 8;

const PLACES = [undefined, 'opening', 'closing'] as const;

/** Every test that is made of the repeats. Which these are does not depend on the sides. */
function* testsOf(table: TokenTable, comparison: Comparison, repeats: Phrase[]) {
  const seenIn = new Int32Array(table.texts.length);
  let test = 0;
  for (const phrase of repeats) {
    const weight = weightOfPhrase(table, phrase);
    const isLine = weight >= LINE_WEIGHT || isWhole(table, phrase);
    if (weight === 1 && !isLine) continue;
    for (const place of PLACES) {
      const replies: number[] = [];
      test++;
      for (const start of phrase.at) {
        const reply = table.replyAt[start] as number;
        if (seenIn[reply] === test || (place && !isPlaced(table, start, phrase.length, place))) continue;
        seenIn[reply] = test;
        replies.push(reply);
      }
      if (replies.length < FEWEST_REPLIES || (place && replies.length === phrase.at.length)) continue;
      const odds = isLine ? ODDS.line : ODDS.scrap;
      yield { phrase, place, odds, statistic: comparison.ofShare(replies, odds) };
    }
  }
}

/** The best first, and of two that are as good, what is new before what is gone. */
export function findSeeds(table: TokenTable, comparison: Comparison, repeats: Phrase[], chance: Chance): Seed[] {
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
export function* rivalsOf(table: TokenTable, comparison: Comparison, repeats: Phrase[]): Iterable<Statistic> {
  for (const { statistic, odds } of testsOf(table, comparison, repeats))
    if (statistic.variance < (odds === ODDS.line ? 130 : 45)) yield statistic;
}
