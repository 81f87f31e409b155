import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { DEFAULT_MEMORY } from '@/lib/domain/prompt/sections/memory';

const MESSAGE_TOKENS = 4;
const ATTACHMENT_TOKENS = 800;

export const memoryOf = (prompt: Prompt) => prompt.memory ?? DEFAULT_MEMORY;

/** An estimate that needs no model's tokenizer: a token for each Chinese character, or for three Latin letters. */
export function tokensOf(message: ChatMessage): number {
  const { content, tool_calls } = message;
  const text = textOf(message) + (tool_calls ? JSON.stringify(tool_calls) : '');
  const attachments = Array.isArray(content) ? content.filter((part) => part.text === undefined).length : 0;
  return MESSAGE_TOKENS + Math.ceil(Buffer.byteLength(text) / 3) + attachments * ATTACHMENT_TOKENS;
}

/** The latest whole exchanges that fit. The very last is always kept, since the next message answers it. */
export function latestWithin(history: ChatMessage[], tokens: number): ChatMessage[] {
  let start = history.length;
  let spent = 0;
  for (let index = history.length - 1; index >= 0; index--) {
    const message = history[index] as ChatMessage;
    spent += tokensOf(message);
    if (spent > tokens && start < history.length) return history.slice(start);
    if (message.role === 'user' && history[index - 1]?.role !== 'user') start = index;
  }
  return history;
}
