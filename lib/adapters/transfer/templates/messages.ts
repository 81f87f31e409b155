import { compileTemplate } from '@/lib/domain/prompt/languages/template';
import { type FilePlace, ImportError } from '../reading/importer';
import type { LiquidPiece, Writer } from './writer';

export type TemplateMessage = { role: 'system' | 'user' | 'assistant'; content: string };

const ROLES = new Map<string, TemplateMessage['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['ai', 'assistant'],
]);

function roleOf(name: string, place: FilePlace): TemplateMessage['role'] {
  const role = ROLES.get(name.toLowerCase());
  if (role) return role;
  throw new ImportError(
    {
      en: `A prompt's messages are by system, user or assistant, and this one is by "${name}".`,
      zh: `提示词中的消息角色只能是 system、user 或 assistant，而这条消息的角色是“${name}”。`,
    },
    place,
  );
}

const MOST_MESSAGES = 200;
const TOO_MANY = {
  en: `A prompt holds at most ${MOST_MESSAGES} messages.`,
  zh: `一个提示词最多 ${MOST_MESSAGES} 条消息。`,
};
const ROLE_IN_BLOCK = {
  en: 'A role starts inside a loop or a condition. Reins fixes the roles before it fills in values, so move it outside.',
  zh: '循环或条件内部出现了角色标记。Reins 会先确定角色再填入变量，请把角色标记移到外面。',
};
const HISTORY_MOVES = {
  en: "Reins sends the conversation after all of the prompt's messages, not at this point. If callers send the customer's words as a message, remove the prompt's last message.",
  zh: 'Reins 会把会话放在提示词的全部消息之后，而不是这个位置。如果调用方以消息形式发送客户的话，请删除提示词的最后一条消息。',
};
const HISTORY_IS_OURS = {
  en: "The conversation comes from the caller's messages or from Reins's memory, not from this variable.",
  zh: '会话记录来自调用方的消息或 Reins 保存的会话，不再通过这个变量传入。',
};

/** Liquid that prints exactly this text. */
export const verbatim = (text: string, isLast = true): string =>
  text.replace(/\{\{[^{}%\n]*\}\}|\{+%?/g, (braces, at) =>
    braces === '{' && (isLast || at < text.length - 1) ? braces : `{% raw %}${braces}{% endraw %}`,
  );

export function liquidOf(pieces: LiquidPiece[]): string {
  let [code, text] = ['', ''];
  for (const piece of pieces) {
    if (piece.kind === 'text') text += piece.text;
    else if ('code' in piece) [code, text] = [code + verbatim(text, false) + piece.code, ''];
  }
  return code + verbatim(text);
}

/** Fills in a template whose values are known now. */
export const renderNow = ({ pieces }: Writer, input: unknown) => compileTemplate(liquidOf(pieces)).render({ input });

const prints = (piece: LiquidPiece) => piece.kind === 'output' || (piece.kind === 'text' && !!piece.text.trim());

/** Each message is rendered alone, so one that reads an earlier message's variable works it out again. */
function withVariables(own: LiquidPiece[], earlier: LiquidPiece[]): string {
  const words = new Set(own.flatMap((piece) => ('code' in piece && piece.code.match(/(?<!\.)\b\w+/g)) || []));
  if (!earlier.some((piece) => 'sets' in piece && words.has(piece.sets ?? ''))) return liquidOf(own);
  const steps = earlier.filter(({ kind, depth }) => depth || kind === 'tag');
  const again = steps.some(({ kind }) => kind !== 'tag')
    ? `{% capture earlier_messages %}${liquidOf(steps)}{% endcapture %}`
    : liquidOf(steps);
  return again + liquidOf(own);
}

/** Splits at the role markers of the template itself, so that no value can start a message. */
export function splitIntoMessages({ pieces, reading }: Writer, first: TemplateMessage['role']): TemplateMessage[] {
  const messages: TemplateMessage[] = [];
  let [role, start] = [first, 0];
  let history: { place: FilePlace; after: number } | undefined;
  let unprinted: LiquidPiece[] = [];

  function close(end: number) {
    const own = pieces.slice(start, end);
    if (own.some(prints)) {
      messages.push({ role, content: withVariables([...unprinted, ...own], pieces.slice(0, start)) });
      unprinted = [];
    } else unprinted.push(...own.filter((piece) => piece.kind === 'tag' && piece.code.startsWith('{% comment')));
    start = end + 1;
  }

  for (const [at, piece] of pieces.entries()) {
    if (piece.kind === 'role') {
      if (piece.depth) throw new ImportError(ROLE_IN_BLOCK, piece.place);
      if (messages.length > MOST_MESSAGES) throw new ImportError(TOO_MANY, piece.place);
      close(at);
      role = roleOf(piece.role, piece.place);
    } else if (piece.kind === 'history') history ??= { place: piece.place, after: at };
  }
  close(pieces.length);
  if (history)
    reading.note('changed', pieces.slice(history.after).some(prints) ? HISTORY_MOVES : HISTORY_IS_OURS, history.place);
  return messages;
}
