import { MINUTE_MS } from '@/lib/domain/time';

const FAILURES_IN_A_ROW = 3;
const WAIT_MS = { shortest: 5000, longest: 10 * MINUTE_MS };

/** Keeps a model that gives no verdicts from using up the budget: it waits about as long as it has been failing. */
export class Backoff {
  readonly #failing = new Map<string, { failures: number; since: number; lastAt: number }>();

  /** Whether the model may be asked now. */
  allows(model: string) {
    const { failures = 0, since = 0, lastAt = 0 } = this.#failing.get(model) ?? {};
    const wait = Math.min(Math.max(lastAt - since, WAIT_MS.shortest), WAIT_MS.longest);
    return failures < FAILURES_IN_A_ROW || Date.now() >= lastAt + wait;
  }

  /** A failing model gets one call at a time. */
  noteCall(model: string) {
    const failing = this.#failing.get(model);
    if (failing) failing.lastAt = Date.now();
  }

  noteResult(model: string, gaveVerdict: boolean) {
    const { failures = 0, since = Date.now() } = this.#failing.get(model) ?? {};
    if (gaveVerdict) this.#failing.delete(model);
    else this.#failing.set(model, { failures: failures + 1, since, lastAt: Date.now() });
  }
}
