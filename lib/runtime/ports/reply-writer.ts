import type { Arm } from '@/lib/domain/bundle/bundle';
import type { Problem } from '@/lib/domain/problem';
import type { Ratio } from '@/lib/domain/ratio/ratio';
import type { ModelReply, Send } from './models';

/** Who answered. A stored reply keeps the names of the turn that made it. */
export type ReplyMetadata = { requestId: string; bundle: string; arm: Arm };

/** Where a turn's reply goes: each protocol has its own. Only guarded text ever reaches it. */
export interface ReplyWriter {
  begin(metadata: ReplyMetadata): void;
  /** Present when the caller wants a stream. All of the reply's text comes through it, before `end`. */
  onDelta?: Send;
  /** A stream answers with its redraws. */
  end(reply: ModelReply): Ratio | undefined;
  fail(problem: Problem): void;
  /** Turns a fault of our own into something that the caller may see. */
  explain(error: unknown): Problem;
}
