import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { ReadEvent } from '../body-reader';
import { asksForJson, nativeFields, outputLimit, responseSchemaOf, stopsOf } from '../parameters';
import type { Fitted } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import { forcedFunction, functionsOf } from '../tool-calls';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';
import { failureOfEvent } from '../upstream-error';
import type { Chat } from './protocol';

const LEAST_OUTPUT_TOKENS = 16;
const SHARED = [
  'temperature',
  'top_p',
  'parallel_tool_calls',
  'metadata',
  'service_tier',
  'prompt_cache_key',
  'safety_identifier',
];

function partOf(part: JsonObject) {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'file') return { type: 'input_file', ...asObject(part.file) };
  if (part.type !== 'image_url')
    throw new ModelFailure('rejected', `it takes no content of type "${asText(part.type).slice(0, 40)}"`);
  const { url = part.image_url, detail = 'auto' } = asObject(part.image_url);
  return { type: 'input_image', image_url: url, detail };
}

/** Reasoning must come back with the results of the calls that it led to, and is of no use after the reply. */
function itemsOf(message: ChatMessage, isAnswering: boolean): JsonObject[] {
  const { role, content, tool_calls: calls } = message;
  if (role === 'tool') {
    const hasMedia = Array.isArray(content) && content.some(({ type }) => type !== 'text');
    const output = hasMedia ? content.map(partOf) : textOf(message);
    return [{ type: 'function_call_output', call_id: message.tool_call_id, output }];
  }
  if (role !== 'assistant') return [{ role, content: Array.isArray(content) ? content.map(partOf) : (content ?? '') }];
  const text = textOf(message);
  return [
    ...(isAnswering ? asArray(asObject(asObject(calls?.[0]?.extra_content).openai).reasoning).map(asObject) : []),
    ...(text ? [{ type: 'message', role, content: [{ type: 'output_text', text }] }] : []),
    ...(calls ?? []).map(({ id, function: called }) => ({ type: 'function_call', call_id: id, ...called })),
  ];
}

function formatOf(parameters: JsonObject) {
  if (!asksForJson(parameters)) return;
  if (!responseSchemaOf(parameters)) return { type: 'json_object' };
  // Here a schema is strict unless it says otherwise, and in chat completions it is not.
  return { type: 'json_schema', strict: false, ...asObject(asObject(parameters.response_format).json_schema) };
}

function bodyOf({ model, messages, parameters, quirks, stream, original }: Fitted) {
  if (stopsOf(parameters)?.length) throw new ModelFailure('rejected', 'it takes no "stop"');
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const functions = functionsOf(parameters);
  const name = forcedFunction(parameters);
  const format = formatOf(parameters);
  const limit = asCount(outputLimit(parameters));
  const { verbosity, reasoning_effort: effort } = parameters;
  // Chat has no way to ask for a summary, so only an app's own call of this API does.
  const thinks = !quirks.omit?.includes('reasoning_effort');
  const summary = (thinks && original?.api === 'responses' && asObject(original.body.reasoning).summary) || undefined;
  return {
    ...nativeFields(parameters),
    ...Object.fromEntries(SHARED.map((setting) => [setting, parameters[setting]])),
    model,
    input: messages.flatMap((message, at) => itemsOf(message, at > asked)),
    tools: functions.length ? functions.map((tool) => ({ type: 'function', strict: false, ...tool })) : undefined,
    tool_choice: name ? { type: 'function', name } : parameters.tool_choice,
    max_output_tokens: limit ? Math.max(limit, LEAST_OUTPUT_TOKENS) : undefined,
    reasoning: effort || summary ? { effort, summary } : undefined,
    text: format || verbosity ? { format, verbosity } : undefined,
    // This API keeps every exchange unless it is told not to.
    store: parameters.store === true,
    include: thinks ? ['reasoning.encrypted_content'] : undefined,
    stream: stream || undefined,
  };
}

function reader(reply: ReplyBuilder): ReadEvent {
  const reasoning: JsonObject[] = [];
  let calls = 0;

  /** In a stream, an item's text has already come in pieces. */
  function readItem(item: JsonObject, withText: boolean) {
    if (item.type === 'reasoning' && item.encrypted_content) reasoning.push(item);
    for (const part of [...asArray(item.summary), ...asArray(item.content)].map(asObject)) {
      reply.describe(
        'annotations',
        asArray(part.annotations)
          .map(asObject)
          .map(({ type, ...cited }) => ({ type, [asText(type)]: cited })),
      );
      if (!withText) continue;
      if (item.type === 'reasoning') reply.reasoning(asText(part.text));
      else if (part.type === 'refusal') reply.refusal(asText(part.refusal));
      else reply.text(asText(part.text));
    }
    if (item.type !== 'function_call') return;
    const extra = calls === 0 && reasoning.length ? { openai: { reasoning } } : undefined;
    reply.toolCall({
      index: calls++,
      id: asText(item.call_id),
      name: asText(item.name),
      arguments: asText(item.arguments),
      extra,
    });
  }

  function readEnd(response: JsonObject) {
    if (response.error) throw failureOfEvent(response);
    const { status = 'completed', incomplete_details: details } = response;
    reply.finish(status === 'completed' ? 'stop' : asText(asObject(details).reason) || 'aborted', true);
    reply.done = true;
    if (!response.usage) return;
    const usage = asObject(response.usage);
    reply.usage = {
      input: asCount(usage.input_tokens),
      output: asCount(usage.output_tokens),
      cached: asCount(asObject(usage.input_tokens_details).cached_tokens),
      reasoning: asCount(asObject(usage.output_tokens_details).reasoning_tokens) || undefined,
    };
  }

  return (event) => {
    const type = asText(event.type);
    if (type === 'response.output_text.delta') reply.text(asText(event.delta));
    else if (type === 'response.refusal.delta') reply.refusal(asText(event.delta));
    else if (/^response\.reasoning(_summary)?_text\.delta$/.test(type)) reply.reasoning(asText(event.delta));
    else if (type === 'response.function_call_arguments.delta') reply.progress();
    else if (type === 'response.output_item.done') readItem(asObject(event.item), false);
    else if (/^response\.(completed|incomplete|failed)$/.test(type)) readEnd(asObject(event.response));
    else if (event.output) {
      for (const item of asArray(event.output)) readItem(asObject(item), true);
      readEnd(event);
    }
  };
}

/** OpenAI's Responses API, which its newer models insist on for tools. */
export const responses: Chat = (call, reply) => ({ path: '/responses', body: bodyOf(call), read: reader(reply) });
