import type { ContentBlock, NativeMessage } from '@/lib/runtime/ports/models';
import type { ReadEvent } from '../body-reader';
import type { ReplyBuilder } from '../reply-builder';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';

/** A field that is null has nothing to add. */
function merge(into: JsonObject, fields: JsonObject) {
  for (const [name, value] of Object.entries(fields)) if (value !== null && name !== '__proto__') into[name] = value;
}

function extend(block: ContentBlock, { type: _, citation, ...fields }: JsonObject) {
  if (citation) {
    if (!Array.isArray(block.citations)) block.citations = [];
    (block.citations as unknown[]).push(citation);
  }
  for (const [name, value] of Object.entries(fields))
    merge(block, { [name]: typeof value === 'string' ? asText(block[name]) + value : value });
}

/** Puts the message together from its events, as Anthropic's clients do, and tells `reply` what is new in it. */
function reader(reply: ReplyBuilder, message: NativeMessage, how: { digest?(): string; finish(word: string): void }) {
  const { content } = message;
  const usage: JsonObject = {};
  const started = new Map<unknown, ContentBlock>();
  let calls = 0;

  function readBlock(given: unknown, index: unknown, whole: boolean) {
    const block = { ...asObject(given), type: asText(asObject(given).type) } as ContentBlock;
    content.push(block);
    started.set(index, block);
    reply.reasoning(asText(block.thinking));
    reply.text(asText(block.text));
    if (block.type !== 'tool_use') return;
    const thinking = calls++ ? [] : content.filter(({ type }) => type === 'thinking' || type === 'redacted_thinking');
    const extra = how.digest && thinking.length ? { anthropic: { thinking, after: how.digest() } } : undefined;
    const text = whole ? JSON.stringify(block.input ?? {}) : '';
    reply.toolCall({ index, id: asText(block.id), name: asText(block.name), arguments: text, extra });
  }

  function readDelta(delta: JsonObject, index: unknown) {
    // Some relays leave out the start of a block.
    if (!started.has(index)) readBlock({ type: 'thinking' in delta ? 'thinking' : 'text' }, index, false);
    const block = started.get(index) as ContentBlock;
    extend(block, delta);
    reply.reasoning(asText(delta.thinking));
    reply.text(asText(delta.text));
    if (block.type === 'tool_use') reply.toolCall({ index, arguments: asText(delta.partial_json) });
  }

  /** Counts are cumulative, and cached input is counted apart from the rest. */
  function readUsage(counts: JsonObject) {
    merge(usage, counts);
    message.usage = usage;
    const cached = asCount(usage.cache_read_input_tokens);
    const cacheWrites = asCount(usage.cache_creation_input_tokens);
    const input = asCount(usage.input_tokens) + cacheWrites + cached;
    reply.usage = { input, output: asCount(usage.output_tokens), cached, cacheWrites };
  }

  function readMessage({ id: _, type: __, role, model, content: blocks, usage: counts, ...rest }: JsonObject) {
    for (const [index, block] of asArray(blocks).entries()) readBlock(block, index, true);
    if (counts) readUsage(asObject(counts));
    merge(message, rest);
    reply.stopSequence(asText(rest.stop_sequence));
    how.finish(asText(rest.stop_reason));
  }

  return (event: JsonObject) => {
    const { type, delta, index, ...rest } = event;
    if (event.content_block) readBlock(event.content_block, index, false);
    else if (type === 'message_delta') readMessage({ ...rest, ...asObject(delta) });
    else if (delta) readDelta(asObject(delta), index);
    else if (event.message || event.content) readMessage(asObject(event.message ?? event));
    else if (type === 'message_stop') reply.done = true;
  };
}

/** `digest` is of all that the model was sent, after which alone its signed thinking is valid. */
export const readTranslated = (reply: ReplyBuilder, digest: () => string): ReadEvent =>
  reader(reply, { content: [] }, { digest, finish: (word) => reply.finish(word, true) });

/** The app gets the message itself, and knows what to do about any end of it, such as `pause_turn`. */
export function readNative(reply: ReplyBuilder): ReadEvent {
  reply.native = { content: [] };
  const finish = (word: string) => reply.finish(!word || /max_tokens|context|refusal/.test(word) ? word : 'stop', true);
  return reader(reply, reply.native, { finish });
}
