import { SAME } from './rank';
import type { Scored } from './top-scores';
import { cosineAt, type Point } from './vectors';
import type { Answered } from './vote';
import type { Candidate } from './words';

export type EmbeddedRows = Answered & {
  /** Each entry's row. */
  owners: Int32Array;
  /** The entries of row `r` are `starts[r]` up to `starts[r + 1]`. */
  starts: Int32Array;
};

/** Closeness by words, against the cosine. */
const WORDS = 0.35;

/** What a score by words is multiplied by, to be added to a cosine. */
export const wordScaleOf = ([best]: Candidate[]): number => (best ? (WORDS * best.closeness) / best.score : 0);

/** The entries `near` the query and those of the rows that words found, each scored both ways, best first. */
export function fuse({ points, owners, starts }: EmbeddedRows, query: Point, near: Scored[], byWords: Candidate[]) {
  const cosines = new Map(near.map(({ at, score }) => [at, score]));
  for (const { at: row } of byWords)
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++)
      if (!cosines.has(at)) cosines.set(at, cosineAt(points, at, query));
  const worded = new Map(byWords.map((candidate) => [candidate.at, candidate]));
  const wordScale = wordScaleOf(byWords);
  return [...cosines]
    .map(([at, cosine]) => {
      const row = owners[at] as number;
      const { score = 0, closeness = 0, plain } = worded.get(row) ?? {};
      const either = Math.max(closeness, Math.min(cosine, SAME - 0.001));
      return { at, row, score: cosine + score * wordScale, closeness: either, plain };
    })
    .sort((a, b) => b.score - a.score || a.at - b.at);
}
