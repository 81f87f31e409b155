import type { Entries } from './entries';
import { fuse, wordScaleOf } from './fusion';
import { scriptOfText } from './reference';
import { centre, nearest } from './vectors';
import { vote } from './vote';
import type { Candidate } from './words';

/** A row follows the best one only with this share of its score. */
const FOLLOWS = 0.5;
/** In a language that the model does not know, a row must be this much closer than any reference message. */
const CLEAR = 0.25;

/** The rows that are close by words and meaning together, best first. */
export function matchHybrid(
  byWords: Candidate[],
  entries: Entries,
  question: string,
  embedding: number[],
): Candidate[] {
  const { mean, starts, answers, scripts } = entries;
  const { reference, threshold, understood } = scripts[scriptOfText(question)];
  if (embedding.length !== mean.length || (!understood && byWords.length)) return byWords;
  const query = centre(embedding, mean);
  const near = nearest(entries.points, query);
  const scored = fuse(entries, query, near, byWords);
  const { answer, support } = vote(entries, scored);
  const isClear = understood || (near[0]?.score ?? 0) > CLEAR + (nearest(reference, query)[0]?.score ?? 0);
  const isAnswered = byWords.some(({ plain }) => plain) || (isClear && support > threshold);
  // A row without an entry has only its words to go by.
  const unembedded = byWords.filter(({ at }) => starts[at] === starts[at + 1]);
  if (!isAnswered) return unembedded[0] === byWords[0] ? unembedded : [];

  const wordScale = wordScaleOf(byWords);
  const best = scored[0]?.score ?? 0;
  const wordsAlone = unembedded.map((found) => ({ ...found, score: found.closeness + found.score * wordScale }));
  const leader = wordsAlone.some(({ score }) => score > best)
    ? undefined
    : scored.find(({ at }) => answers[at] === answer);
  const byRow = new Map<number, Candidate>(wordsAlone.map((found) => [found.at, found]));
  for (const entry of scored) {
    const { row: at, score, closeness, plain } = entry;
    if (!byRow.has(at)) byRow.set(at, { at, score, closeness, plain, leads: entry === leader });
  }
  return [...byRow.values()]
    .filter(({ score, plain }) => plain || score >= FOLLOWS * best)
    .sort((a, b) => b.score - a.score || a.at - b.at);
}
