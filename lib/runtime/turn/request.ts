import { randomUUID } from 'node:crypto';
import type { SourcedMessage } from '@/lib/domain/conversation/message';
import type { TraceParent } from '@/lib/domain/conversation/traceparent';
import type { AbortSignalLike, OriginalCall } from '../ports/models';

export type Values = Record<string, unknown>;

/** What a caller asks of one turn. */
export type TurnRequest = {
  requestId: string;
  project: string;
  environment: string;
  /** Empty when the call is passed through. */
  prompt: string;
  /** The call names no prompt, and goes as it is to `model`, a `provider/model`. */
  passThrough?: { model: string; original: OriginalCall };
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
