import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { isObject } from '@/lib/domain/json';
import type { Action } from '@/lib/domain/prompt/sections/actions';
import type { ActionPorts, ActionRequest, TurnContext } from '../ports/actions';
import type { Values } from '../turn/request';
import { pairToolCalls } from '../weave/pair-tool-calls';
import { parseArguments, type Refused } from './check';
import { hashKey } from './keys';
import { isRefusalResult } from './tool-results';

/** How far back a history is searched for the turn that ran an action. */
const MOST_MARKS = 500;

const valueAt = (scope: unknown, path: string) =>
  path.split('.').reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : null), scope);

/** A model may order keys as it likes, and write an order's number with or without quotes. */
function comparable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(comparable);
  if (!isObject(value)) return String(value).trim();
  return Object.keys(value)
    .sort()
    .map((key) => [key, comparable(value[key])]);
}

/** It may also leave an optional argument out on one turn, and write it empty on the next. */
const filledIn = (args: unknown) =>
  Object.fromEntries(Object.entries(args as Values).filter(([, value]) => value !== null && value !== ''));

/** The values that two runs must share to be the same. */
function valuesOf({ once_per }: Action, scope: Values, user?: string): unknown[] | Refused {
  if (!once_per.length) return [comparable(filledIn(scope.args))];
  const values: unknown[] = [];
  for (const part of once_per.toSorted()) {
    if (part === 'conversation') continue;
    const value = part === 'user' ? user : valueAt(scope, part);
    if (value == null || value === '')
      return part === 'user' ? { refused: 'no_user' } : { refused: 'missing_value', detail: part };
    values.push(part, part === 'user' ? user : comparable(value));
  }
  return values;
}

/** Whether the dialogue shows a call with these values that was not refused. It shows no past facts or input. */
function isShownIn({ dialogue, user }: TurnContext, action: Action, values: unknown[]): boolean {
  const paired = pairToolCalls(dialogue);
  return paired.some(({ tool_calls }, at) =>
    tool_calls?.some(({ function: call }, index) => {
      if (call.name !== action.name || isRefusalResult(textOf(paired[at + 1 + index] as ChatMessage))) return false;
      const parsed = parseArguments(action, call.arguments);
      return 'args' in parsed && hashKey(valuesOf(action, parsed, user)) === hashKey(values);
    }),
  );
}

/**
 * A caller's history lacks the calls that Reins ran, and some apps keep only text. So a run is marked with the last
 * two messages before it, which the next turns send again, even from a history that has lost its start.
 */
function marksIn(dialogue: ChatMessage[]) {
  const said = dialogue.slice(-MOST_MARKS).map((message) => [message.tool_call_id, textOf(message).trim()]);
  const marks = said.map((message, at) => hashKey(said[at - 1], message));
  return { now: marks.pop() ?? '', earlier: marks };
}

/** What makes this run the same as another. By default, the same arguments in the same conversation. */
export async function idempotencyScopeOf(
  action: Action,
  scope: Values,
  turnContext: TurnContext,
  { conversations }: ActionPorts,
): Promise<ActionRequest['once'] | Refused> {
  const { project, environment, user, conversation, opening, requestId, dialogue } = turnContext;
  const { once_per, idempotent } = action;
  const isDefault = !once_per.length;
  // One turn never does the very same thing twice.
  if (once_per.includes('turn') || (isDefault && idempotent)) return { values: [requestId, comparable(scope.args)] };

  const values = valuesOf(action, scope, user);
  if ('refused' in values) return values;
  const isAnonymous = !conversation && !user;
  if (isAnonymous && once_per.includes('conversation'))
    return opening ? { values, conversation: opening } : { refused: 'no_conversation' };
  if (isShownIn(turnContext, action, values)) return { refused: 'already_done' };
  if (!isDefault && !once_per.includes('conversation')) return { values };
  if (isAnonymous) return { values, marks: marksIn(dialogue) };
  // A caller that names only the user has one running conversation with them.
  return {
    values,
    conversation: conversation ?? (await conversations.open({ project, environment, user, conversation: '' })),
  };
}
