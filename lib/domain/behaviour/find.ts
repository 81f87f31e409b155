import { type Chance, chanceIn, SCORES } from './chance';
import { type Comparison, compareCustomers, comparePairs } from './comparison';
import { countReplies, type ExamplePicker, examplePicker } from './examples';
import { changedFigures, figureFinding } from './figure-changes';
import type { Edits, Finding, FormatName, ReplyPair, Sample } from './finding';
import { FORMAT_PATTERNS } from './formats';
import { changeOfLength, lengthFinding, meansOf } from './length';
import { repliesWith } from './phrase';
import { type ChangedPhrase, choosePhrases } from './phrases';
import { isJoinedOn, patternOf, spellingsOf } from './quote';
import { type Reading, readReplies } from './read';
import { findRepeats } from './repeats';
import { findSeeds, ODDS, rivalsOf } from './seeds';
import { type TokenTable, tabulate, tokensIn } from './token-table';
import { markFigures, quotedPart, withoutPhrases } from './told';
import { placeOf } from './worth-telling';

const MOST_FINDINGS = 7;

/** The chance of any false phrase or format, where the sides do not differ. */
const RISK = 0.03;

/** What each pair adds to a score when all pairs go one way. It puts the kinds of finding on one scale. */
const SCORE_OF_A_PAIR = 2 * Math.LN2;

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

function formatsIn(comparison: Comparison, readings: Reading[]) {
  return Object.entries(FORMAT_PATTERNS).map(([format, source]) => {
    const pattern = new RegExp(source, 'u');
    const replies = [...readings.keys()].filter((reply) => pattern.test(readings[reply]?.written ?? ''));
    return { format: format as FormatName, pattern, replies, statistic: comparison.ofShare(replies, ODDS.line) };
  });
}

/** Whether a format still differs in what the replies hold besides the phrases found. */
function differsInRest(comparison: Comparison, chance: Chance, rests: (string | undefined)[], pattern: RegExp) {
  const values = rests.map((rest) => (rest === undefined ? Number.NaN : Number(pattern.test(rest))));
  const score = chance.scoreOf(comparison.ofMean(values));
  return Math.abs(score) * SCORE_OF_A_PAIR >= SCORES.lowest ? Math.sign(score) : 0;
}

function findChanges(comparison: Comparison, edits?: Edits): Finding[] {
  if (!comparison.liveTotal || !comparison.candidateTotal) return [];
  const replies = comparison.samples.map(({ reply }) => reply);
  const readings = readReplies(replies);
  const table = tabulate(readings.map(({ plain }) => plain));
  const [chance, pick] = [chanceIn(comparison), examplePicker(comparison)];
  const [repeats, formats] = [findRepeats(table), formatsIn(comparison, readings)];
  const beatsChance = chance.testOf(function* () {
    yield* formats.map(({ statistic }) => statistic);
    yield* rivalsOf(table, comparison, repeats);
  }, RISK);

  // Each kind leaves out what an earlier one accounts for: figures, then phrases, then formats and length.
  const figures = changedFigures(comparison, table.texts);
  const told = markFigures(table, comparison, figures);
  const length = changeOfLength(
    comparison,
    chance,
    replies.map((reply) => reply.trim().length),
  );
  const tokens = meansOf(
    comparison,
    replies.map((_, reply) => tokensIn(table, reply) + 1),
  );
  const growth = length ? tokens.candidate / tokens.live : 1;
  const seeds = findSeeds(table, comparison, repeats, chance);
  const phrases = choosePhrases({ table, comparison, chance, beatsChance, told, growth }, seeds, MOST_FINDINGS);
  const ranked = phrases.map((found) => phraseFinding(table, comparison, pick, found));

  const rest = withoutPhrases(
    table,
    readings,
    phrases.map(({ phrase }) => phrase),
  );
  for (const { format, pattern, replies, statistic } of formats) {
    const score = chance.scoreOf(statistic);
    if (!beatsChance(Math.abs(score))) continue;
    const texts = format === 'empty' ? rest.texts : rest.texts.map((text) => text || undefined);
    if (differsInRest(comparison, chance, texts, pattern) !== Math.sign(score)) continue;
    const counts = countReplies(comparison, pick, replies, score);
    ranked.push({ finding: { kind: 'format', format, ...counts }, strength: Math.abs(score) });
  }
  const lengths = replies.map((reply, at) => (rest.texts[at] ? reply.trim().length - (rest.removed[at] ?? 0) : 0));
  const ofRest = length && changeOfLength(comparison, chance, lengths);
  if (length && ofRest && length.score * ofRest.score > 0)
    ranked.push({
      finding: lengthFinding(comparison, pick, length),
      strength: SCORE_OF_A_PAIR * Math.abs(ofRest.score),
    });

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
