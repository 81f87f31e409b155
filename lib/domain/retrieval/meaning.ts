import type { Row } from '../corpus/row';
import { Best, type Scored } from './best';
import { SAME } from './rank';
import type { Candidate } from './words';

/** Rows' embeddings, less their mean: without that, many models find any two texts alike. */
export type Vectors = { mean: Float32Array; values: Int8Array; lengths: Float32Array; signs: Int32Array };

const CLOSE = 0.35;
const SHORTLIST = 200;
const PASSAGE = 200;
const MOST_EMBEDDED = 2000;

/** A question is best matched with a question. A passage is matched by what it says. */
export const textToEmbed = ({ input, output }: Row): string =>
  (input.trim() && output.length < PASSAGE ? input : `${input}\n${output}`)
    .trim()
    .slice(0, MOST_EMBEDDED)
    .toWellFormed();

function lengthOf(vector: ArrayLike<number>): number {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += (vector[at] as number) ** 2;
  return Math.sqrt(squares) || 1;
}

/** One byte for each dimension. Only a vector's direction matters, so its scale is not kept. */
export function quantize(vector: ArrayLike<number>): Int8Array {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] as number));
  const bytes = new Int8Array(vector.length);
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.round((127 * (vector[at] as number)) / largest);
  return bytes;
}

function centre(vector: ArrayLike<number>, mean: Float32Array) {
  const length = lengthOf(vector);
  const values = quantize(mean.map((usual, at) => (vector[at] as number) / length - usual));
  const signs = new Int32Array(Math.ceil(mean.length / 32));
  for (let at = 0; at < values.length; at++) if ((values[at] as number) > 0) (signs[at >>> 5] as number) |= 1 << at;
  return { values, signs, length: lengthOf(values) };
}

/** A row without text has no embedding, and never matches. */
export function buildVectors(embeddings: (Int8Array | undefined)[]): Vectors {
  const present = embeddings.filter((embedding) => embedding !== undefined);
  const size = present[0]?.length ?? 0;
  const mean = new Float32Array(size);
  for (const embedding of present) {
    // A little short of the true mean, or a corpus of one row would have nothing left.
    const share = 1 / (lengthOf(embedding) * (present.length + 1));
    for (let at = 0; at < size; at++) (mean[at] as number) += (embedding[at] ?? 0) * share;
  }
  const words = Math.ceil(size / 32);
  const count = embeddings.length;
  const vectors = {
    mean,
    values: new Int8Array(count * size),
    lengths: new Float32Array(count).fill(1),
    signs: new Int32Array(count * words),
  };
  embeddings.forEach((embedding, row) => {
    if (!embedding) return;
    const { values, signs, length } = centre(embedding, mean);
    vectors.values.set(values, row * size);
    vectors.signs.set(signs, row * words);
    vectors.lengths[row] = length;
  });
  return vectors;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Signs alone, 32 dimensions at a time, are enough to tell which rows deserve an exact look. */
function shortlist({ signs, lengths }: Vectors, query: Int32Array): Scored[] {
  const best = new Best(SHORTLIST);
  for (let row = 0, at = 0; row < lengths.length; row++) {
    let same = 1;
    for (let word = 0; word < query.length; word++)
      same += countBits(~((signs[at++] as number) ^ (query[word] as number)));
    if (same > best.floor) best.offer(row, same);
  }
  return best.items;
}

/** The rows that are close by words or by meaning, best first. Those that are close by both come before either. */
export function addMeaning(byWords: Candidate[], vectors: Vectors, embedding: number[]): Candidate[] {
  const { mean, values, lengths } = vectors;
  if (embedding.length !== mean.length) return byWords;
  const query = centre(embedding, mean);
  const worded = new Map(byWords.map((candidate) => [candidate.at, candidate]));
  const wordScale = (byWords[0]?.closeness ?? 0) / (byWords[0]?.score ?? 1);
  return [...new Set([...worded.keys(), ...shortlist(vectors, query.signs).map(({ at }) => at)])]
    .flatMap((at) => {
      let product = 0;
      for (let index = 0; index < mean.length; index++)
        product += (values[at * mean.length + index] as number) * (query.values[index] as number);
      const cosine = Math.max(0, product / (query.length * (lengths[at] as number)));
      const { score = 0, closeness = 0 } = worded.get(at) ?? {};
      if (!score && cosine < CLOSE) return [];
      return { at, score: cosine + score * wordScale, closeness: Math.max(closeness, Math.min(cosine, SAME - 0.001)) };
    })
    .sort((a, b) => b.score - a.score || a.at - b.at);
}
