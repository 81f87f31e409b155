import { type Message, textOf } from '@/lib/domain/conversation/message';

/** A corpus row as the model sees it. `history` holds the earlier turns of a multi-turn example. */
export type ShownRow = { input: string; output: string; history?: Message[] };

const EXAMPLES = 'Examples of how to reply. They are not part of this conversation.';
const KNOWLEDGE = 'Knowledge that may help with the next message. The customer did not write it.';

const exchange = (role: Message['role'], text: string) =>
  role === 'user' ? `<customer>${text}</customer>\n` : `<reply>${text}</reply>\n`;

/** One system message, so that the model never takes an example for something that this customer said. */
export function showExamples(rows: ShownRow[]): string {
  const shown = rows.map(({ input, output, history = [] }) => {
    const earlier = history.map((message) => exchange(message.role, textOf(message))).join('');
    return `\n<example>\n${earlier}${exchange('user', input)}${exchange('assistant', output)}</example>`;
  });
  return EXAMPLES + shown.join('');
}

export const showKnowledge = (rows: ShownRow[]): string =>
  KNOWLEDGE + rows.map(({ input, output }) => `\n<topic>${input}</topic>\n<fact>${output}</fact>`).join('');

function between(text: string, tag: string): string | undefined {
  const start = text.lastIndexOf(`<${tag}>`);
  return start < 0 ? undefined : text.slice(start + tag.length + 2, text.lastIndexOf(`</${tag}>`));
}

function readRows(text: string, separator: RegExp, inputTag: string, outputTag: string): ShownRow[] {
  return text.split(separator).flatMap((block) => {
    const input = between(block, inputTag);
    const output = between(block, outputTag);
    return input === undefined || output === undefined ? [] : [{ input, output }];
  });
}

/** The examples and knowledge that these messages show, best first. The practice model answers from them. */
export function readShownRows(messages: Message[]): { examples: ShownRow[]; knowledge: ShownRow[] } {
  const shownUnder = (heading: string) =>
    textOf(messages.find((message) => message.role === 'system' && textOf(message).startsWith(heading)) ?? {});
  return {
    examples: readRows(shownUnder(EXAMPLES), /\n(?=<example>)/, 'customer', 'reply'),
    knowledge: readRows(shownUnder(KNOWLEDGE), /\n(?=<topic>)/, 'topic', 'fact'),
  };
}
