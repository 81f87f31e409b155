import type { Message } from '@/lib/domain/conversation/message';
import type { ProviderCall } from '@/lib/runtime/ports/models';
import { count, type Fields, fields, items, words } from './loose';
import type { Protocol } from './protocol';
import type { ReplyBuilder } from './reply-builder';
import { failureOfEvent } from './upstream-error';

/** Where a provider departs from OpenAI. */
type Dialect = {
  /** Its name for the output limit. Without one, the name goes as it was given. */
  limit?: 'max_tokens' | 'max_completion_tokens';
  keyHeader?: string;
  /** It wants its reasoning back after a tool call. The others may refuse the field. */
  wantsReasoning?: boolean;
  /** It knows no "developer" role. */
  systemOnly?: boolean;
  embeddingBatch?: number;
};

function translate(message: Message, { wantsReasoning, systemOnly }: Dialect): Message {
  if (message.role === 'developer' && systemOnly) return { ...message, role: 'system' };
  if (wantsReasoning && message.tool_calls?.length)
    return { ...message, reasoning_content: message.reasoning_content ?? '' };
  return message;
}

function chatBody({ model, messages, parameters, onDelta }: ProviderCall, dialect: Dialect) {
  const body: Fields = {
    ...parameters,
    model,
    messages: dialect.systemOnly || dialect.wantsReasoning ? messages.map((one) => translate(one, dialect)) : messages,
    // Only the first choice is guarded, so no other is paid for.
    n: undefined,
    stream: onDelta ? true : undefined,
    stream_options: onDelta && { include_usage: true },
  };
  const limit = body.max_completion_tokens ?? body.max_tokens;
  if (dialect.limit && limit != null)
    Object.assign(body, { max_tokens: undefined, max_completion_tokens: undefined, [dialect.limit]: limit });
  return body;
}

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
  readContent(delta.content || delta.refusal, reply);
  if (delta.tool_calls)
    for (const [position, call] of items(delta.tool_calls).map(fields).entries())
      readToolCall(call, choice.delta ? call.index : position, reply);
  if (delta.function_call) readToolCall({ function: delta.function_call }, 0, reply);
  reply.finish(words(choice.finish_reason), reply.frames === before);
}

function readEvent(event: Fields, reply: ReplyBuilder) {
  const choice = items(event.choices)[0];
  if (choice) readChoice(fields(choice), reply);
  const usage = fields(event.usage ?? fields(choice).usage);
  if (!usage.prompt_tokens && !usage.completion_tokens) return;
  reply.usage = {
    input: count(usage.prompt_tokens),
    output: count(usage.completion_tokens),
    cached: count(fields(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens),
  };
}

export const modelIds = (body: Fields) => items(body.data).map((model) => words(fields(model).id));

export const openAi = (dialect: Dialect): Protocol => ({
  headers: (key) => (key ? { [dialect.keyHeader ?? 'authorization']: dialect.keyHeader ? key : `Bearer ${key}` } : {}),
  chat: (call) => ({ path: '/chat/completions', body: chatBody(call, dialect) }),
  reader: (reply) => (event) => readEvent(event, reply),
  models: { path: '/models', read: modelIds },
  embedding: {
    batch: dialect.embeddingBatch ?? 100,
    ask: (model, input) => ({ path: '/embeddings', body: { model, input } }),
    read: (body) =>
      items(body.data)
        .map(fields)
        .sort((a, b) => count(a.index) - count(b.index))
        .map(({ embedding }) => embedding),
  },
});
