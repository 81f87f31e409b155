import { hash } from 'node:crypto';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { joinContent } from '@/lib/runtime/weave/layout';
import { showNotes } from '@/lib/runtime/weave/tags';
import type { Quirks } from './table';

const shortId = (id = '') => (/^[a-z\d]{9}$/i.test(id) ? id : hash('sha256', id).slice(0, 9));

function withShortIds(message: ChatMessage): ChatMessage {
  const { role, tool_calls, tool_call_id } = message;
  if (role === 'tool') return { ...message, tool_call_id: shortId(tool_call_id) };
  return tool_calls
    ? { ...message, tool_calls: tool_calls.map((call) => ({ ...call, id: shortId(call.id) })) }
    : message;
}

/** The results follow their calls in order, so each call moves down to its own. */
function oneCallEach(messages: ChatMessage[]): ChatMessage[] {
  let waiting: ChatMessage[] = [];
  return messages.flatMap((message) => {
    if (!message.tool_calls) return message.role === 'tool' ? [...waiting.splice(0, 1), message] : message;
    waiting = message.tool_calls.map((call, at) =>
      at ? { role: 'assistant', content: null, tool_calls: [call] } : { ...message, tool_calls: [call] },
    );
    return [];
  });
}

function asText(messages: ChatMessage[]): ChatMessage[] {
  const told = messages.map((message): ChatMessage => {
    const { role, content, tool_calls } = message;
    if (role === 'tool') {
      const notes = showNotes([`The tool's result: ${textOf(message)}`]);
      const attached = Array.isArray(content) ? content.filter(({ type }) => type !== 'text') : [];
      return { role: 'user', content: attached.length ? joinContent(notes, attached) : notes };
    }
    if (!tool_calls) return message;
    const calls = tool_calls.map((call) => `(I called ${call.function.name} with ${call.function.arguments})`);
    return { role, content: joinContent(content, calls.join('\n')) };
  });
  return told.reduce<ChatMessage[]>((joined, message) => {
    const last = joined.at(-1);
    if (last?.role === message.role)
      joined[joined.length - 1] = { ...last, content: joinContent(last.content, message.content) };
    else joined.push(message);
    return joined;
  }, []);
}

const TOOL_MESSAGES = { single: oneCallEach, short_ids: (all: ChatMessage[]) => all.map(withShortIds), text: asText };

function withReasoning(message: ChatMessage, back: Quirks['reasoningBack']): ChatMessage {
  if (message.role !== 'assistant') return message;
  return { ...message, reasoning_content: back === 'always' ? (message.reasoning_content ?? '') : undefined };
}

export function fitMessages(messages: ChatMessage[], { toolMessages, reasoningBack }: Quirks): ChatMessage[] {
  const fitted = toolMessages ? TOOL_MESSAGES[toolMessages](messages) : messages;
  return reasoningBack ? fitted.map((message) => withReasoning(message, reasoningBack)) : fitted;
}

/** For what a model cannot be held to, and can only be told. */
export function withInstruction(messages: ChatMessage[], instruction: string): ChatMessage[] {
  const [first, ...rest] = messages;
  if (first?.role !== 'system') return [{ role: 'system', content: instruction }, ...messages];
  if (textOf(first).includes(instruction)) return messages;
  return [{ ...first, content: joinContent(first.content, instruction) }, ...rest];
}
