import { isInstruction, type Message, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import { isRefusalNote } from '../actions/notes';
import { entersHistory } from '../guards/provenance';
import { unsummarised } from '../memory/summary';
import type { Conversation } from '../ports/conversations';
import { note, questionIn, type Run, setQuestion } from '../run';

/** Our own field never goes upstream. */
function withoutSource(message: SourcedMessage): Message {
  if (message.source === undefined) return message;
  const { source: _, ...rest } = message;
  return rest;
}

/**
 * New messages are those after the last assistant message. Material that was never sent is no answer to the
 * customer, though: it is new itself, and ends the old messages only if the customer has spoken since.
 */
function startOfNews(messages: SourcedMessage[]): number {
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
  return sent.slice(0, startOfNews(sent));
}

/** The history is ours, unless the database is away and the request brings more of it than this replica holds. */
const holdsMore = ({ degraded, turns }: Conversation, sent: number) =>
  !degraded || turns.reduce((count, { messages }) => count + messages.length, 0) >= sent;

/** Sorts the request into history, news and reference material, and counts what was kept out. */
export function readMessages(run: Run) {
  const { conversation, turn } = run;
  const sent = dialogueOf(run.request.messages);
  const start = startOfNews(sent);
  const ours = conversation && holdsMore(conversation, start) ? conversation : undefined;
  const earlier = ours ? unsummarised(ours).flatMap(({ messages }) => messages) : sent.slice(0, start);
  const news = sent.slice(start);
  const offered = ours ? news : sent;
  const keptOut = offered.filter((message) => !entersHistory(message));

  run.history = earlier.filter(entersHistory).map(withoutSource);
  run.news = news.filter(entersHistory).map(withoutSource);
  run.reference = keptOut;
  setQuestion(run, questionIn(run.news.some(({ role }) => role === 'user') ? run.news : run.history));
  turn.measures.contextKeptOut = { count: keptOut.length, total: offered.length, countBeforeGuards: keptOut.length };
  for (const source of new Set(keptOut.map(({ source }) => source)))
    note(run, 'provenance', 'refuse', `source_${source}`);
}

/** What a turn with no answer still leaves in the history: whatever ran, in Reins or at the caller, has happened. */
export function whatRan({ news, answeredCalls }: Run): Message[] | undefined {
  const isResult = (message: Message) => message.role === 'tool' && !isRefusalNote(textOf(message));
  const kept = answeredCalls.some(isResult) ? [...news, ...answeredCalls] : news.filter(isResult);
  return kept.length ? kept : undefined;
}

export const callerInstructions = ({ request }: Run): Message[] =>
  request.messages.filter((message) => isInstruction(message) && entersHistory(message)).map(withoutSource);
