import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { AbortSignalLike } from '@/lib/runtime/ports/models';
import { failureOfStatus } from '../upstream-error';

const LARGEST_REPLY_BYTES = 64 << 20;
const LARGEST_ERROR_BYTES = 64 << 10;

/** Takes the body of a successful response. Any method may throw. */
export type Consumer<Result> = {
  /** `progress` restarts the timeout, and `complete` ends the call without waiting for the connection. */
  read(bytes: Buffer): 'waiting' | 'progress' | 'complete';
  end(): Result;
  /** Whether what has come is whole, should the connection now break or stall. */
  isWhole(): boolean;
};

/** One request, as undici's callbacks: streams and async iterators would double its cost. */
export class Exchange<Result> implements Dispatcher.DispatchHandler {
  private controller?: Dispatcher.DispatchController;
  private refusal?: { status: number; headers: IncomingHttpHeaders; parts: Buffer[] };
  private bytes = 0;
  private answered = false;
  private settled = false;
  private readonly timer: NodeJS.Timeout;
  private readonly hangUp = () => this.fail(new ModelFailure('cancelled'));

  constructor(
    private readonly consumer: Consumer<Result>,
    private readonly resolve: (result: Result) => void,
    private readonly reject: (error: unknown) => void,
    timeout: number,
    private readonly signal?: AbortSignalLike,
  ) {
    this.timer = setTimeout(() => this.breakOff(new ModelFailure('timeout', `${timeout} ms`)), timeout);
    signal?.addEventListener('abort', this.hangUp);
  }

  onRequestStart(controller: Dispatcher.DispatchController) {
    this.controller = controller;
    if (this.settled) this.disconnect();
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders) {
    this.answered = true;
    if (status >= 300) this.refusal = { status, headers, parts: [] };
  }

  onResponseData(_: unknown, bytes: Buffer) {
    if (this.settled) return;
    this.bytes += bytes.length;
    if (this.bytes > (this.refusal ? LARGEST_ERROR_BYTES : LARGEST_REPLY_BYTES))
      return this.breakOff(new ModelFailure('malformed', 'it is larger than 64 MB'));
    if (this.refusal) return void this.refusal.parts.push(bytes);
    try {
      const state = this.consumer.read(bytes);
      if (state === 'progress') this.timer.refresh();
      // The timer runs on, to drop a connection that never ends.
      else if (state === 'complete') this.conclude();
    } catch (error) {
      this.fail(error);
    }
  }

  onResponseEnd() {
    clearTimeout(this.timer);
    this.controller = undefined;
    this.conclude();
  }

  onResponseError(_: unknown, error: Error & { code?: string }) {
    this.controller = undefined;
    this.breakOff(new ModelFailure(this.answered ? 'cut_off' : 'unreachable', error.code ?? error.name));
  }

  private breakOff(failure: ModelFailure) {
    if (this.refusal || this.consumer.isWhole()) this.conclude();
    this.fail(failure);
  }

  private conclude() {
    if (this.settled) return;
    try {
      const { refusal } = this;
      if (refusal) throw failureOfStatus(refusal.status, refusal.headers, Buffer.concat(refusal.parts).toString());
      this.resolve(this.consumer.end());
      this.settle();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown) {
    this.reject(error);
    this.settle();
    this.disconnect();
  }

  private settle() {
    this.settled = true;
    this.signal?.removeEventListener('abort', this.hangUp);
  }

  private disconnect() {
    clearTimeout(this.timer);
    const { controller } = this;
    this.controller = undefined;
    controller?.abort(new ModelFailure('cancelled'));
  }
}
