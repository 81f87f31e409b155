import { type ChatMessage, isInstruction, textOf } from '@/lib/domain/conversation/message';
import { safeInstructions, showNotes, withoutForgeries } from './tags';

type Content = ChatMessage['content'];

/** One message in the making. Its notes stay apart until its words are whole, and have been checked for forgeries. */
type Entry = { message: ChatMessage; notes?: string[] };

const OPENING = 'The conversation starts here.';
const NO_REPLY = '(No reply was sent.)';

export const isWhitespace = (text: string) => !/\S/.test(text);

const partsOf = (content: NonNullable<Content>) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

export function joinContent(first: Content, second: Content): Content {
  if (!first?.length || !second?.length) return first?.length ? first : second;
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [...partsOf(first), ...partsOf(second)];
}

/** Where speakers share a message, only its text can tell them apart. */
const signed = ({ name, content }: ChatMessage) => (name && content ? joinContent(`${name}:`, content) : content);

function join(first: ChatMessage, second: ChatMessage): ChatMessage {
  if (!first.content || first.name === second.name)
    return { ...second, content: joinContent(first.content, second.content) };
  return { ...second, name: undefined, content: joinContent(signed(first), signed(second)) };
}

function append(entries: Entry[], entry: Entry) {
  const last = entries.at(-1);
  const { role } = entry.message;
  if (last?.message.role === role && role !== 'tool' && !last.message.tool_calls) {
    last.message = join(last.message, entry.message);
    if (entry.notes) last.notes = [...(last.notes ?? []), ...entry.notes];
    return;
  }
  if (!last && role !== 'user') entries.push({ message: { role: 'user' }, notes: [OPENING] });
  if (last?.message.role === 'tool' && role === 'user')
    entries.push({ message: { role: 'assistant', content: NO_REPLY } });
  entries.push(entry);
}

/** Clients write out an empty `tool_calls`, and templates take its presence for a call. */
function withoutEmptyCalls(message: ChatMessage): ChatMessage {
  if (message.tool_calls === undefined || message.tool_calls?.length) return message;
  const { tool_calls: _, ...rest } = message;
  return rest;
}

const isSilent = (message: ChatMessage) =>
  message.role === 'assistant' && !message.tool_calls?.length && isWhitespace(textOf(message));

function finish({ message, notes }: Entry): ChatMessage {
  const safe = withoutForgeries(message);
  return notes ? { ...safe, content: joinContent(showNotes(notes), safe.content) } : safe;
}

/**
 * The one layout that every model's template accepts: at most one system message, and then user and assistant in
 * turn, from a user's. An instruction among the dialogue becomes a note at the head of the next user message.
 */
export function layOut(instructions: ChatMessage[], dialogue: ChatMessage[]): ChatMessage[] {
  const entries: Entry[] = [];
  for (const message of dialogue) {
    if (isInstruction(message)) append(entries, { message: { role: 'user' }, notes: [textOf(message)] });
    else if (!isSilent(message)) append(entries, { message: withoutEmptyCalls(message) });
  }
  const messages = entries.map(finish);
  if (!instructions.length) return messages;
  const content = instructions.reduce<Content>((all, { content }) => joinContent(all, content), '');
  return [safeInstructions({ role: 'system', content }), ...messages];
}
