import { type ChatToolCall, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import { isObject, parseJson } from '@/lib/domain/json';
import type { Item } from './input';

const SIGNED = 'reins.';

/** What a provider must get back with its calls, for the one field of a reasoning item that every client returns. */
export function packSignatures(calls: ChatToolCall[]): string | undefined {
  const signed = calls.flatMap(({ id, extra_content: extra }) => (extra ? [[id, extra]] : []));
  if (signed.length) return SIGNED + Buffer.from(JSON.stringify(Object.fromEntries(signed))).toString('base64url');
}

function unpackSignatures(packed?: string | null) {
  const signed =
    packed?.startsWith(SIGNED) && parseJson(Buffer.from(packed.slice(SIGNED.length), 'base64url').toString());
  return isObject(signed) ? Object.entries(signed) : [];
}

/** Items as chat messages. One reply's reasoning, text and calls are several items there, and one message here. */
export function messagesOf(items: Item[]): SourcedMessage[] {
  const messages: SourcedMessage[] = [];
  const signatures = new Map<string, unknown>();
  let reasoning = '';

  function addCall({ call_id: id, name, arguments: given }: Extract<Item, { type: 'function_call' }>) {
    const last = messages.at(-1);
    const reply: SourcedMessage =
      last?.role === 'assistant' && !last.source ? last : { role: 'assistant', content: null };
    if (reply !== last) messages.push(reply);
    const extra = signatures.has(id) && { extra_content: signatures.get(id) };
    reply.tool_calls ??= [];
    reply.tool_calls.push({ id, type: 'function', function: { name, arguments: given }, ...extra });
    if (reasoning) reply.reasoning_content = (reply.reasoning_content ?? '') + reasoning;
    // Each is used once, or a small request could ask for gigabytes of copies.
    reasoning = '';
    signatures.delete(id);
  }

  for (const item of items) {
    const last = messages.at(-1);
    if (item.type === 'function_call') addCall(item);
    else if (item.type === 'reasoning') {
      reasoning += (item.content?.length ? item.content : (item.summary ?? [])).map(({ text }) => text).join('\n\n');
      for (const [id, extra] of unpackSignatures(item.encrypted_content)) signatures.set(id, extra);
    } else if (item.type === 'function_call_output')
      messages.push({ role: 'tool', tool_call_id: item.call_id, content: item.output });
    else if (item.type === 'message') {
      const { role, content, source } = item;
      // Nothing may stand between calls and their results.
      if (role === 'assistant' && last?.tool_calls && !source) last.content = textOf(last) + textOf(item);
      // Few providers know the role `developer`, and OpenAI reads `system` as it.
      else messages.push({ role: role === 'developer' ? 'system' : role, content, ...(source && { source }) });
    }
    if (item.type === 'function_call_output' || (item.type === 'message' && item.role !== 'assistant')) {
      reasoning = '';
      signatures.clear();
    }
  }
  return messages;
}
