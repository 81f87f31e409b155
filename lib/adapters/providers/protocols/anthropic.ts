import { hash } from 'node:crypto';
import { type ChatMessage, isInstruction, textOf } from '@/lib/domain/conversation/message';
import type { ReadEvent } from '../body-reader';
import { nativeFields, outputLimit, responseSchemaOf, stopsOf, THINKING_BUDGETS } from '../parameters';
import type { ReplyBuilder } from '../reply-builder';
import { argumentsOf, forcedFunction, functionsOf } from '../tool-calls';
import { alternateRoles, type ContentPart, partsOf, systemTextOf } from '../translation';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';
import { modelIds } from './openai';
import type { Chat, Protocol } from './protocol';

type Turn = { role: string; parts: unknown[] };

const DEFAULT_MAX_TOKENS = 4096;
const CACHED = { cache_control: { type: 'ephemeral' } };

/** Ids made by another provider may hold characters that this one refuses. */
const toolId = (id = '') => id.replace(/[^\w-]/g, '_');

function blockOf(part: ContentPart) {
  if ('text' in part) return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'image', source: { type: 'url', url: part.url } };
  const type = part.mediaType.startsWith('image/') ? 'image' : 'document';
  return { type, source: { type: 'base64', media_type: part.mediaType, data: part.data } };
}

function turnOf(message: ChatMessage, thinking: readonly unknown[]): Turn {
  if (message.role === 'tool')
    return {
      role: 'user',
      parts: [{ type: 'tool_result', tool_use_id: toolId(message.tool_call_id), content: textOf(message) }],
    };
  const calls = (message.tool_calls ?? []).map((call) => ({
    type: 'tool_use',
    id: toolId(call.id),
    name: call.function.name,
    input: argumentsOf(call),
  }));
  return { role: message.role, parts: [...thinking, ...partsOf(message).map(blockOf), ...calls] };
}

function toolsOf(parameters: JsonObject) {
  const functions = functionsOf(parameters);
  if (!functions.length) return {};
  const name = forcedFunction(parameters);
  const type = name ? 'tool' : parameters.tool_choice === 'required' ? 'any' : asText(parameters.tool_choice) || 'auto';
  const serial = parameters.parallel_tool_calls === false && type !== 'none';
  return {
    tools: functions.map(({ name, description, parameters: schema }) => ({
      name,
      description,
      input_schema: { type: 'object', ...asObject(schema) },
    })),
    tool_choice: { type, name: name || undefined, disable_parallel_tool_use: serial || undefined },
  };
}

/**
 * Signed thinking must come back with a tool's result, so it travels on the call. It is valid only after exactly what
 * came before it, so it carries a digest of that, and is left out once anything there has changed.
 */
function conversationOf(messages: ChatMessage[], standing: unknown) {
  const dialogue = messages.filter((message) => !isInstruction(message));
  const asked = dialogue.findLastIndex(({ role }) => role === 'user');
  const turns: Turn[] = [];
  const digest = () => hash('sha256', JSON.stringify([standing, turns]), 'base64url');
  let lacksThinking = false;
  for (const [at, message] of dialogue.entries()) {
    const isAnswering = at > asked && Boolean(message.tool_calls?.length);
    const signed = asObject(asObject(message.tool_calls?.[0]?.extra_content).anthropic);
    const thinking = isAnswering && signed.after && signed.after === digest() ? asArray(signed.thinking) : [];
    if (isAnswering && at === asked + 1) lacksThinking = !thinking.length;
    turns.push(turnOf(message, thinking));
  }
  const copies = turns.map(({ role, parts }) => ({ role, parts: [...parts] }));
  // The customer's latest message loses its notes in the next turn, so the cache ends just before it.
  const stable = copies[asked - 1]?.parts;
  if (stable?.length) stable.push({ ...asObject(stable.pop()), ...CACHED });
  return { turns: alternateRoles(copies), digest, lacksThinking };
}

