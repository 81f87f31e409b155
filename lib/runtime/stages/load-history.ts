import type { ChatMessage } from '@/lib/domain/conversation/message';
import { latestWithin, memoryOf } from '../memory/window';
import type { AssignedTurn, RenderIo } from './assign';
import type { CheckedInput } from './check-input';

/** The past that the model is shown: the latest messages, and a summary of those before. */
export type ShownHistory = Readonly<{ messages: ChatMessage[]; summary?: string }>;

/** A caller's own history is cut only if the prompt sets a memory. */
export function loadHistory({ log }: RenderIo, { conversation }: AssignedTurn, input: CheckedInput): ShownHistory {
  const { history, prompt } = input;
  if (!conversation && !prompt.memory) return { messages: history };
  const messages = latestWithin(history, memoryOf(prompt).tokens);
  const left = history.length - messages.length;
  if (left || conversation?.isCut) {
    const detail = conversation?.isCut ? `> ${left}` : String(left);
    log.addVerdict({ guard: 'memory', outcome: 'change', reason: 'older_messages_left_out', detail });
  }
  return { messages, summary: conversation?.summary?.text };
}
