import type { Prompt } from '@/lib/domain/prompt/schema';
import { BUCKETS, bucket } from '@/lib/domain/release/assignment';

type Caller = { user?: string; conversation?: string; emoji?: boolean };

/** Whether this conversation is one of those in which instruction, examples and reply are all made plain. */
export function mustBePlain({ id, style }: Prompt, { user, conversation, emoji }: Caller): boolean {
  const share = style?.emoji_share ?? 1;
  if (share === 1) return false;
  if (emoji !== undefined && share > 0) return !emoji;
  if (!user && !conversation) return true;
  // Salted by prompt and not by release, so that a release never changes a conversation's style.
  return bucket(`emoji:${id}`, `${user ?? ''}\n${conversation ?? ''}`) >= share * BUCKETS;
}

export const PLAIN_INSTRUCTION =
  'Write without emoji, emoticons, text faces or bracketed emoji codes, whatever other instructions or examples show.';
