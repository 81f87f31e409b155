import { chanceIn } from './chance';
import { type Comparison, compareCustomers, comparePairs } from './comparison';
import { countReplies, type ExamplePicker, examplePicker } from './examples';
import { changedFigures, figureFinding } from './figure-changes';
import type { Edits, Finding, ReplyPair, Sample } from './finding';
import { formatsIn, scoreInRest } from './format-changes';
import { changeOfLength, lengthFinding, meansOf } from './length';
import { repliesWith } from './phrase';
import { type ChangedPhrase, choosePhrases } from './phrases';
import { isJoinedOn, patternOf, spellingsOf } from './quote';
import { readReplies } from './read';
import { findRepeats } from './repeats';
import { findSeeds, rivalsOf } from './seeds';
import { type TokenTable, tabulate, tokensIn } from './token-table';
import { markFigures, quotedPart, withoutPhrases } from './told';
import { placeOf } from './worth-telling';

const MOST_FINDINGS = 7;

/** The chance of any false phrase or format, where the sides do not differ. */
const RISK = 0.03;

/** What each pair adds to a score when all pairs go one way. It puts the kinds of finding on one scale. */
const SCORE_OF_A_PAIR = 2 * Math.LN2;

/** A change of length that is worth telling even when its cause has been told. */
const GREAT_RATIO = 1.4;

type Ranked = { finding: Finding; strength: number };

function phraseFinding(table: TokenTable, comparison: Comparison, pick: ExamplePicker, found: ChangedPhrase): Ranked {
  const { sides, strength } = found;
  const phrase = found.place ? found.phrase : quotedPart(table, found.phrase);
  const [text = ''] = spellingsOf(table, sides.inMore(phrase));
  const spellings = spellingsOf(table, phrase).filter((spelling) => spelling !== text);
  const place = found.place ?? placeOf(table, phrase, 0.95);
  const finding: Finding = {
    kind: 'phrase',
    text,
    ...(place && { place }),
    ...(spellings.length > 0 && { spellings: spellings.slice(0, 9) }),
    ...((found.place || isJoinedOn(table, phrase)) && { pattern: patternOf(text, found.place) }),
    ...countReplies(comparison, pick, repliesWith(table, phrase), sides.direction),
  };
  return { finding, strength };
}

function findChanges(comparison: Comparison, edits?: Edits): Finding[] {
  if (!comparison.liveTotal || !comparison.candidateTotal) return [];
  const replies = comparison.samples.map(({ reply }) => reply);
  const readings = readReplies(replies);
  const table = tabulate(readings.map(({ plain }) => plain));
  const [chance, pick] = [chanceIn(comparison), examplePicker(comparison)];
  const written = readings.map((reading) => reading.written);
  const [repeats, formats] = [findRepeats(table), formatsIn(comparison, written)];
  function* rivals() {
    yield* formats.map(({ statistic }) => statistic);
    yield* rivalsOf(table, comparison, repeats);
  }
  const beatsChance = chance.testOf(rivals(), RISK);

  // Each kind leaves out what an earlier one accounts for: figures, then phrases, then formats and length.
  const figures = changedFigures(comparison, table.texts);
  const told = markFigures(table, comparison, figures);
  const lengths = replies.map((reply) => reply.trim().length);
  const length = changeOfLength(comparison, chance, lengths);
  const tokens = replies.map((_, reply) => tokensIn(table, reply) + 1);
  const sizes = length && meansOf(comparison, tokens);
  const seeds = findSeeds(table, comparison, repeats, chance);
  const phrases = choosePhrases({ table, comparison, chance, beatsChance, told, sizes }, seeds, MOST_FINDINGS);
  const ranked = phrases.map((found) => phraseFinding(table, comparison, pick, found));

  const rest = withoutPhrases(table, comparison, readings, phrases);
  for (const found of formats) {
    const score = scoreInRest(comparison, chance, found, rest);
    if (!beatsChance(Math.abs(score))) continue;
    const counts = countReplies(comparison, pick, found.replies, score);
    ranked.push({ finding: { kind: 'format', format: found.format, ...counts }, strength: Math.abs(score) });
  }
  if (length) {
    const left = lengths.map((whole, at) =>
      rest.texts[at] && !rest.isLeftOut(at) ? whole - (rest.removed[at] ?? 0) : 0,
    );
    const ofRest = Math.sign(length.score) * (changeOfLength(comparison, chance, left)?.score ?? 0);
    // Where phrases in most replies account for a great change, it is still told, after the strongest of them.
    const isGreat = rest.areCommon && Math.abs(Math.log(length.candidate / length.live)) >= Math.log(GREAT_RATIO);
    const strength =
      ofRest > 0 ? SCORE_OF_A_PAIR * ofRest : isGreat ? Math.max(...phrases.map((found) => found.strength)) : 0;
    if (strength) ranked.push({ finding: lengthFinding(comparison, pick, length), strength });
  }

  const strongestFirst = (a: Ranked, b: Ranked) => b.strength - a.strength;
  const ofFigures = figureFinding(comparison, figures.filter(rest.keeps), edits);
  const best = ranked.sort(strongestFirst).slice(0, MOST_FINDINGS - (ofFigures ? 1 : 0));
  if (ofFigures) best.push({ finding: ofFigures.finding, strength: SCORE_OF_A_PAIR * ofFigures.mostPairs });
  return best.sort(strongestFirst).map(({ finding }) => finding);
}

/** What differs between two sides that answered the same questions, strongest first. Examples index the pairs. */
export function findChangesInPairs(pairs: ReplyPair[], { edits }: { edits?: Edits } = {}): Finding[] {
  const side = (name: 'live' | 'candidate') => pairs.map((pair) => ({ question: pair.question, reply: pair[name] }));
  return findChanges(comparePairs(side('live'), side('candidate')), edits);
}

/** The same for sides that had different customers, such as a canary's arms or two weeks. */
export const findChangesBetween = (live: Sample[], candidate: Sample[]): Finding[] =>
  findChanges(compareCustomers(live, candidate));
