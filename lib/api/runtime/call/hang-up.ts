import type { ServerResponse } from 'node:http';
import type { AbortSignalLike } from '@/lib/runtime/ports/models';

/** Says when the caller leaves before the reply has ended. An AbortController costs a few percent of a whole turn. */
export class CallerHangUp implements AbortSignalLike {
  aborted = false;
  private listeners: (() => void)[] = [];

  constructor(response: ServerResponse) {
    response.on('close', () => {
      if (response.writableEnded) return;
      this.aborted = true;
      for (const listener of this.listeners) listener();
    });
  }

  addEventListener(_type: 'abort', listener: () => void) {
    this.listeners.push(listener);
  }

  removeEventListener(_type: 'abort', listener: () => void) {
    this.listeners = this.listeners.filter((other) => other !== listener);
  }
}
