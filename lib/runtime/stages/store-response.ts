import type { ChatMessage } from '@/lib/domain/conversation/message';
import { entersHistory } from '../guards/provenance';
import { unsummarised } from '../memory/summary';
import type { Commit, Conversations } from '../ports/conversations';
import type { ModelReply } from '../ports/models';
import { openedBy, responseIdOf } from '../turn/chain';
import type { CustomerInput } from '../turn/dialogue';
import type { StartedTurn } from './assign';
import { callerInstructions, withoutSource } from './read-messages';
import { toolCallMessage } from './rounds';

const messageOf = ({ text, reasoning, toolCalls }: ModelReply): ChatMessage =>
  toolCalls.length ? toolCallMessage(text, reasoning, toolCalls) : { role: 'assistant', content: text };

/** The history that the call brought, as the guards left it. */
function broughtHistory({ conversation }: StartedTurn, { history }: CustomerInput) {
  const stored = conversation ? unsummarised(conversation) : [];
  return history.slice(stored.reduce((count, { messages }) => count + messages.length, 0));
}

/** The turn's commit, with all that a later call needs to continue from it. */
export async function responseCommit(
  conversations: Conversations,
  turn: StartedTurn,
  input: CustomerInput,
  reply: ModelReply,
  commit: Commit,
): Promise<Commit> {
  const { request, startedAt } = turn;
  const { project, environment, user, conversation: name, chain, passThrough } = request;
  if (!chain?.describe) return commit;
  const id = responseIdOf(request.requestId);
  const own = request.messages.slice(chain.inputAt);
  const conversation =
    turn.conversation ??
    chain.branch?.conversation ??
    (name ? await conversations.open({ project, environment, user, conversation: name }) : openedBy(request));
  return {
    ...commit,
    conversation,
    messages: passThrough ? [...own.filter(entersHistory).map(withoutSource), messageOf(reply)] : commit.messages,
    response: {
      ...chain.describe(id, reply),
      id,
      previous: chain.branch?.id,
      brought: passThrough ? [] : [...callerInstructions(own), ...broughtHistory(turn, input)],
      isPassedThrough: Boolean(passThrough),
      startedAt,
    },
  };
}
