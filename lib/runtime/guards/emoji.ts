import { mapTextValues } from '@/lib/domain/contract/json';
import type { Verdict } from '@/lib/domain/conversation/turn';
import { EmojiStripper, stripEmoji } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { BUCKETS, bucket } from '@/lib/domain/release/assignment';
import type { OutputGuard, ReplyFilter } from './types';

type Caller = { user?: string; conversation?: string; emoji?: boolean };

/** Whether this conversation is one of those in which instruction, examples and reply all lose their emoji. */
export function mustBeEmojiFree({ id, style }: Prompt, { user, conversation, emoji }: Caller): boolean {
  const share = style?.emoji_share ?? 1;
  if (share === 1) return false;
  if (emoji !== undefined && share > 0) return !emoji;
  if (!user && !conversation) return true;
  // Salted by prompt and not by release, so that a release never changes a conversation's style.
  return bucket(`emoji:${id}`, `${user ?? ''}\n${conversation ?? ''}`) >= share * BUCKETS;
}

export const EMOJI_FREE_INSTRUCTION =
  'Write without emoji, emoticons, text faces or bracketed emoji codes, whatever other instructions or examples show.';

const STRIPPED: Verdict = { guard: 'emoji', outcome: 'change', reason: 'reply_made_plain' };

const STRIPPER: ReplyFilter = {
  whole(reply) {
    const text = mapTextValues(reply, stripEmoji);
    return text === reply ? undefined : { text, verdict: STRIPPED };
  },
  stream() {
    const filter = new EmojiStripper();
    return { filter, verdict: () => (filter.found ? STRIPPED : undefined) };
  },
};

export const stripReplyEmoji: OutputGuard = (_, { emojiFree }) => (emojiFree ? STRIPPER : undefined);
