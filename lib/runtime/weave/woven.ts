import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Origin } from '@/lib/domain/conversation/turn';
import { layOut } from './layout';
import type { Tag } from './tags';

/** What the model is sent, piece by piece, as a trace keeps it. */
export type WovenMessages = Readonly<{
  messages: ChatMessage[];
  origins: Origin[];
  /** Where the standing instructions end, and where the customer's words begin. */
  dialogueAt: number;
  questionAt: number;
}>;

export const NO_MESSAGES: WovenMessages = { messages: [], origins: [], dialogueAt: 0, questionAt: 0 };

/** With an operator note for this turn alone, just before the customer's words. */
export const withNote = (woven: WovenMessages, origin: Origin, content: string): WovenMessages => ({
  messages: woven.messages.toSpliced(woven.questionAt, 0, { role: 'system', content }),
  origins: woven.origins.toSpliced(woven.questionAt, 0, origin),
  dialogueAt: woven.dialogueAt,
  questionAt: woven.questionAt + 1,
});

export const withAppended = (woven: WovenMessages, origin: Origin, more: ChatMessage[]): WovenMessages => ({
  ...woven,
  messages: woven.messages.concat(more),
  origins: woven.origins.concat(more.map(() => origin)),
});

export const layOutWoven = ({ messages, dialogueAt }: WovenMessages): ChatMessage[] =>
  layOut(messages.slice(0, dialogueAt), messages.slice(dialogueAt));

const TAGGED_BY_US: Origin[] = ['example', 'knowledge', 'reference', 'summary', 'guard'];

/** Whether the model has a tag only from Reins. A prompt may ask for `<reply>` itself, and a row may hold one. */
export function isOurTag({ messages, origins, dialogueAt }: WovenMessages, name: Tag): boolean {
  if (name === 'operator_notes') return true;
  const [written, escaped] = [`<${name}>`, `&#60;${name}>`];
  const isOurs = (at: number) => at >= dialogueAt && TAGGED_BY_US.includes(origins[at] as Origin);
  const holding = messages.map(textOf).flatMap((text, at) => {
    if (text.includes(escaped)) return false;
    return text.includes(written) ? isOurs(at) : [];
  });
  return holding.length > 0 && holding.every(Boolean);
}
