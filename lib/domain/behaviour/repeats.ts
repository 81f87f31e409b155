import type { Phrase } from './phrase';
import type { TokenTable } from './token-table';

/** Fewer replies than this can never be told from chance. */
export const FEWEST_REPLIES = 5;

/** Steps that one search may take. Thousands of near copies of a long reply would take more. */
const MOST_STEPS = 50_000_000;

/** `replies` holds the reply of each start. */
export type Repeat = Phrase & { replies: Int32Array };

type Run = { from: number; to: number; length: number };

/** Walks the suffix tree of the replies from the top, sorting `order` as it goes. Undefined when it takes too long. */
function search({ ids, replyAt, positions, offsets }: TokenTable, fewest: number): Repeat[] | undefined {
  const [order, sorted] = [positions.slice(), new Int32Array(positions.length)];
  // Sorted along with `order`, because reading all over a large table is what takes the time.
  const [owners, sortedOwners] = [positions.map((start) => replyAt[start] as number), new Int32Array(positions.length)];
  const nextIds = new Int32Array(positions.length);
  const counts = new Int32Array(offsets.length);
  const isNearlyAll = (count: number, all: number) => all - count < fewest && count >= 0.9 * all;

  /** Counts the tokens at a distance from each start, and lists them. The caller clears `counts`. */
  function countTokens({ from, to }: Run, distance: number) {
    const seen: number[] = [];
    let most = 0;
    for (let at = from; at < to; at++) {
      const id = ids[(order[at] as number) + distance] as number;
      nextIds[at] = id;
      const count = ++(counts[id] as number);
      if (count === 1) seen.push(id);
      if (id && count > most) most = count;
    }
    return { seen, most };
  }

  function isWorthFollowing(run: Run): boolean {
    let replies = 1;
    for (let at = run.from + 1; at < run.to; at++) if (owners[at] !== owners[at - 1]) replies++;
    const isLoop = run.length > 16 && run.to - run.from > 4 * replies;
    if (replies < fewest || isLoop) return false;
    // With the same token before it everywhere, it is the tail of a phrase that is found from that token.
    const { seen, most } = countTokens(run, -1);
    for (const id of seen) counts[id] = 0;
    return !isNearlyAll(most, run.to - run.from);
  }

  const runs: Run[] = [];
  function branch({ from, to, length }: Run, seen: number[]) {
    let next = from;
    for (const id of seen) {
      const count = counts[id] as number;
      if (id && count >= fewest) runs.push({ from: next, to: next + count, length: length + 1 });
      counts[id] = next;
      next += count;
    }
    for (let at = from; at < to; at++) {
      const place = (counts[nextIds[at] as number] as number)++;
      sorted[place] = order[at] as number;
      sortedOwners[place] = owners[at] as number;
    }
    for (let at = from; at < to; at++) {
      order[at] = sorted[at] as number;
      owners[at] = sortedOwners[at] as number;
    }
    for (const id of seen) counts[id] = 0;
  }

  for (let id = 1; id < offsets.length - 1; id++)
    runs.push({ from: offsets[id] as number, to: offsets[id + 1] as number, length: 1 });
  const found: Repeat[] = [];
  let steps = 0;
  for (let run = runs.pop(); run; run = runs.pop()) {
    if (!isWorthFollowing(run)) continue;
    const size = run.to - run.from;
    let next = countTokens(run, run.length);
    for (; next.most === size; next = countTokens(run, ++run.length)) {
      counts[next.seen[0] as number] = 0;
      steps += size;
    }
    steps += 4 * size;
    if (steps > MOST_STEPS) return;
    if (!isNearlyAll(next.most, size))
      found.push({
        at: order.subarray(run.from, run.to),
        replies: owners.subarray(run.from, run.to),
        length: run.length,
      });
    branch(run, next.seen);
  }
  return found;
}

/**
 * Every phrase of any length that several replies share, and that cannot grow without losing some (the maximal
 * repeats). The search never sees the sides. The phrases share one array, so their starts are in no order.
 */
export function findRepeats(table: TokenTable): Repeat[] {
  for (let fewest = FEWEST_REPLIES; ; fewest *= 3) {
    const found = search(table, fewest);
    if (found) return found;
  }
}
