import type { ChatMessage } from '@/lib/domain/conversation/message';
import { type Fitted, usesResponses } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';
import { failureOfEvent } from '../upstream-error';
import type { PassThrough, Protocol } from './protocol';
import { responses } from './responses';

/** Another API's signed reasoning would be an unknown field here. Google's is read by its own compatible endpoint. */
function withOwnExtras(message: ChatMessage, model: string): ChatMessage {
  if (!message.tool_calls) return message;
  const isOwn = (extra: unknown) => asObject(extra).google && /gemini/i.test(model);
  return {
    ...message,
    tool_calls: message.tool_calls.map(({ id, type, function: called, extra_content: extra }) => ({
      id,
      type,
      function: called,
      extra_content: isOwn(extra) ? extra : undefined,
    })),
  };
}

const chatBody = ({ model, messages, parameters, stream }: Fitted): JsonObject => ({
  ...parameters,
  model,
  messages: messages.map((message) => withOwnExtras(message, model)),
  // Only the first choice is guarded, so no other is paid for.
  n: undefined,
  stream: stream || undefined,
  stream_options: stream ? { include_usage: true } : undefined,
});

function readContent(content: unknown, reply: ReplyBuilder) {
  if (typeof content === 'string') return reply.text(content);
  for (const part of asArray(content).map(asObject)) {
    reply.reasoning(
      asText(part.thinking) ||
        asArray(part.thinking)
          .map((inner) => asText(asObject(inner).text))
          .join(''),
    );
    reply.text(asText(part.text));
  }
}

function readToolCall(call: JsonObject, index: unknown, reply: ReplyBuilder) {
  const { name, arguments: given } = asObject(call.function);
  reply.toolCall({
    index,
    id: asText(call.id),
    name: asText(name),
    arguments: typeof given === 'object' && given ? JSON.stringify(given) : asText(given),
    extra: call.extra_content,
  });
}

function readChoice(choice: JsonObject, reply: ReplyBuilder) {
  if (choice.error) throw failureOfEvent(choice);
  const before = reply.frames;
  // Some relays close a stream with the whole message again.
  const delta = asObject(choice.delta ?? (before ? undefined : choice.message));
  reply.reasoning(asText(delta.reasoning_content) || asText(delta.reasoning));
  if (delta.content) readContent(delta.content, reply);
  else reply.refusal(asText(delta.refusal));
  reply.describe('annotations', asArray(delta.annotations));
  reply.describe('logprobs', asArray(asObject(choice.logprobs).content));
  if (delta.tool_calls)
    for (const [position, call] of asArray(delta.tool_calls).map(asObject).entries())
      readToolCall(call, choice.delta ? call.index : position, reply);
  if (delta.function_call) readToolCall({ function: delta.function_call }, 0, reply);
  // Only vLLM and SGLang say which one it was.
  reply.stopSequence(asText(choice.stop_reason ?? choice.matched_stop));
  reply.finish(asText(choice.finish_reason), reply.frames === before);
}

export function readEvent(event: JsonObject, reply: ReplyBuilder) {
  const choice = asArray(event.choices)[0];
  if (choice) readChoice(asObject(choice), reply);
  // Each frame lists them all.
  if (asArray(event.citations).length) reply.extras.citations = [...asArray(event.citations)];
  const usage = asObject(event.usage ?? asObject(choice).usage);
  if (!usage.prompt_tokens && !usage.completion_tokens) return;
  reply.usage = {
    input: asCount(usage.prompt_tokens),
    output: asCount(usage.completion_tokens),
    cached: asCount(asObject(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens),
    reasoning: asCount(asObject(usage.completion_tokens_details).reasoning_tokens) || undefined,
  };
}

/** A stream is asked for its usage too, which its cost needs. */
const passChat: PassThrough = ({ body }, reply) => ({
  path: '/chat/completions',
  body: body.stream ? { ...body, stream_options: { ...asObject(body.stream_options), include_usage: true } } : body,
  read: (event) => readEvent(event, reply),
});

export const modelIds = (body: JsonObject) => asArray(body.data).map((model) => asText(asObject(model).id));

type Dialect = { keyHeader?: string; embeddingBatch?: number };

export const openAi = ({ keyHeader, embeddingBatch = 100 }: Dialect = {}): Protocol => ({
  headers: (key) => (key ? { [keyHeader ?? 'authorization']: keyHeader ? key : `Bearer ${key}` } : {}),
  chat: (call, reply) =>
    usesResponses(call)
      ? responses(call, reply)
      : { path: '/chat/completions', body: chatBody(call), read: (event) => readEvent(event, reply) },
  passThrough: { chat: passChat },
  models: { path: '/models', read: modelIds },
  embedding: {
    batch: embeddingBatch,
    ask: (model, input) => ({ path: '/embeddings', body: { model, input } }),
    passThrough: (body) => ({ path: '/embeddings', body }),
    read: (body) =>
      asArray(body.data)
        .map(asObject)
        .sort((a, b) => asCount(a.index) - asCount(b.index))
        .map(({ embedding }) => embedding),
  },
});
