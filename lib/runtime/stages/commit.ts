import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { isRefusalResult } from '../actions/tool-results';
import type { Conversations, Reservation } from '../ports/conversations';
import type { ModelReply } from '../ports/models';
import type { ReplyMetadata, ReplyWriter } from '../ports/reply-writer';
import type { CustomerInput } from '../turn/dialogue';
import { clientClosed } from '../turn/problems';
import type { TurnRequest } from '../turn/request';
import type { TurnAnswer } from './answer';
import { metadataOf, type StartedTurn, type TurnIo } from './assign';
import { responseCommit } from './store-response';

/** As it is stored, under an idempotency key. */
type StoredReply = { heading: ReplyMetadata; reply: ModelReply };

/** Replays the reply that the request's idempotency key already has, or holds the key while `run` makes one. */
export async function reserveReply(
  conversations: Conversations,
  request: TurnRequest,
  writer: ReplyWriter,
  run: (reservation: Reservation) => Promise<void>,
) {
  const { project, environment, user, idempotencyKey: key = '', signal } = request;
  const { passThrough, conversation, messages, input, facts, parameters, dryRun, chain } = request;
  const prompt = passThrough?.model ?? request.prompt;
  // A replay names the first call's response, so that must have been stored, and on the same branch.
  const stored = chain?.describe && { after: chain.branch?.id };
  const asked = { prompt, conversation, messages, input, facts, parameters, dryRun, stored };
  const waiting = new AbortController();
  signal?.addEventListener('abort', () => waiting.abort());
  const held = await conversations.reserve({ project, environment, user, key, request: asked }, waiting.signal);
  if ('reservation' in held) return run(held.reservation).finally(() => conversations.release(held.reservation));
  const { heading, reply } = held.stored as StoredReply;
  writer.begin(heading);
  writer.onDelta?.(reply);
  writer.end(reply);
}

/** What a turn with no answer still leaves in the history: whatever ran, in Reins or at the caller, has happened. */
function whatRan({ newMessages }: CustomerInput, actionMessages: ChatMessage[]): ChatMessage[] | undefined {
  const isResult = (message: ChatMessage) => message.role === 'tool' && !isRefusalResult(textOf(message));
  const kept = actionMessages.some(isResult) ? [...newMessages, ...actionMessages] : newMessages.filter(isResult);
  return kept.length ? kept : undefined;
}

/** Where a turn that is no stored response is logged. In a chain's own conversation, no branch would ever lead to it. */
const linearLog = ({ request, conversation }: StartedTurn) => (request.conversation ? conversation : undefined);

/** Durable before the reply ends, and before the caller sees any action. */
export function commitAnswer({ ports, log }: TurnIo, turn: StartedTurn, input: CustomerInput, answer: TurnAnswer) {
  const { request, conversation, reservation, startedAt } = turn;
  const { project, requestId, user, signal, chain } = request;
  const { reply, said } = answer;
  const { actionMessages } = log.read();
  if (signal?.aborted) throw clientClosed();
  const isAnswered = !conversation && !reservation && !user && said && actionMessages.length;
  const answered = isAnswered && ports.actions.answered({ project, requestId, startedAt });
  if (!conversation && !reservation && !chain?.describe) return answered;
  const messages = said ? [...input.newMessages, ...said] : whatRan(input, actionMessages);
  const body: StoredReply = { heading: metadataOf(turn), reply };
  const { conversations } = ports;
  const commit = {
    conversation: messages && linearLog(turn),
    messages: messages ?? [],
    requestId,
    reply: reservation && { reservation, body },
  };
  if (!chain?.describe) return conversations.commit(commit);
  const withResponse = responseCommit(conversations, turn, input, reply, commit);
  return Promise.all([answered, withResponse.then((whole) => conversations.commit(whole))]);
}

/** Never rejects: the caller is owed the turn's own error, and the claims hold even if this fails too. */
export async function commitFailure(io: TurnIo, turn: StartedTurn, input: CustomerInput, unsent?: TurnAnswer) {
  await unsent?.undo?.();
  const [conversation, { request }] = [linearLog(turn), turn];
  const messages = whatRan(input, io.log.read().actionMessages);
  if (messages)
    await io.ports.conversations.commit({ conversation, messages, requestId: request.requestId }).catch(() => {});
}
