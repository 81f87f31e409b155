import type { ChatMessage } from '@/lib/domain/conversation/message';

const hasAttachments = ({ role, content }: ChatMessage) =>
  role === 'tool' && Array.isArray(content) && content.some(({ type }) => type !== 'text');

/** For an API whose tool results are text. Their images and files follow the last result, in a user's message. */
export function withAttachmentsAfterResults(messages: ChatMessage[]): ChatMessage[] {
  if (!messages.some(hasAttachments)) return messages;
  let waiting: Exclude<ChatMessage['content'], string | null | undefined> = [];
  return messages.flatMap((message, at): ChatMessage[] => {
    let result = message;
    if (hasAttachments(message) && Array.isArray(message.content)) {
      waiting.push({ type: 'text', text: `Attached to the result of ${message.tool_call_id}:` });
      for (const part of message.content) if (part.type !== 'text') waiting.push(part);
      result = { ...message, content: message.content.map(({ text }) => text ?? '(Attached below.)').join('\n\n') };
    }
    if (!waiting.length || messages[at + 1]?.role === 'tool') return [result];
    const content = waiting;
    waiting = [];
    return [result, { role: 'user', content }];
  });
}
