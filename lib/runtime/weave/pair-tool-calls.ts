import type { ChatMessage } from '@/lib/domain/conversation/message';

const UNANSWERED = 'This call was handed to the application, which reported no result. Do not assume that it failed.';

/**
 * Providers insist that each tool call is followed at once by its one result. A client may never answer, or answer
 * after another turn has slipped in, so results move up to their calls, missing ones are filled in, and strays go.
 */
export function pairToolCalls(messages: ChatMessage[]): ChatMessage[] {
  if (!messages.some(({ role, tool_calls }) => role === 'tool' || tool_calls?.length)) return messages;
  const paired: ChatMessage[] = [];
  // Some providers reuse ids, so a result belongs to the latest call that has its id.
  const open = new Map<string | undefined, number>();
  for (const message of messages) {
    if (message.role === 'tool') {
      const place = open.get(message.tool_call_id);
      if (place !== undefined) paired[place] = message;
      open.delete(message.tool_call_id);
      continue;
    }
    paired.push(message);
    for (const { id } of message.tool_calls ?? [])
      open.set(id, paired.push({ role: 'tool', tool_call_id: id, content: UNANSWERED }) - 1);
  }
  return paired;
}
