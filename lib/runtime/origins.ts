import { isInstruction, type SourcedMessage } from '@/lib/domain/conversation/message';
import type { Origin } from '@/lib/domain/conversation/turn';
import { entersHistory } from './guards/provenance';
import { startOfQuestion } from './turn/dialogue';
import { NO_MESSAGES, type WovenMessages } from './weave/woven';

/** Messages that an app put together itself, each with its origin, for the trace. */
export function withOrigins(sourced: SourcedMessage[]): WovenMessages {
  const question = startOfQuestion(sourced);
  const origins = sourced.map((message, at): Origin => {
    if (!entersHistory(message)) return 'reference';
    if (isInstruction(message)) return 'caller';
    return message.role === 'user' && at >= question ? 'customer' : 'history';
  });
  return { ...NO_MESSAGES, messages: sourced.map(({ source: _, ...message }) => message), origins };
}
