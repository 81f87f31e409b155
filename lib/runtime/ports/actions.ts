import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import type { Action, ActionStep } from '@/lib/domain/prompt/sections/actions';
import type { Wording } from '@/lib/domain/wording';
import type { Conversation, Conversations, Reservation } from './conversations';
import type { Plugins } from './plugins';

/** The turn on whose behalf something is done. */
export type TurnContext = Pick<FinishedTurn, 'project' | 'environment' | 'prompt' | 'bundle' | 'requestId' | 'user'> & {
  conversation?: Conversation;
  /** The conversation that this turn will have begun, if its response is continued. */
  opening?: Conversation;
  /** With it, a retry never repeats an action. */
  reservation?: Reservation;
  /** The customer's message, for the person who decides in the inbox. */
  question: string;
  /** What was said so far, wherever no stored conversation has claims to say what was done. Otherwise empty. */
  dialogue: ChatMessage[];
};

/** A step, with the version and settings of its plugin if it has one. */
export type PlannedStep = ActionStep & { pinned?: { fingerprint: string; settings?: object } };

export type ActionRequest = {
  turnContext: TurnContext;
  action: Action;
  plan: PlannedStep[];
  args: Record<string, unknown>;
  /**
   * No other run of the action may share these values, within this conversation if there is one. With `marks`, the
   * conversation is known only by its history: it is this turn, and those that were marked with one of `earlier`.
   */
  once: { values: unknown[]; conversation?: Conversation; marks?: { now: string; earlier: string[] } };
};

export type Denial =
  | 'already_done'
  | 'already_waiting'
  | 'outcome_unknown'
  | 'failed_before'
  | 'throttled'
  | 'daily_limit'
  | 'total_limit';

/** `waiting` is for a person, and `unknown` may or may not have happened. */
export type ActionOutcome = { state: 'done' | 'failed' | 'unknown' | 'waiting' | 'running'; result?: unknown };

export interface Actions {
  /** A unique insert, within the action's limits. Durable once it resolves. */
  claim(request: ActionRequest): Promise<{ id: string } | { denied: Denial }>;
  /** Runs a claimed action that is not the caller's to run. */
  run(id: string): Promise<ActionOutcome>;
  /** Says that a caller who names nobody got this turn's reply, so the same request is no longer a retry. Never rejects. */
  answered(turn: Pick<FinishedTurn, 'project' | 'requestId' | 'startedAt'>): Promise<void>;
  /** Gives back claims whose tool calls never left Reins. Never rejects. */
  unclaim(ids: string[]): Promise<void>;
  /** Puts a reply that the customer did not get into the inbox. */
  holdReply(turnContext: TurnContext, held: { reply: string; why: Wording }): Promise<void>;
  /** Tells the inbox that a reply broke its contract. `checks` are codes, never a customer's words. */
  alert(turnContext: TurnContext, broken: { checks: string[] }): void;
}

export interface Webhooks {
  /** Posts a signed event to an endpoint that an admin has set up. The JSON or text of a 2xx answer, else a Problem. */
  ask(project: string, webhook: string, event: { type: string; data: unknown }, timeoutMs: number): Promise<unknown>;
}

export type ActionPorts = { conversations: Conversations; actions: Actions; webhooks: Webhooks; plugins: Plugins };
