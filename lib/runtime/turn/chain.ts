import type { Conversation } from '../ports/conversations';
import type { TurnRequest } from './request';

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
