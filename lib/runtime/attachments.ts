import type { Message } from '@/lib/domain/conversation/message';

const LARGEST_KEPT = 16_000;

/** A caller sends its photos again with every turn, and traces would hold every copy. Links stay. */
export const withoutAttachments = (messages: Message[]): Message[] =>
  messages.map((message) => {
    if (!Array.isArray(message.content)) return message;
    const content = message.content.map((part) => {
      const size = part.text === undefined ? JSON.stringify(part).length : 0;
      return size > LARGEST_KEPT ? { type: 'text', text: `[${part.type}, ${Math.round(size / 1000)} kB]` } : part;
    });
    return { ...message, content };
  });
