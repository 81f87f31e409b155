import { type ChatMessage, isInstruction, type SourcedMessage } from '@/lib/domain/conversation/message';
import { entersHistory } from '../guards/provenance';
import { unsummarised } from '../memory/summary';
import type { Conversation } from '../ports/conversations';
import { type CustomerInput, questionIn, type TurnScope } from '../turn/dialogue';
import type { TurnLog } from '../turn/log';
import type { TurnRequest } from '../turn/request';

/** Our own field never goes upstream. */
export function withoutSource(message: SourcedMessage): ChatMessage {
  if (message.source === undefined) return message;
  const { source: _, ...rest } = message;
  return rest;
}

/**
 * New messages are those after the last assistant message. Material that was never sent is no answer to the
 * customer, though: it is new itself, and ends the old messages only if the customer has spoken since.
 */
function startOfNewMessages(messages: SourcedMessage[]): number {
  const lastRaw = messages.findLastIndex(entersHistory);
  let start = messages.findLastIndex(({ role }, index) => role === 'assistant' && index <= lastRaw) + 1;
  while (start > 0 && !entersHistory(messages[start - 1] as SourcedMessage)) start--;
  return start;
}

const dialogueOf = (messages: SourcedMessage[]) =>
  messages.filter((message) => !isInstruction(message) || !entersHistory(message));

/** The messages before the new ones. */
export function pastOf(messages: SourcedMessage[]): SourcedMessage[] {
  const sent = dialogueOf(messages);
  return sent.slice(0, startOfNewMessages(sent));
}

/** The history is ours, unless the database is away and the request brings more of it than this replica holds. */
const holdsMore = ({ degraded, turns }: Conversation, sent: number) =>
  !degraded || turns.reduce((count, { messages }) => count + messages.length, 0) >= sent;

/** Sorts the request into history, new messages and reference material, and counts what was kept out. */
export function readMessages(
  request: TurnRequest,
  conversation: Conversation | undefined,
  log: TurnLog,
): CustomerInput {
  // What a call brings after a stored response adds to that history, and does not repeat it.
  const continues = conversation && request.chain?.branch;
  const sent = dialogueOf(continues ? request.messages.slice(request.chain?.inputAt) : request.messages);
  const start = startOfNewMessages(sent);
  const isOurs = conversation && !continues && holdsMore(conversation, start);
  const stored = isOurs || continues ? unsummarised(conversation).flatMap(({ messages }) => messages) : [];
  const earlier: SourcedMessage[] = isOurs ? stored : stored.concat(sent.slice(0, start));
  const latest = sent.slice(start);
  const offered = isOurs ? latest : sent;
  const reference = offered.filter((message) => !entersHistory(message));
  const keptOut = reference.length;
  log.measure('contextKeptOut', { count: keptOut, total: offered.length, countBeforeGuards: keptOut });
  for (const source of new Set(reference.map(({ source }) => source)))
    log.addVerdict({ guard: 'provenance', outcome: 'refuse', reason: `source_${source}` });

  const history = earlier.filter(entersHistory).map(withoutSource);
  const newMessages = latest.filter(entersHistory).map(withoutSource);
  const question = questionIn(newMessages.some(({ role }) => role === 'user') ? newMessages : history);
  return { history, newMessages, reference, question, values: request.input ?? {}, maskedValues: request.input };
}

/** Before any guard, context or question. */
export function scopeOf({ input, facts, user }: TurnRequest): TurnScope {
  return {
    input: input ?? {},
    facts: facts ?? {},
    user: user ? { id: user } : {},
    context: {},
    question: '',
    length: 0,
  };
}

export const callerInstructions = (messages: SourcedMessage[]): ChatMessage[] =>
  messages.filter((message) => isInstruction(message) && entersHistory(message)).map(withoutSource);
