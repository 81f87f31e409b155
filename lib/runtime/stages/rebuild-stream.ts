import type { Ports } from '../ports';
import type { Delta } from '../ports/models';
import type { ReplyWriter } from '../ports/reply-writer';
import { clientClosed } from '../turn/problems';
import type { TurnAnswer } from './answer';
import { metadataOf, type StartedTurn } from './assign';
import type { TurnEnding } from './record';

/** The way from the guards to the writer, which makes its own frames. A reply that was held back goes out at the end. */
export function rebuildStream(clock: Pick<Ports, 'now'>, turn: StartedTurn, writer: ReplyWriter) {
  const { request, startedAt } = turn;
  let firstTokenMs: number | undefined;
  function send(delta: Delta) {
    firstTokenMs ??= clock.now() - startedAt;
    writer.onDelta?.(delta);
  }

  writer.begin(metadataOf(turn));
  return {
    /** Present when the caller wants a stream. */
    send: writer.onDelta && send,

    /** A fallback is never added to half a reply. */
    isOpenToFallback: () => firstTokenMs === undefined && !request.signal?.aborted,

    end(answer: TurnAnswer): TurnEnding {
      if (writer.onDelta && firstTokenMs === undefined) send(answer.reply);
      const redraws = writer.end(answer.reply);
      return { latencyMs: clock.now() - startedAt, firstTokenMs, answer, redraws, problem: answer.problem };
    },

    fail(error: unknown): TurnEnding {
      const problem = request.signal?.aborted ? clientClosed() : writer.explain(error);
      writer.fail(problem);
      return { latencyMs: clock.now() - startedAt, firstTokenMs, problem };
    },
  };
}
export type RebuiltStream = ReturnType<typeof rebuildStream>;
