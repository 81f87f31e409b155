import type { Comparison } from './comparison';
import { type Phrase, repliesWith, where } from './phrase';
import type { TokenTable } from './token-table';

/** The two sides as one change sees them: the side that has more of the phrase, and the other. */
export type Sides = ReturnType<typeof sidesOf>;

/** `direction` is 1 where the candidate has more. */
export function sidesOf(table: TokenTable, { liveTotal, candidateTotal, partnerOf }: Comparison, direction: number) {
  const hasMore = (reply: number) => reply >= liveTotal === direction > 0;
  const [moreTotal, lessTotal] = direction > 0 ? [candidateTotal, liveTotal] : [liveTotal, candidateTotal];
  const scale = moreTotal / lessTotal;
  /** Replies that carry it on each side. `usual` is `less` as if that side were of the other's size. */
  function count(phrase: Phrase) {
    const replies = repliesWith(table, phrase);
    const more = replies.filter(hasMore).length;
    return { more, less: replies.length - more, usual: (replies.length - more) * scale };
  }
  return {
    table,
    direction,
    partnerOf,
    moreTotal,
    scale,
    count,
    excessOf(phrase: Phrase) {
      const { more, usual } = count(phrase);
      return more - usual;
    },
    inMore: (phrase: Phrase) => where(phrase, (start) => hasMore(table.replyAt[start] as number)),
    inLess: (phrase: Phrase) => where(phrase, (start) => !hasMore(table.replyAt[start] as number)),
  };
}
