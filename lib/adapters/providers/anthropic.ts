import { isInstruction, type Message, textOf } from '@/lib/domain/conversation/message';
import type { ProviderCall } from '@/lib/runtime/ports/models';
import type { ReadEvent } from './body-reader';
import { count, type Fields, fields, items, words } from './loose';
import { modelIds } from './openai';
import type { Protocol } from './protocol';
import type { ReplyBuilder } from './reply-builder';
import {
  alternate,
  argumentsOf,
  forcedFunction,
  functionsOf,
  instructionsOf,
  nativeFields,
  outputLimit,
  type Part,
  partsOf,
  schemaOf,
  stopsOf,
  THINKING_BUDGETS,
  wantsJson,
} from './translation';

const DEFAULT_MAX_TOKENS = 4096;
/** Models up to 4.5 think within a budget. Later ones take an effort, and refuse a budget. */
const TAKES_BUDGET = /claude-(3|[a-z]+-4(-[0-5])?(?![-.]?\d\b))/;

/** Ids made by another provider may hold characters that this one refuses. */
const toolId = (id = '') => id.replace(/[^\w-]/g, '_');

/** Signed thinking must come back with a tool's result, so it travels on the call. */
const thinkingOf = ({ tool_calls }: Message) =>
  items(fields(fields(tool_calls?.[0]?.extra_content).anthropic).thinking);

function blockOf(part: Part) {
  if ('text' in part) return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'image', source: { type: 'url', url: part.url } };
  const type = part.mediaType.startsWith('image/') ? 'image' : 'document';
  return { type, source: { type: 'base64', media_type: part.mediaType, data: part.data } };
}

function turnOf(message: Message) {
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
  return { role: message.role, parts: [...thinkingOf(message), ...partsOf(message).map(blockOf), ...calls] };
}

function toolsOf(parameters: Fields) {
  const functions = functionsOf(parameters);
  if (!functions.length) return {};
  const name = forcedFunction(parameters);
  const type = name ? 'tool' : parameters.tool_choice === 'required' ? 'any' : words(parameters.tool_choice) || 'auto';
  const serial = parameters.parallel_tool_calls === false && type !== 'none';
  return {
    tools: functions.map(({ name, description, parameters: schema }) => ({
      name,
      description,
      input_schema: { type: 'object', ...fields(schema) },
    })),
    tool_choice: { type, name: name || undefined, disable_parallel_tool_use: serial || undefined },
  };
}

function chatBody({ model, messages, parameters, onDelta }: ProviderCall) {
  const schema = schemaOf(parameters);
  const system = instructionsOf(messages);
  if (wantsJson(parameters) && !schema) system.push('Answer with one JSON object and nothing else.');
  const lastSaid = messages.findLast(({ role }) => role === 'assistant');
  // Thinking cannot resume after a tool call whose signed thinking the client has dropped.
  const mayThink = !lastSaid?.tool_calls?.length || thinkingOf(lastSaid).length > 0;
  const budget = (mayThink && THINKING_BUDGETS[words(parameters.reasoning_effort)]) || 0;
  const adaptive = budget > 0 && !TAKES_BUDGET.test(model);
  const effort = adaptive ? words(parameters.reasoning_effort).replace('minimal', 'low') : undefined;
  const format = schema ? { type: 'json_schema', schema } : undefined;
  return {
    model,
    max_tokens: (count(outputLimit(parameters)) || DEFAULT_MAX_TOKENS) + budget,
    system: system.length
      ? system.map((text, at) => ({ type: 'text', text, cache_control: at ? undefined : { type: 'ephemeral' } }))
      : undefined,
    messages: alternate(messages.filter((message) => !isInstruction(message)).map(turnOf)).map(({ role, parts }) => ({
      role,
      content: parts,
    })),
    temperature: parameters.temperature ?? undefined,
    top_p: parameters.top_p ?? undefined,
    stop_sequences: stopsOf(parameters),
    thinking: adaptive ? { type: 'adaptive' } : budget ? { type: 'enabled', budget_tokens: budget } : undefined,
    output_config: effort || format ? { effort, format } : undefined,
    ...toolsOf(parameters),
    ...nativeFields(parameters),
    stream: onDelta ? true : undefined,
  };
}

function reader(reply: ReplyBuilder): ReadEvent {
  const thinking: Fields[] = [];
  const counts: Fields = {};
  let calls = 0;

  function readBlock(block: Fields, index: unknown, whole: boolean) {
    if (block.type === 'thinking' || block.type === 'redacted_thinking') thinking.push(block);
    reply.reasoning(words(block.thinking));
    reply.text(words(block.text));
    if (block.type !== 'tool_use') return;
    const extra = calls++ === 0 && thinking.length ? { anthropic: { thinking } } : undefined;
    const text = whole ? JSON.stringify(block.input ?? {}) : '';
    reply.toolCall({ index, id: words(block.id), name: words(block.name), arguments: text, extra });
  }

  function readDelta(delta: Fields, index: unknown) {
    const block = thinking.at(-1);
    for (const field of ['thinking', 'signature'])
      if (block && delta[field]) block[field] = words(block[field]) + words(delta[field]);
    reply.reasoning(words(delta.thinking));
    reply.text(words(delta.text));
    if (calls) reply.toolCall({ index, arguments: words(delta.partial_json) });
    reply.finish(words(delta.stop_reason), true);
  }

  /** Counts are cumulative, and cached input is counted apart from the rest. */
  function readUsage(usage: Fields) {
    for (const [name, value] of Object.entries(usage)) counts[name] = value ?? counts[name];
    const cached = count(counts.cache_read_input_tokens);
    const input = count(counts.input_tokens) + count(counts.cache_creation_input_tokens) + cached;
    reply.usage = { input, output: count(counts.output_tokens), cached };
  }

  return (event) => {
    for (const [index, block] of items(event.content).entries()) readBlock(fields(block), index, true);
    if (event.content_block) readBlock(fields(event.content_block), event.index, false);
    if (event.delta) readDelta(fields(event.delta), event.index);
    reply.finish(words(event.stop_reason), true);
    const usage = event.usage ?? fields(event.message).usage;
    if (usage) readUsage(fields(usage));
    if (event.type === 'message_stop') reply.done = true;
  };
}

export const anthropic: Protocol = {
  headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  chat: (call) => ({ path: '/messages', body: chatBody(call) }),
  reader,
  models: { path: '/models?limit=1000', read: modelIds },
};
