import { randomUUID } from 'node:crypto';
import type { SourcedMessage } from '@/lib/domain/conversation/message';
import type { TraceParent } from '@/lib/domain/conversation/traceparent';
import type { AbortSignalLike, ModelReply, OriginalCall } from '../ports/models';
import type { Branch, Described } from '../ports/responses';

export type Values = Record<string, unknown>;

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

/** What a caller asks of one turn. */
export type TurnRequest = {
  requestId: string;
  project: string;
  environment: string;
  /** Empty when the call is passed through. */
  prompt: string;
  /** The call names no prompt, and goes as it is to `model`, a `provider/model`. */
  passThrough?: { model: string; original: OriginalCall };
  chain?: Chain;
  key?: string;
  user?: string;
  conversation?: string;
  channel?: string;
  locale?: string;
  device?: string;
  scenario?: string;
  messages: SourcedMessage[];
  input?: Values;
  facts?: Values;
  /** The rest of an OpenAI request, which passes through to the model. */
  parameters: Values;
  idempotencyKey?: string;
  parent?: TraceParent;
  /** Decides whether emoji are allowed instead of the draw, so that the playground can show either style. */
  emoji?: boolean;
  /** Served and recorded like any other, but no action runs and no canary counts it. */
  dryRun?: boolean;
  /** In the playground or the sandbox. */
  simulated?: boolean;
  signal?: AbortSignalLike;
};

/** A version 7 UUID: ordered by time, so that an index of turns grows at one end. */
export function newRequestId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
