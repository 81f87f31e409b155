import type { Message } from '@/lib/domain/conversation/message';
import type { Fitted } from '../quirks/fit';
import { usesResponses } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import { count, type Fields, fields, items, words } from '../untyped-json';
import { failureOfEvent } from '../upstream-error';
import type { Protocol } from './protocol';
import { responses } from './responses';

/** Another API's signed reasoning would be an unknown field here. Google's is read by its own compatible endpoint. */
function withOwnExtras(message: Message, model: string): Message {
  if (!message.tool_calls) return message;
  const isOwn = (extra: unknown) => fields(extra).google && /gemini/i.test(model);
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

const chatBody = ({ model, messages, parameters, stream }: Fitted): Fields => ({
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
  for (const part of items(content).map(fields)) {
    reply.reasoning(
      words(part.thinking) ||
        items(part.thinking)
          .map((inner) => words(fields(inner).text))
          .join(''),
    );
    reply.text(words(part.text));
  }
}

function readToolCall(call: Fields, index: unknown, reply: ReplyBuilder) {
  const { name, arguments: given } = fields(call.function);
  reply.toolCall({
    index,
    id: words(call.id),
    name: words(name),
    arguments: typeof given === 'object' && given ? JSON.stringify(given) : words(given),
    extra: call.extra_content,
  });
}

function readChoice(choice: Fields, reply: ReplyBuilder) {
  if (choice.error) throw failureOfEvent(choice);
  const before = reply.frames;
  // Some relays close a stream with the whole message again.
  const delta = fields(choice.delta ?? (before ? undefined : choice.message));
  reply.reasoning(words(delta.reasoning_content) || words(delta.reasoning));
  if (delta.content) readContent(delta.content, reply);
  else reply.refusal(words(delta.refusal));
  reply.describe('annotations', items(delta.annotations));
  reply.describe('logprobs', items(fields(choice.logprobs).content));
  if (delta.tool_calls)
    for (const [position, call] of items(delta.tool_calls).map(fields).entries())
      readToolCall(call, choice.delta ? call.index : position, reply);
  if (delta.function_call) readToolCall({ function: delta.function_call }, 0, reply);
  reply.finish(words(choice.finish_reason), reply.frames === before);
}

export function readEvent(event: Fields, reply: ReplyBuilder) {
  const choice = items(event.choices)[0];
  if (choice) readChoice(fields(choice), reply);
  // Each frame lists them all.
  if (items(event.citations).length) reply.extras.citations = [...items(event.citations)];
  const usage = fields(event.usage ?? fields(choice).usage);
  if (!usage.prompt_tokens && !usage.completion_tokens) return;
  reply.usage = {
    input: count(usage.prompt_tokens),
    output: count(usage.completion_tokens),
    cached: count(fields(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens),
    reasoning: count(fields(usage.completion_tokens_details).reasoning_tokens) || undefined,
  };
}

export const modelIds = (body: Fields) => items(body.data).map((model) => words(fields(model).id));

export const openAi = ({
  keyHeader,
  embeddingBatch = 100,
}: {
  keyHeader?: string;
  embeddingBatch?: number;
} = {}): Protocol => ({
  headers: (key) => (key ? { [keyHeader ?? 'authorization']: keyHeader ? key : `Bearer ${key}` } : {}),
  chat: (call, reply) =>
    usesResponses(call)
      ? responses(call, reply)
      : { path: '/chat/completions', body: chatBody(call), read: (event) => readEvent(event, reply) },
  models: { path: '/models', read: modelIds },
  embedding: {
    batch: embeddingBatch,
    ask: (model, input) => ({ path: '/embeddings', body: { model, input } }),
    read: (body) =>
      items(body.data)
        .map(fields)
        .sort((a, b) => count(a.index) - count(b.index))
        .map(({ embedding }) => embedding),
  },
});
