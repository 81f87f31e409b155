import type { Row } from '../corpus/row';
import { similarity } from '../detectors/similarity';
import type { Match } from './retriever';
import type { Candidate } from './words';

/** The row asks exactly this, so no vote may pass it. */
export const SAME = 0.999;
/** How steeply a vote loses weight as its row falls behind the best. */
const STEEPNESS = 5;
/** An answer that is already shown is worth this much the next time. */
const AGAIN = 0.93;

const COPY = 0.85;

/** Copies match a query about as well as each other, which is quick to see. */
const isCopy = (one: Match, other: Match) =>
  Math.abs(one.score - other.score) < 0.15 &&
  one.row.output === other.row.output &&
  one.row.history === other.row.history &&
  similarity(one.row.input, other.row.input) >= COPY;

/** A near-copy of a chosen row teaches the model nothing, so it only fills a place that is left over. */
function choose(ordered: Match[], top: number): Match[] {
  const [chosen, copies]: [Match[], Match[]] = [[], []];
  for (const { row, score } of ordered) {
    if (chosen.length === top) break;
    const match = { row, score };
    (chosen.some((other) => isCopy(match, other)) ? copies : chosen).push(match);
  }
  return [...chosen, ...copies].slice(0, top);
}

/** Rows with the same answer vouch for each other: the answer with most support leads, and the others follow. */
export function rank(rows: Row[], candidates: Candidate[], top: number): Match[] {
  const best = candidates[0]?.score ?? 1;
  const answers = new Map<string, { votes: number; shown: number }>();
  const ranked = candidates.map(({ at, score, closeness, leads }) => {
    const row = rows[at] as Row;
    const answer = answers.get(row.output) ?? { votes: 0, shown: 0 };
    answers.set(row.output, answer);
    answer.votes += leads ? candidates.length : (score / best) ** STEEPNESS;
    return { row, closeness, answer, score: score / best, place: answer.shown++ };
  });
  const ordered = ranked
    .map(({ row, closeness, answer, score, place }) => ({
      row,
      score: closeness,
      order: closeness >= SAME ? 10 + answer.votes : place ? score * AGAIN ** place : answer.votes ** (1 / STEEPNESS),
    }))
    .sort((a, b) => b.order - a.order);
  return choose(ordered, top);
}
