import { parseJson } from '@/lib/domain/json';
import type { ContentBlock } from '@/lib/runtime/ports/models';

export const event = (type: string, fields?: object) =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** An input must be an object. Anything else is wrapped as Anthropic advises, so that the app's tool can reject it. */
function inputJson({ partial_json: text, input = {} }: ContentBlock): string {
  if (typeof text !== 'string' || !text.trim()) return JSON.stringify(input);
  return text.trimStart().startsWith('{') && parseJson(text) ? text : JSON.stringify({ INVALID_JSON: text });
}

const hasInput = (block: ContentBlock) => 'input' in block || 'partial_json' in block;

/** A tool's input goes out as the model wrote it, since parsing would round a long order number. */
export function blockJson(block: ContentBlock): string {
  const json = JSON.stringify({ ...block, input: undefined, partial_json: undefined });
  return hasInput(block) ? `${json.slice(0, -1)},"input":${inputJson(block)}}` : json;
}

function openingOf(block: ContentBlock) {
  if (block.type === 'text') return { ...block, text: '', citations: block.citations && [] };
  if (block.type === 'thinking') return { ...block, thinking: '', signature: '' };
  return hasInput(block) ? { ...block, input: {}, partial_json: undefined } : block;
}

function closingDeltas(block: ContentBlock): object[] {
  const { type, signature = '', citations } = block;
  if (type === 'thinking') return [{ type: 'signature_delta', signature }];
  if (hasInput(block)) return [{ type: 'input_json_delta', partial_json: inputJson(block) }];
  return type === 'text' && Array.isArray(citations)
    ? citations.map((citation) => ({ type: 'citations_delta', citation }))
    : [];
}

/**
 * Given a reply's content again and again as it grows, gives the events for what is new. Only the last block may still
 * change. Text and thinking go out as they come, and any other block once it is whole.
 */
export function blockEvents() {
  let index = 0;
  let sent: number | undefined;

  return (blocks: ContentBlock[], hasEnded: boolean): string => {
    let events = '';
    const delta = (fields: object) => event('content_block_delta', { index, delta: fields });
    for (; index < blocks.length; index++, sent = undefined) {
      const block = blocks[index] as ContentBlock;
      const isWhole = hasEnded || index < blocks.length - 1;
      const field = block.type === 'text' || block.type === 'thinking' ? block.type : undefined;
      if (!field && !isWhole) break;
      if (sent === undefined) events += event('content_block_start', { index, content_block: openingOf(block) });
      if (field) {
        const fresh = String(block[field] ?? '').slice(sent);
        // The first half of a surrogate pair waits for the second.
        const ready = isWhole ? fresh : fresh.replace(/[\ud800-\udbff]$/, '');
        if (ready) events += delta({ type: `${field}_delta`, [field]: ready.toWellFormed() });
        sent = (sent ?? 0) + ready.length;
      }
      if (!isWhole) break;
      events += closingDeltas(block).map(delta).join('') + event('content_block_stop', { index });
    }
    return events;
  };
}
