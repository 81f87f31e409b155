import { type EmbeddedRows, fuse } from './fusion';
import { nearest, type Point, type Points, pointAt } from './vectors';
import { vote } from './vote';
import { type Index, matchWords } from './words';

/** Texts with their embeddings, in one order. */
export type Texts = { texts: string[]; points: Points };
export type Searchable = Texts & EmbeddedRows & { index: Index };

const SAMPLE = 400;
/** In interquartile ranges above the median: few unrelated messages get further. */
const SPREAD = 1.25;
/** The share of a corpus's own questions that may fall below its threshold. */
const LONELY = 0.03;
/** The same for the reference, whose two wordings are further apart than a question and its row. */
const LONELY_PAIRS = 0.2;
/** From this cosine on, two texts say the same to any model. */
const ALIKE = 0.95;
/** Models pair three quarters or more of the reference in a language that they know, and under a tenth in others. */
const PAIRED = 0.35;

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? 0;

function sampleOf({ texts, points }: Texts): { text: string; point: Point }[] {
  const count = Math.min(SAMPLE, texts.length);
  return Array.from({ length: count }, (_, place) => {
    const at = Math.floor((place * texts.length) / count);
    return { text: texts[at] as string, point: pointAt(points, at) };
  });
}

/** Whether the model puts the two wordings of a reference message together. */
export function matchesParaphrases(reference: Texts): boolean {
  const paired = sampleOf(reference).filter(
    ({ point }, at) => nearest(reference.points, point).find((other) => other.at !== at)?.at === (at ^ 1),
  );
  return paired.length > PAIRED * reference.texts.length;
}

/** The support that each text finds in the corpus, without the rows that have a cosine of `alike` or more with it. */
function supportsOf(corpus: Searchable, asked: Texts, alike: number): number[] {
  return sampleOf(asked).map(({ text, point }) => {
    const near = nearest(corpus.points, point);
    const copies = new Set(near.filter(({ score }) => score >= alike).map(({ at }) => corpus.owners[at]));
    const others = near.filter(({ at }) => !copies.has(corpus.owners[at]));
    const byWords = matchWords(corpus.index, text, 1).filter(
      ({ at }) => !copies.has(at) && corpus.starts[at] !== corpus.starts[at + 1],
    );
    return vote(corpus, fuse(corpus, point, others, byWords)).support;
  });
}

/**
 * The support that nearly every question finds in the other rows. The rows of an FAQ may have nothing to do with each
 * other, or split their votes, so it is at least what most reference messages find in their `pairs`.
 */
export const relatedSupport = (corpus: Searchable, pairs: Searchable): number =>
  Math.max(
    quantile(supportsOf(corpus, corpus, ALIKE), LONELY),
    quantile(supportsOf(pairs, pairs, ALIKE), LONELY_PAIRS),
  );

/** The support that few messages about something else find. By quartiles, as some are about the same thing. */
export function unrelatedSupport(corpus: Searchable, reference: Texts): number {
  const found = supportsOf(corpus, reference, Infinity);
  return quantile(found, 0.5) + SPREAD * (quantile(found, 0.75) - quantile(found, 0.25));
}
