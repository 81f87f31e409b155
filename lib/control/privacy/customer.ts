import { z } from 'zod';
import { label } from '@/lib/adapters/conversations/columns';
import { worded } from '@/lib/domain/parse';
import { storable } from '../ratios/batch';

const Id = z.string().min(1).max(2000).optional();

export const Customer = z
  .object({
    user: Id.describe('The `user` that your app sends'),
    conversation: Id.describe('Instead, a conversation that had no user'),
  })
  .refine(
    ({ user, conversation }) => !user !== !conversation,
    worded({ en: 'Give either a user or a conversation.', zh: '请填写用户或会话中的一项。' }),
  );
export type Customer = z.infer<typeof Customer>;

/** Tables differ in what they do with a control character in an id. */
const spellings = (id: string) => ({ in: [...new Set([label(id), storable(id)])] });

/** Conditions that find one customer's rows, in all of a project's environments. */
export function rowsOf(project: string, { user, conversation = '' }: Customer) {
  if (user) {
    const own = { project, user: spellings(user) };
    return {
      own,
      conversations: own,
      storedReplies: own,
      channelMessages: own,
      testers: { project, testers: { has: user } },
    };
  }
  const [nobody, none] = [{ project, user: null }, { project: { in: [] } }];
  return {
    own: { ...nobody, conversation: spellings(conversation) },
    conversations: { ...nobody, name: spellings(conversation) },
    // These do not know their conversation. They are only kept for a day.
    storedReplies: none,
    testers: none,
    channelMessages: none,
  };
}
