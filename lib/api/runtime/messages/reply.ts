import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { estimateUsage } from '@/lib/runtime/model/price';
import type { ContentBlock, Delta, ModelReply, NativeMessage } from '@/lib/runtime/ports/models';
import type { ReplyMetadata, ReplyWriter } from '@/lib/runtime/ports/reply-writer';
import type { TurnRequest } from '@/lib/runtime/turn/request';
import { type Call, headersOf } from '../call/call';
import { type ReplyFormat, writerFor } from '../call/writers';
import { blockEvents, blockJson, event } from './events';
import type { Body } from './schema';
import { sealedThinking } from './sealed-thinking';

const STOP_REASONS = { stop: 'end_turn', length: 'max_tokens', tool_calls: 'tool_use', content_filter: 'refusal' };
const NO_USAGE = { input: 0, output: 0 };

/** Clients drop a thinking block that has no signature. What the model needs back is sealed in a block of its own. */
const thinkingBlocks = (thinking: string) => (thinking ? [{ type: 'thinking', thinking, signature: 'reins' }] : []);
const textBlocks = (text: string) => (text ? [{ type: 'text', text }] : []);

const usageOf = ({ input, output, cached = 0, cacheWrites = 0, reasoning }: TokenUsage) => ({
  input_tokens: Math.max(0, input - cached - cacheWrites),
  cache_creation_input_tokens: cacheWrites,
  cache_read_input_tokens: cached,
  output_tokens: output,
  output_tokens_details: reasoning ? { thinking_tokens: reasoning } : undefined,
});

function stopOf({ finishReason, extras }: ModelReply, { stop_sequences }: Body) {
  // A prompt's own stop sequences are not the caller's to see.
  const matched = finishReason === 'stop' && stop_sequences?.find((text) => text === extras?.stopSequence);
  const stop_reason = extras?.refusal ? 'refusal' : matched ? 'stop_sequence' : STOP_REASONS[finishReason];
  return { stop_reason, stop_sequence: matched || null, stop_details: null };
}

/** An Anthropic provider's own reply, but for a tool call that the token limit cut short. */
function wholeBlocks({ content }: NativeMessage, { finishReason, toolCalls }: ModelReply) {
  const last = content.at(-1);
  const isCut = finishReason === 'length' && last?.type === 'tool_use' && !toolCalls.some(({ id }) => id === last.id);
  return isCut ? content.slice(0, -1) : content;
}

/** Writes a reply as a Message, whole or as events. */
export function messageWriter(call: Call, request: TurnRequest, body: Body): ReplyWriter {
  const { thinking, tool_choice: choice } = body;
  // An app that did not ask for thinking takes the first block for the text, or for the call that it forced.
  const thinks = Boolean(thinking && thinking.type !== 'disabled');
  const showsThinking = thinks && thinking?.display !== 'omitted';
  const maySeal = thinks || (choice?.type !== 'any' && choice?.type !== 'tool');
  let growing: NativeMessage | undefined;

  const headOf = ({ requestId }: ReplyMetadata) => ({
    id: `msg_${requestId}`,
    type: 'message',
    role: 'assistant',
    model: request.prompt || body.model,
  });

  const wordBlocks = (reasoning: string, text: string) => [
    ...thinkingBlocks(showsThinking ? reasoning : ''),
    ...textBlocks(text),
  ];

  /** `words` are the blocks of thinking and text. */
  function messageOf(reply: ModelReply, words: ContentBlock[]): NativeMessage {
    const { native, model, text, reasoning, toolCalls } = reply;
    const used = reply.usage ?? (model ? estimateUsage(request.messages, reasoning + text) : NO_USAGE);
    const ending = { ...stopOf(reply, body), usage: usageOf(used) };
    if (native) return { ...ending, ...native, content: wholeBlocks(native, reply) };
    const data = maySeal && sealedThinking(call).seal(reply);
    const uses = toolCalls.map(({ id, function: called }) => ({
      type: 'tool_use',
      id,
      name: called.name,
      partial_json: called.arguments,
    }));
    return { ...ending, content: [...words, ...(data ? [{ type: 'redacted_thinking', data }] : []), ...uses] };
  }

  const format: ReplyFormat = {
    headers: (metadata) => [...headersOf(metadata), ['request-id', metadata.requestId]],

    whole(metadata, reply) {
      const { content, ...rest } = messageOf(reply, wordBlocks(reply.reasoning, reply.text));
      const json = JSON.stringify({ ...headOf(metadata), ...rest });
      return `${json.slice(0, -1)},"content":[${content.map(blockJson)}]}`;
    },

    frames(metadata) {
      const eventsFor = blockEvents();
      const said = { before: '', text: '', after: '' };
      let hasStarted = false;

      function start(usage: unknown = usageOf(NO_USAGE)) {
        if (hasStarted) return '';
        hasStarted = true;
        const message = { ...headOf(metadata), content: [], stop_reason: null, stop_sequence: null, usage };
        return event('message_start', { message });
      }

      /** Thinking that comes once the text has begun waits for its end, so that the text stays one block. */
      function add({ reasoning = '', text = '' }: Delta) {
        said[said.text ? 'after' : 'before'] += reasoning;
        said.text += text;
        return wordBlocks(said.before, said.text);
      }

      return {
        delta: (delta) => start(growing?.usage) + eventsFor(growing?.content ?? add(delta), false) || event('ping'),
        finish(rest, reply) {
          const message = messageOf(reply, [...add(rest), ...wordBlocks(said.after, '')]);
          const { content, usage, context_management, input_transformations, ...delta } = message;
          const ending = event('message_delta', { delta, usage, context_management, input_transformations });
          return start(usage) + eventsFor(content, true) + ending + event('message_stop');
        },
        error: (problem) => event('error', problem),
      };
    },
  };

  const writer = writerFor(call, format, Boolean(body.stream));
  const { onDelta } = writer;
  if (!onDelta) return writer;
  return {
    ...writer,
    // The pacer keeps only words, and decides when the blocks behind them go out.
    onDelta(delta) {
      growing = delta.native;
      onDelta(delta);
    },
  };
}
