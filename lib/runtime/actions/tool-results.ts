import type { ActionOutcome, Denial } from '../ports/actions';
import type { Conversation } from '../ports/conversations';

export type ActionRefusal =
  | Denial
  | 'unknown_action'
  | 'bad_arguments'
  | 'facts'
  | 'plugin'
  | 'no_conversation'
  | 'no_user'
  | 'missing_value'
  | 'too_many_calls'
  | 'no_database';

const WHY: Record<ActionRefusal, string> = {
  unknown_action: 'There is no such action.',
  bad_arguments: 'Its arguments are not valid. Correct them, or ask the customer for what is missing.',
  facts: 'A condition for it is not met.',
  plugin: 'A check on it did not pass.',
  no_conversation: 'It may run once per conversation, and this conversation is not identified.',
  no_user: 'It may run once per customer, and this customer is not identified.',
  missing_value: 'A value that identifies it is missing.',
  too_many_calls: 'Too many actions were asked for at once.',
  no_database: 'It cannot be recorded at the moment.',
  already_done: 'It was already done, and is not done twice.',
  already_waiting: 'It was already asked for, and is waiting for a member of staff to confirm it.',
  outcome_unknown: 'It was already tried, and a member of staff is checking whether it went through.',
  failed_before: 'It was already tried and failed. A member of staff will follow it up.',
  throttled: 'It was done too recently for this customer.',
  daily_limit: "This customer has reached the day's limit for it.",
  total_limit: "The day's limit for it has been reached.",
};

/** What the model is told in place of a result. */
export const refusalResult = (reason: ActionRefusal, detail?: string) =>
  JSON.stringify({
    status: 'refused',
    reason,
    message: `${WHY[reason]} It was not run now. Answer the customer in words.`,
    detail,
  });

export const isRefusalResult = (result: string) => result.startsWith('{"status":"refused"');

const OUTCOMES: Record<ActionOutcome['state'], string> = {
  done: 'It was done.',
  running: 'It has started and is not finished yet. Do not say that it is done.',
  waiting: 'It is waiting for a member of staff to confirm it. Do not say that it is done.',
  failed: 'It failed. A member of staff will follow it up.',
  unknown: 'It may or may not have gone through. A member of staff will check. Do not say that it is done.',
};

export const outcomeResult = ({ state, result }: ActionOutcome) =>
  JSON.stringify({ status: state, message: OUTCOMES[state], result });

const OUTCOME_STARTS = Object.entries(OUTCOMES).map(([status, message]) =>
  JSON.stringify({ status, message }).slice(0, -1),
);

/** Whether Reins wrote this result, and not the caller. */
export const isOwnResult = (result: string) =>
  isRefusalResult(result) || OUTCOME_STARTS.some((start) => result.startsWith(start));

/** For the model, whose history still says that these actions are waiting. */
export const describeDecisions = (conversation?: Conversation) =>
  conversation?.decided &&
  `Staff have since dealt with these actions. Their state is now: ${JSON.stringify(conversation.decided)}`;
