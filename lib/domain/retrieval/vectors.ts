import { type Scored, TopScores } from './top-scores';

/** An embedding less the mean of many: with it left in, many models find any two texts alike. */
export type Point = { values: Int8Array; signs: Int32Array; length: number };
/** Points end to end in typed arrays: compact, and quick to pass between threads. */
export type Points = { size: number; values: Int8Array; signs: Int32Array; lengths: Float32Array };

const SHORTLIST = 200;

const wordsFor = (size: number) => Math.ceil(size / 32);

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

export function meanOf(embeddings: Int8Array[], size: number): Float32Array {
  const mean = new Float32Array(size);
  for (const embedding of embeddings) {
    const share = 1 / (lengthOf(embedding) * embeddings.length);
    for (let at = 0; at < size; at++) (mean[at] as number) += (embedding[at] ?? 0) * share;
  }
  return mean;
}

export function centre(embedding: ArrayLike<number>, mean: Float32Array): Point {
  const length = lengthOf(embedding);
  const values = quantize(mean.map((usual, at) => (embedding[at] ?? 0) / length - usual));
  const signs = new Int32Array(wordsFor(mean.length));
  for (let at = 0; at < values.length; at++) if ((values[at] as number) > 0) (signs[at >>> 5] as number) |= 1 << at;
  return { values, signs, length: lengthOf(values) };
}

export function centreAll(embeddings: Int8Array[], mean: Float32Array): Points {
  const [size, count] = [mean.length, embeddings.length];
  const points = {
    size,
    values: new Int8Array(count * size),
    signs: new Int32Array(count * wordsFor(size)),
    lengths: new Float32Array(count),
  };
  embeddings.forEach((embedding, at) => {
    const { values, signs, length } = centre(embedding, mean);
    points.values.set(values, at * size);
    points.signs.set(signs, at * signs.length);
    points.lengths[at] = length;
  });
  return points;
}

export const pointAt = ({ size, values, signs, lengths }: Points, at: number): Point => ({
  values: values.subarray(at * size, (at + 1) * size),
  signs: signs.subarray(at * wordsFor(size), (at + 1) * wordsFor(size)),
  length: lengths[at] as number,
});

export function cosineAt({ size, values, lengths }: Points, at: number, point: Point): number {
  const [start, other] = [at * size, point.values];
  let product = 0;
  for (let index = 0; index < size; index++)
    product = (product + (values[start + index] as number) * (other[index] as number)) | 0;
  return product / (point.length * (lengths[at] as number));
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The closest points by cosine, best first. Signs alone, 32 at a time, tell which deserve an exact look. */
export function nearest(points: Points, point: Point): Scored[] {
  const [{ signs, lengths }, query] = [points, point.signs];
  const best = new TopScores(SHORTLIST);
  for (let entry = 0, at = 0; entry < lengths.length; entry++) {
    let same = 1;
    for (let word = 0; word < query.length; word++)
      same += countBits(~((signs[at++] as number) ^ (query[word] as number)));
    if (same > best.floor) best.offer(entry, same);
  }
  return best.items.map(({ at }) => ({ at, score: cosineAt(points, at, point) })).sort((a, b) => b.score - a.score);
}
