import type { AbortSignalLike } from '../ports/models';
import { ModelFailure } from './failure';

const FIRST_BACKOFF_MS = 200;
const LONGEST_WAIT_MS = 10_000;
const LONGEST_WAIT_WITH_FALLBACK_MS = 2000;

type RetryState = { tries: number; retries: number; timeout: number; hasFallback: boolean };

/** How long to wait before trying the same model again, or undefined to give it up. */
export function retryDelay(failure: ModelFailure, { tries, retries, timeout, hasFallback }: RetryState) {
  if (!failure.traits.retryable || tries > retries) return undefined;
  // The customer has already waited a whole timeout.
  if (failure.kind === 'timeout') return hasFallback || tries > 1 ? undefined : 0;
  if (failure.retryAfterMs === undefined) return FIRST_BACKOFF_MS * 2 ** (tries - 1) * (0.5 + Math.random() / 2);
  const longest = hasFallback ? LONGEST_WAIT_WITH_FALLBACK_MS : Math.min(LONGEST_WAIT_MS, Math.max(timeout, 2000));
  return failure.retryAfterMs <= longest ? failure.retryAfterMs : undefined;
}

/** Waits, but no longer than the caller does. */
export const pause = (ms: number, signal?: AbortSignalLike) =>
  new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
  });

/** For a call that has no fallback and no stream. */
export async function withRetries<Result>(call: () => Promise<Result>, signal?: AbortSignalLike): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (failure) {
      const state = { tries, retries: 2, timeout: LONGEST_WAIT_MS, hasFallback: false };
      const delay = failure instanceof ModelFailure ? retryDelay(failure, state) : undefined;
      if (delay === undefined) throw failure;
      await pause(delay, signal);
      if (signal?.aborted) throw new ModelFailure('cancelled');
    }
  }
}
