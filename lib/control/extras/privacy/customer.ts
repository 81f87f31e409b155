import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { trimId } from '@/lib/adapters/database/erasures';
import { worded } from '@/lib/domain/parse';
import { storableId } from '@/lib/serving/conversations/columns';
import { storable } from '@/lib/serving/recorder/batch';

const Id = z.string().min(1).max(2000).optional();

export const DataSubject = z
  .object({
    user: Id.describe('The `user` that your app sends'),
    conversation: Id.describe('Instead, a conversation that had no user, or the id of its first response'),
  })
  .refine(
    ({ user, conversation }) => !user !== !conversation,
    worded({ en: 'Give either a user or a conversation.', zh: '请填写用户或会话中的一项。' }),
  );
export type DataSubject = z.infer<typeof DataSubject>;

/** An id may have been pasted with a space, and tables differ in what they do with a control character in it. */
export const spellings = (id: string) => ({
  in: [...new Set([id, trimId(id)].flatMap((each) => [storableId(each), storable(each)]))],
});

/** Conditions that find one customer's rows, in all of a project's environments. */
export async function customerFilters(db: Transaction, project: string, { user, conversation = '' }: DataSubject) {
  if (user) {
    const own = { project, user: spellings(user) };
    return {
      own,
      origins: own,
      conversations: own,
      byUser: own,
      testers: { project, testers: { hasSome: own.user.in } },
    };
  }
  const [nobody, none] = [{ project, user: null }, { project: { in: [] } }];
  const named = { conversation: spellings(conversation) };
  const conversations = { ...nobody, name: named.conversation };
  // The turns of a chain of responses name no conversation, so only its log knows them.
  const chained = await db.conversationEvent.findMany({
    where: { conversation: conversations, responseId: { not: null } },
    select: { subject: true },
  });
  const requestId = { in: chained.map(({ subject }) => subject) };
  return {
    own: { ...nobody, ...(chained.length ? { OR: [named, { requestId }] } : named) },
    origins: { ...nobody, ...named },
    conversations,
    // Stored replies and channel messages do not know their conversation, so an erasure finds them by its turns.
    byUser: none,
    testers: none,
  };
}
export type CustomerFilters = Awaited<ReturnType<typeof customerFilters>>;
