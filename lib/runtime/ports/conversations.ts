import type { ChatMessage, MessageSource } from '@/lib/domain/conversation/message';
import type { LoggedResponse, StoredResponses } from './responses';

/** A conversation id belongs to its project, environment and user. */
export type Address = { project: string; environment: string; user?: string; conversation: string };

/** One turn of the log: what came in and what went out, committed together. Never change its messages. */
export type PastTurn = { position: number; at: number; messages: ChatMessage[] };

/** Generated text that stands for every turn up to the position `through`. */
export type Summary = { text: string; through: number };

export type Conversation = {
  address: Address;
  /** An id that is used again after its conversation has ended starts another generation, with no history and no claims. */
  generation: number;
  /** The latest 200 turns at most, oldest first, summarised ones included. */
  turns: readonly PastTurn[];
  /** Older turns than these exist, and no summary covers them. */
  isCut?: boolean;
  /** When its first event was logged. A new conversation has none. */
  startedAt?: number;
  summary?: Summary;
  /** The database is away, so these are only the turns that this replica holds, and `generation` is a guess. */
  degraded?: boolean;
  /** Its latest actions that a person has dealt with, of which the history knows nothing. */
  decided?: { action: string; args: object; state: string }[];
};

/** The right to answer an `Idempotency-Key`. End it with `commit` or `release`. */
export type Reservation = { key: string; holder: string; project: string; user?: string; digest: string };

export type Commit = {
  conversation?: Conversation;
  /** What the customer said, then what we sent. The source is `raw` unless stated. */
  messages: (ChatMessage & { source?: MessageSource })[];
  requestId: string;
  /** `body` is any JSON value. It is stored in the same transaction as the messages. */
  reply?: { reservation: Reservation; body: unknown };
  response?: LoggedResponse;
};

export interface Conversations {
  /** Writes nothing, so a turn that fails leaves nothing. */
  open(address: Address): Promise<Conversation>;
  /** Durable once it resolves. Await it before the reply ends. */
  commit(turn: Commit): Promise<void>;
  /** Of two summaries, the one that reaches further wins. */
  summarize(conversation: Conversation, summary: Summary): Promise<void>;
  /** The user's latest 500 turns in their other conversations, ended ones too, oldest first. */
  archive(conversation: Conversation): Promise<PastTurn[]>;
  /**
   * The stored reply, or the right to make it. A duplicate waits for the first request to end. `request` is everything
   * that the reply depends on: the same key with another request is a Problem.
   */
  reserve(
    call: { project: string; environment: string; user?: string; key: string; request: unknown },
    signal?: AbortSignal,
  ): Promise<{ stored: unknown } | { reservation: Reservation }>;
  /** After a failed turn, so that a retry runs afresh. Harmless after `commit`, and never rejects. */
  release(reservation: Reservation): Promise<void>;
  responses: StoredResponses;
}
