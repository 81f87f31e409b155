import type { Arm, Lock } from '../bundle/bundle';
import type { Measures } from '../ratio/ratio';
import type { ChatMessage, ChatToolCall } from './message';
import type { TraceParent } from './traceparent';

/** What one guard did. `reason` is a code. `detail` may quote the customer, so it expires with the trace. */
export type Verdict = { guard: string; outcome: 'pass' | 'change' | 'refuse'; reason?: string; detail?: string };

/** `cached` and `cacheWrites` are parts of `input`, and `reasoning` is a part of `output`. */
export type TokenUsage = { input: number; output: number; cached?: number; cacheWrites?: number; reasoning?: number };

/** Why a message was sent to the model. */
export type Origin =
  | 'prompt'
  | 'caller'
  | 'example'
  | 'knowledge'
  | 'context'
  | 'history'
  | 'summary'
  | 'reference'
  | 'guard'
  | 'customer';

export type Attempt = {
  model: string;
  ms: number;
  error?: string;
  /** The settings that the model does not take as they were given. */
  adapted?: string[];
  /** It was made because a call before it failed, to this model or another. */
  retry?: true;
  /** Why the model was passed over, with no call made. */
  skipped?: 'switched_off' | 'breaker_open';
};

/** Everything about a turn that may hold a customer's words. It expires, and can be erased. */
export type Trace = {
  question: string;
  reply: string;
  replyBeforeGuards?: string;
  reasoning?: string;
  toolCalls?: ChatToolCall[];
  input?: Record<string, unknown>;
  facts?: Record<string, unknown>;
  /** What the model was sent, in the pieces that were then laid out as its messages, and one origin for each. */
  messages: ChatMessage[];
  origins: Origin[];
  retrieved: { corpus: string; row: string; score: number }[];
  verdicts: Verdict[];
  attempts: Attempt[];
  /** The prompts that routing passed through, after the one that was asked for. */
  route?: string[];
  lock?: Lock;
  error?: string;
};

export type FinishedTurn = {
  requestId: string;
  startedAt: number;
  project: string;
  environment: string;
  prompt: string;
  bundle: string;
  /** The release that put this bundle on this arm. */
  release: string;
  arm: Arm;
  /** The canary that was running, on whichever arm this turn fell. */
  canary?: string;
  key?: string;
  user?: string;
  conversation?: string;
  channel?: string;
  scenario?: string;
  /** Shared by the turns of one task: the caller's own, or else that of their tool loop. */
  traceId?: string;
  parent?: TraceParent;
  /** The names of the tools that it called, whoever runs them. */
  tools?: string[];
  /** The model that answered, or the one that its error names. None if the turn ended before a reply was asked for. */
  model?: string;
  latencyMs: number;
  firstTokenMs?: number;
  usage?: TokenUsage;
  cost?: number;
  /** A model without a price was used, so `cost` is not the whole of it. */
  unpriced?: boolean;
  /** The problem's code, if the turn failed. */
  error?: string;
  /** If it was passed through: the app's protocol, and its settings in the terms of Chat Completions. */
  appCall?: { api: 'chat' | 'responses' | 'messages'; parameters: Record<string, unknown> };
  measures: Measures;
  trace: Trace;
};
