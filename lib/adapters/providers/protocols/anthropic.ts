import { hash } from 'node:crypto';
import { type ChatMessage, isInstruction, TOOL_ERROR, textOf } from '@/lib/domain/conversation/message';
import { nativeFields, outputLimit, responseSchemaOf, stopsOf, THINKING_BUDGETS } from '../parameters';
import type { Fitted } from '../quirks/fit';
import { argumentsOf, forcedFunction, functionsOf } from '../tool-calls';
import { alternateRoles, type ContentPart, partsOf, systemTextOf } from '../translation';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';
import { readNative, readTranslated } from './anthropic-reply';
import { modelIds } from './openai';
import type { Chat, PassThrough, Protocol } from './protocol';

type Turn = { role: string; parts: unknown[] };

const DEFAULT_MAX_TOKENS = 4096;
/** Every model that thinks can write this many, so the room for thinking ends here. */
const SURE_MAX_TOKENS = 32_000;
const CACHED = { cache_control: { type: 'ephemeral' } };

/** Ids made by another provider may hold characters that this one refuses. */
const toolId = (id = '') => id.replace(/[^\w-]/g, '_');

function blockOf(part: ContentPart) {
  if ('text' in part) return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'image', source: { type: 'url', url: part.url } };
  const type = part.mediaType.startsWith('image/') ? 'image' : 'document';
  return { type, source: { type: 'base64', media_type: part.mediaType, data: part.data } };
}

function resultOf(message: ChatMessage) {
  const parts = partsOf(message);
  const text = textOf(message);
  return {
    type: 'tool_result',
    tool_use_id: toolId(message.tool_call_id),
    content: parts.every((part) => 'text' in part) ? text : parts.map(blockOf),
    is_error: text.startsWith(TOOL_ERROR) || undefined,
  };
}

function turnOf(message: ChatMessage, thinking: readonly unknown[]): Turn {
  if (message.role === 'tool') return { role: 'user', parts: [resultOf(message)] };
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

function requestOf({ model, messages, parameters, quirks, stream }: Fitted) {
  const system = systemTextOf(messages);
  const tools = toolsOf(parameters);
  const { turns, digest, lacksThinking } = conversationOf(messages, [system, tools.tools]);
  const asked = asText(parameters.reasoning_effort);
  // Thinking within a budget cannot start in the middle of a reply.
  const budget = (!(quirks.thinkingBudget && lacksThinking) && THINKING_BUDGETS[asked]) || 0;
  const effort = budget && !quirks.thinkingBudget ? asked : undefined;
  const schema = responseSchemaOf(parameters);
  const format = schema ? { type: 'json_schema', schema } : undefined;
  const limit = asCount(outputLimit(parameters)) || DEFAULT_MAX_TOKENS;
  const body = {
    model,
    max_tokens: Math.max(limit, Math.min(limit + budget, SURE_MAX_TOKENS)),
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
  return { body, digest };
}

const chat: Chat = (call, reply) => {
  const { body, digest } = requestOf(call);
  return { path: '/messages', body, read: readTranslated(reply, digest) };
};

const passMessages: PassThrough = ({ body, headers }, reply) => ({
  path: '/messages',
  body,
  headers,
  read: readNative(reply),
});

/** Counting refuses the settings that shape only the reply. */
function countBody(call: Fitted) {
  const { model, system, messages, tools, tool_choice, thinking, output_config } = requestOf(call).body as JsonObject;
  return { model, system, messages, tools, tool_choice, thinking, output_config };
}

export const anthropic: Protocol = {
  headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  chat,
  passThrough: { messages: passMessages },
  attachmentsInResults: true,
  count: {
    ask: (call) => ({
      path: '/messages/count_tokens',
      body: call.original?.body ?? countBody(call),
      headers: call.original?.headers,
    }),
    read: (body) => asCount(body.input_tokens),
  },
  models: { path: '/models?limit=1000', read: modelIds },
};
