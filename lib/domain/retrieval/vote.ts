import type { Scored } from './top-scores';
import { cosineAt, type Points, pointAt } from './vectors';

/** Texts, each with a number for its answer. */
export type Answered = { points: Points; answers: Int32Array };

const VOTERS = 24;
const RIDGE = 0.5;
/** How much an answer's closest entry counts by itself, beside the votes. */
const CLOSEST = 0.5;
/** How much the best score adds to the support. */
const CLOSEST_SUPPORT = 0.25;

const kernel = (cosine: number) => Math.exp(2 * (cosine - 1));

/** Gauss-Jordan elimination. Each line ends in its right-hand side. The ridge keeps every pivot above zero. */
function solve(lines: Float64Array[]): number[] {
  lines.forEach((pivot, column) => {
    for (const line of lines) {
      if (line === pivot) continue;
      const factor = (line[column] as number) / (pivot[column] as number);
      for (let at = column; at < line.length; at++) (line[at] as number) -= factor * (pivot[at] as number);
    }
  });
  return lines.map((line, at) => (line[lines.length] as number) / (line[at] as number));
}

/**
 * The answer that the best entries point to, by kernel ridge regression. Entries that say the same share one vote, so
 * an answer wins by covering the message from several sides, and not by having many rows. `support` says
 * how well the message is answered: one that no row answers may still lie near several, but its votes are split.
 */
export function vote({ points, answers }: Answered, bestFirst: Scored[]): { answer?: number; support: number } {
  const voters = bestFirst.slice(0, VOTERS);
  const lines = voters.map(() => new Float64Array(voters.length + 1));
  voters.forEach(({ at, score }, one) => {
    const [point, line] = [pointAt(points, at), lines[one] as Float64Array];
    for (let other = 0; other < one; other++) {
      line[other] = kernel(cosineAt(points, (voters[other] as Scored).at, point));
      (lines[other] as Float64Array)[one] = line[other] as number;
    }
    line[one] = 1 + RIDGE;
    line[voters.length] = kernel(score);
  });
  const results = new Map<number, { answer: number; votes: number; closest: number }>();
  solve(lines).forEach((weight, voter) => {
    const { at, score } = voters[voter] as Scored;
    const answer = answers[at] as number;
    const result = results.get(answer) ?? { answer, votes: 0, closest: CLOSEST * kernel(score) };
    results.set(answer, result);
    result.votes += weight;
  });
  const ranked = [...results.values()].sort((a, b) => b.votes + b.closest - a.votes - a.closest);
  const most = Math.max(0, ...ranked.map(({ votes }) => votes));
  return { answer: ranked[0]?.answer, support: most + CLOSEST_SUPPORT * (voters[0]?.score ?? 0) };
}
