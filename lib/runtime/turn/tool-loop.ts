import { createHash } from 'node:crypto';
import { type ChatMessage, type ChatToolCall, textOf } from '@/lib/domain/conversation/message';
import { parseJson } from '@/lib/domain/json';
import type { TurnCaches } from '../ports/caches';
import type { TurnRequest } from './request';

/** Without its tool's name, a random id is longer than this. `call_0` and `functions.search:0` are not. */
const LONGEST_NUMBERED_ID = 19;
/** Enough to tell one customer's "yes" from another's, and few enough to outlast an app's cuts to its history. */
const MESSAGES_BEFORE = 6;
const LONGEST_WAIT_MS = 60_000;
const MOST_WAITING = 100;

const digest = (...parts: unknown[]) => createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/**
 * Where the loop that is still open at the end begins, or -1. It ends at a reply in words, or at calls that were never
 * answered. A user's message after the results does not end it: agents put reminders and screenshots there.
 */
function startOfLoop(messages: ChatMessage[]): number {
  let start = -1;
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at] as ChatMessage;
    if (message.role === 'tool' || message.tool_calls?.length) start = at;
    else if (message.role === 'assistant' && messages[at + 1]?.role !== 'assistant') break;
    else if (message.role === 'user' && messages[at - 1]?.role === 'assistant') break;
  }
  return start;
}

/** Clients parse the arguments, and write them anew. */
const callOf = ({ id, function: call }: ChatToolCall) => [id, call.name, parseJson(call.arguments) ?? call.arguments];

/** Instructions are left out, since a hand-off changes them, and so are words beside a call, which clients drop. */
const wordsOf = (messages: ChatMessage[]) =>
  messages.flatMap((message): unknown[] => {
    if (message.tool_calls?.length) return message.tool_calls.map(callOf);
    return message.role === 'user' || message.role === 'tool' ? [textOf(message)] : [];
  });

type Step = {
  request: TurnRequest;
  startedAt: number;
  /** All that was said up to this turn, and the calls that the turn hands to the caller. */
  before: ChatMessage[];
  calls: ChatToolCall[];
  failed: boolean;
};

/**
 * The trace of the tool loop that a turn opens or continues. It is a digest of the loop's first call, which every later
 * turn brings back, so replicas agree on it without sharing anything.
 */
export function traceOfLoop(caches: TurnCaches, step: Step): string | undefined {
  const { request, before, calls } = step;
  const messages: ChatMessage[] = calls.length ? [...before, { role: 'assistant', tool_calls: calls }] : before;
  const start = startOfLoop(messages);
  const first = messages[start];
  if (!first) return;
  const scope = [request.project, request.environment, request.user];
  const [call] = first.tool_calls ?? [];
  const id = call?.id ?? first.tool_call_id ?? '';
  if (id.replace(call?.function.name ?? '', '').length > LONGEST_NUMBERED_ID) return digest(scope, id);
  if (!call) return;

  const lead = wordsOf(messages.slice(0, start)).slice(-MESSAGES_BEFORE);
  const traceId = digest(scope, request.conversation, lead, callOf(call));
  const saidUpTo = (end: number) => digest(traceId, wordsOf(messages.slice(start, end)));
  const asked = start < before.length && saidUpTo(before.findLastIndex(({ tool_calls }) => tool_calls?.length) + 1);
  return tellApart(caches.waitingLoops, step, traceId, asked, calls.length > 0 && saidUpTo(messages.length));
}

/**
 * Two loops with numbered calls may begin with the very same words, and then nothing in a request tells them apart.
 * The second gets a trace of its own, and results go to the waiting loops in order.
 */
function tellApart(
  loops: TurnCaches['waitingLoops'],
  { request, startedAt, failed }: Step,
  shared: string,
  answers: string | false,
  awaits: string | false,
) {
  const isRecent = ({ at }: { at: number }) => at > startedAt - LONGEST_WAIT_MS;
  let traceId = shared;
  if (answers) {
    const waiting = loops.get(answers) ?? [];
    const loop = waiting.find(isRecent) ?? waiting.at(-1);
    traceId = loop?.traceId ?? shared;
    // It stays as the last resort, for a step that is asked again.
    if (loop && !failed) loop.at = 0;
  } else {
    if (loops.get(shared)) traceId = digest(request.requestId);
    loops.set(shared, []);
  }
  if (awaits) {
    const waiting = (loops.get(awaits) ?? []).filter(isRecent).slice(-MOST_WAITING);
    loops.set(awaits, [...waiting, { traceId, at: startedAt }]);
  }
  return traceId;
}
