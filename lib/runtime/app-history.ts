import { z } from 'zod';
import { isInstruction, SourcedMessage } from '@/lib/domain/conversation/message';
import type { Conversations } from './ports/conversations';
import { pastOf } from './stages/read-messages';
import { MOST_REQUEST_MESSAGES } from './turn/request-fields';

/** An app that calls the model itself keeps its conversations itself, and says this about one when it renders. */
export const appHistoryFields = {
  history: z.array(SourcedMessage).max(MOST_REQUEST_MESSAGES).optional(),
  conversationStartedAt: z.number().optional(),
};

type Kept = { messages: SourcedMessage[]; history?: SourcedMessage[]; conversationStartedAt?: number };

/** Stands in for the stored conversation. With an empty `history`, the earlier messages are those in `messages`. */
export function openAppHistory({ messages, history, conversationStartedAt }: Kept): Conversations['open'] {
  const past = (history?.length ? history : pastOf(messages)).filter((message) => !isInstruction(message));
  const turns = [{ position: 0, at: 0, messages: past }];
  return async (address) => ({ address, generation: 0, turns, startedAt: conversationStartedAt });
}