const chat: Chat = ({ model, messages, parameters, quirks, stream }, reply) => {
  const system = systemTextOf(messages);
  const tools = toolsOf(parameters);
  const { turns, digest, lacksThinking } = conversationOf(messages, [system, tools.tools]);
  const asked = asText(parameters.reasoning_effort);
  // Thinking within a budget cannot start in the middle of a reply.
  const budget = (!(quirks.thinkingBudget && lacksThinking) && THINKING_BUDGETS[asked]) || 0;
  const effort = budget && !quirks.thinkingBudget ? asked : undefined;
  const schema = responseSchemaOf(parameters);
  const format = schema ? { type: 'json_schema', schema } : undefined;
  const body = {
    model,
    max_tokens: (asCount(outputLimit(parameters)) || DEFAULT_MAX_TOKENS) + budget,
    system: system.length ? [{ type: 'text', text: system.join('\n\n'), ...CACHED }] : undefined,
    messages: turns.map(({ role, parts }) => ({ role, content: parts })),
    temperature: parameters.temperature ?? undefined,
    top_p: parameters.top_p ?? undefined,
    stop_sequences: stopsOf(parameters),
    thinking: effort ? { type: 'adaptive' } : budget ? { type: 'enabled', budget_tokens: budget } : undefined,
    output_config: effort || format ? { effort, format } : undefined,
    ...tools,
    ...nativeFields(parameters),
    stream: stream || undefined,
  };
  return { path: '/messages', body, read: reader(reply, digest) };
};

function reader(reply: ReplyBuilder, digest: () => string): ReadEvent {
  const thinking: JsonObject[] = [];
  const counts: JsonObject = {};
  let calls = 0;

  function readBlock(block: JsonObject, index: unknown, whole: boolean) {
    if (block.type === 'thinking' || block.type === 'redacted_thinking') thinking.push(block);
    reply.reasoning(asText(block.thinking));
    reply.text(asText(block.text));
    if (block.type !== 'tool_use') return;
    const extra = calls++ === 0 && thinking.length ? { anthropic: { thinking, after: digest() } } : undefined;
    const text = whole ? JSON.stringify(block.input ?? {}) : '';
    reply.toolCall({ index, id: asText(block.id), name: asText(block.name), arguments: text, extra });
  }

  function readDelta(delta: JsonObject, index: unknown) {
    const block = thinking.at(-1);
    for (const field of ['thinking', 'signature'])
      if (block && delta[field]) block[field] = asText(block[field]) + asText(delta[field]);
    reply.reasoning(asText(delta.thinking));
    reply.text(asText(delta.text));
    if (calls) reply.toolCall({ index, arguments: asText(delta.partial_json) });
    reply.finish(asText(delta.stop_reason), true);
  }

  /** Counts are cumulative, and cached input is counted apart from the rest. */
  function readUsage(usage: JsonObject) {
    for (const [name, value] of Object.entries(usage)) counts[name] = value ?? counts[name];
    const cached = asCount(counts.cache_read_input_tokens);
    const cacheWrites = asCount(counts.cache_creation_input_tokens);
    const input = asCount(counts.input_tokens) + cacheWrites + cached;
    reply.usage = { input, output: asCount(counts.output_tokens), cached, cacheWrites };
  }

  return (event) => {
    for (const [index, block] of asArray(event.content).entries()) readBlock(asObject(block), index, true);
    if (event.content_block) readBlock(asObject(event.content_block), event.index, false);
    if (event.delta) readDelta(asObject(event.delta), event.index);
    reply.finish(asText(event.stop_reason), true);
    const usage = event.usage ?? asObject(event.message).usage;
    if (usage) readUsage(asObject(usage));
    if (event.type === 'message_stop') reply.done = true;
  };
}

export const anthropic: Protocol = {
  headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  chat,
  models: { path: '/models?limit=1000', read: modelIds },
};
