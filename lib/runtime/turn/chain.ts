import type { Conversation } from '../ports/conversations';
import type { ModelReply } from '../ports/models';
import type { Branch, Described } from '../ports/responses';
import type { TurnRequest } from './request';

/**
 * A call of the Responses API, which may continue an earlier one and be continued itself.
 *
 * Nobody can tell whether a first call will be continued by its id, sent again as history, or left alone. So a chain's
 * own conversation keeps history and claims but names no customer: arms, emoji and a canary's counts go by the user
 * and the conversation that the app names, as in every other protocol.
 */
export type Chain = {
  branch?: Branch;
  /** Where the call's own input starts among the messages, after its instructions and the branch. */
  inputAt: number;
  /** Absent if nothing is to be stored. */
  describe?(id: string, reply: ModelReply): Described;
};

export type ChainedRequest = TurnRequest & { chain?: Chain };

export const responseIdOf = (requestId: string) => `resp_${requestId.replaceAll('-', '')}`;
export const isResponseId = (id: string) => /^resp_[\da-f]{32}$/.test(id);
/** A request's id begins with its time. */
export const startOfResponse = (id: string) => Number.parseInt(id.slice(5, 17), 16);

/** The conversation that a first response opens. Its name is new, so there is nothing to read. */
export const openedBy = ({ project, environment, user, requestId }: TurnRequest): Conversation => ({
  address: { project, environment, user, conversation: responseIdOf(requestId) },
  generation: 0,
  turns: [],
});
