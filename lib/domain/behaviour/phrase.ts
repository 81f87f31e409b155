import type { TokenTable } from './token-table';

/** A run of tokens, and the positions at which it starts, in order. */
export type Phrase = { at: Int32Array; length: number };

/** A phrase's left or right end. */
export type Edge = -1 | 1;
export const EDGES: Edge[] = [1, -1];

export type Place = 'opening' | 'closing';

export function where({ at, length }: Phrase, test: (start: number) => unknown): Phrase {
  // Several times as fast as a typed array's own `filter`.
  const kept: number[] = [];
  for (const start of at) if (test(start)) kept.push(start);
  return { at: new Int32Array(kept), length };
}

export function shareOf({ at }: Phrase, test: (start: number) => unknown): number {
  let count = 0;
  for (const start of at) if (test(start)) count++;
  return count / Math.max(1, at.length);
}

/** The positions of the rarest of the tokens which lie at `start`, and its place among them. */
export function rarestOf({ ids, positions, offsets }: TokenTable, start: number, length: number) {
  const countOf = (id = 0) => (offsets[id + 1] as number) - (offsets[id] as number);
  let step = 0;
  for (let next = 1; next < length; next++) if (countOf(ids[start + next]) < countOf(ids[start + step])) step = next;
  const id = ids[start + step] as number;
  return { step, positions: positions.subarray(offsets[id], offsets[id + 1]) };
}

/** Everywhere that the replies have the tokens which lie at `start`. */
export function phraseAt(table: TokenTable, start: number, length: number): Phrase {
  const [tokens, rarest] = [table.ids.subarray(start, start + length), rarestOf(table, start, length)];
  const starts = rarest.positions.map((position) => position - rarest.step);
  return where({ at: starts, length }, (at) => tokens.every((id, step) => table.ids[at + step] === id));
}

export function repliesWith({ replyAt }: TokenTable, { at }: Phrase): number[] {
  const replies: number[] = [];
  for (const start of at) if (replies.at(-1) !== replyAt[start]) replies.push(replyAt[start] as number);
  return replies;
}

/** The position just outside an edge. */
export const beyond = (start: number, length: number, edge: Edge) => (edge > 0 ? start + length : start - 1);

/** Whether a clause mostly ends, or starts, where the phrase does. */
export function isAtBreak({ breaks }: TokenTable, { at, length }: Phrase, edge: Edge): boolean {
  let count = 0;
  for (let index = 0; index < at.length; index++)
    count += breaks[(at[index] as number) + (edge > 0 ? length : 0)] as number;
  return count > 0 && count >= 0.7 * at.length;
}

export const isWhole = (table: TokenTable, phrase: Phrase) => EDGES.every((edge) => isAtBreak(table, phrase, edge));

export function weightOfPhrase({ ids, weights }: TokenTable, { at: [start = 0], length }: Phrase): number {
  let weight = 0;
  for (let at = start; at < start + length; at++) weight += weights[ids[at] as number] as number;
  return weight;
}

/** Whether the reply has nothing before the phrase, or after it, but what is `told` already. */
export function isPlaced(table: TokenTable, start: number, length: number, place: Place, told?: Uint8Array): boolean {
  const edge = place === 'opening' ? -1 : 1;
  let outside = beyond(start, length, edge);
  while (told?.[outside]) outside += edge;
  return (
    !table.ids[outside] &&
    outside === (table.firsts[(table.replyAt[start] as number) + (edge > 0 ? 1 : 0)] as number) - 1
  );
}

/** The replies that would have the phrase but for something `told` that now stands in the middle of it. */
export function repliesAround(table: TokenTable, { at: [first = 0], length }: Phrase, told: Uint8Array, place?: Place) {
  const around = where(phraseAt(table, first, 1), (start) => {
    let at = start;
    for (let step = 1; step < length; step++) {
      do at++;
      while (told[at]);
      if (table.ids[at] !== table.ids[first + step]) return false;
    }
    return !told[start] && at >= start + length && (!place || isPlaced(table, start, at + 1 - start, place, told));
  });
  return repliesWith(table, around);
}
