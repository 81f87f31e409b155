import { type ChatMessage, type ChatToolCall, TOOL_ERROR } from '@/lib/domain/conversation/message';
import type { Body } from './schema';
import type { SealedThinking } from './sealed-thinking';

type Message = Body['messages'][number];
type BlockFrom<Role> = Exclude<Extract<Message, { role: Role }>['content'], string>[number];
type Material = Exclude<BlockFrom<'user'>, { type: 'tool_result' }>;
type Part = Exclude<ChatMessage['content'], string | null | undefined>[number];

const textPart = (text: string) => ({ type: 'text' as const, text });
const blocksOf = <Block>(content: string | Block[]) => (typeof content === 'string' ? [textPart(content)] : content);
const dataUrl = ({ media_type, data }: { media_type: string; data: string }) => `data:${media_type};base64,${data}`;

/** Every word that comes with a document becomes text, which the guards read. */
function partsOf(block: Material): Part[] {
  if (block.type === 'text') return [block];
  if (block.type === 'search_result') return [textPart(`${block.title}\n${block.source}`), ...block.content];
  if (block.type === 'image') {
    const { source } = block;
    return [{ type: 'image_url', image_url: { url: source.type === 'url' ? source.url : dataUrl(source) } }];
  }
  const { source, title, context } = block;
  const heading = [title, context].flatMap((text) => (text ? textPart(text) : []));
  if (source.type === 'text') return [...heading, textPart(source.data)];
  if (source.type === 'content') return [...heading, ...blocksOf(source.content).flatMap(partsOf)];
  return [...heading, { type: 'file', file: { filename: 'document.pdf', file_data: dataUrl(source) } }];
}

/** Plain text where that is all there is, since not every server takes parts. */
function contentOf(blocks: Material[]): ChatMessage['content'] {
  const parts = blocks.flatMap(partsOf).filter(({ text }) => text !== '');
  return parts.every(({ text }) => text) ? parts.map(({ text }) => text).join('\n\n') : parts;
}

function fromUser(blocks: BlockFrom<'user'>[]): ChatMessage[] {
  const results = blocks
    .filter((block) => block.type === 'tool_result')
    .map(({ tool_use_id, content, is_error, status }): ChatMessage => {
      const failed = is_error || status === 'failed' ? [textPart(TOOL_ERROR)] : [];
      return { role: 'tool', tool_call_id: tool_use_id, content: contentOf([...failed, ...blocksOf(content ?? '')]) };
    });
  const content = contentOf(blocks.filter((block) => block.type !== 'tool_result'));
  return results.length && !content ? results : [...results, { role: 'user', content }];
}

/** A thinking block is the caller's to edit, so the model gets back only what Reins has sealed. */
function fromAssistant(blocks: BlockFrom<'assistant'>[], sealed: SealedThinking): ChatMessage {
  // Citations cut a reply into blocks in mid-sentence.
  const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
  const uses = blocks.filter((block) => block.type === 'tool_use');
  if (!uses.length) return { role: 'assistant', content: text };
  const data = blocks.findLast((block) => block.type === 'redacted_thinking')?.data;
  const thought = data ? sealed.open(data) : undefined;
  const extras = new Map(thought?.extras);
  const calls = uses.map(({ id, name, input }): ChatToolCall => {
    const extra = extras.has(id) && { extra_content: extras.get(id) };
    // Each is used once, or a small request could ask for gigabytes of copies.
    extras.delete(id);
    return { id, type: 'function', function: { name, arguments: JSON.stringify(input) }, ...extra };
  });
  const reasoning = thought?.reasoning && { reasoning_content: thought.reasoning };
  return { role: 'assistant', content: text || null, tool_calls: calls, ...reasoning };
}

/** One of Anthropic's messages in the terms of Chat Completions, where each tool result is a message of its own. */
export function chatMessagesOf(message: Message, sealed: SealedThinking): ChatMessage[] {
  if (message.role === 'user') return fromUser(blocksOf(message.content));
  if (message.role === 'assistant') return [fromAssistant(blocksOf(message.content), sealed)];
  return [{ role: 'system', content: contentOf(blocksOf(message.content)) }];
}
