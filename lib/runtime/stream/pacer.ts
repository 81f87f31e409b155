import type { Ratio } from '@/lib/domain/ratio/ratio';
import type { Delta } from '../ports/models';

export const WINDOW_MS = 120;

/** Sends the first output at once, and then at most one frame a window, by a timer, so that a stall holds nothing back. */
export function createPacer(send: (delta: Delta) => void) {
  let text = '';
  let reasoning = '';
  let frames = 0;
  let firstAt = 0;
  let timer: NodeJS.Timeout | undefined;

  function take(): Delta {
    const delta = { text, reasoning };
    if ((text || reasoning) && frames++ === 0) firstAt = performance.now();
    text = '';
    reasoning = '';
    return delta;
  }

  function flush() {
    timer = undefined;
    if (!text && !reasoning) return;
    timer = setTimeout(flush, WINDOW_MS);
    send(take());
  }

  return {
    push(delta: Delta) {
      text += delta.text ?? '';
      reasoning += delta.reasoning ?? '';
      if (!timer) flush();
    },

    /** Stops the timer and returns what is unsent, to go out with the end of the reply. */
    end(): Delta {
      clearTimeout(timer);
      return take();
    },

    /** Frames after the first, over seconds: ours, and the upstream's had they been passed through. */
    redraws(upstreamFrames: number): Ratio {
      const ms = frames ? Math.max(performance.now() - firstAt, frames * WINDOW_MS) : 0;
      return { count: Math.max(0, frames - 1), total: ms / 1000, countBeforeGuards: Math.max(0, upstreamFrames - 1) };
    },
  };
}
