import { lengthOf } from '@/lib/domain/contract/truncate';
import { type ChatMessage, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import type { Values } from './request';

/** What came with the request, as the input guards read and change it. */
export type CustomerInput = Readonly<{
  /** What was really said before this turn, and in it. */
  history: ChatMessage[];
  newMessages: ChatMessage[];
  /** What was kept out of the history, and is shown for this turn alone. */
  reference: SourcedMessage[];
  question: string;
  /** `reins.input` with its defaults, for schemas and conditions. */
  values: Values;
  /** `reins.input` as it was sent, but masked, for screening and for the trace. */
  maskedValues?: Values;
}>;

/** What templates and conditions can read. */
export type TurnScope = Readonly<{
  input: Values;
  facts: Values;
  user: Values;
  context: Values;
  question: string;
  length: number;
}>;

export const withQuestion = (scope: TurnScope, question: string): TurnScope =>
  question === scope.question ? scope : { ...scope, question, length: lengthOf(question) };

/** The customer's latest words, which may be several messages in a row. */
export function questionIn(messages: ChatMessage[]): string {
  const end = messages.findLastIndex(({ role }) => role === 'user') + 1;
  return messages.slice(startOfQuestion(messages), end).map(textOf).join('\n');
}

/** Where the customer's latest words begin: past the end if there are none. */
export function startOfQuestion(messages: ChatMessage[]): number {
  let start = messages.findLastIndex(({ role }) => role === 'user');
  if (start < 0) return messages.length;
  while (messages[start - 1]?.role === 'user') start--;
  return start;
}
