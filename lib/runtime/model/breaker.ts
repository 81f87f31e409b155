import { RecentCalls } from './recent-calls';

const LEAST_CALLS = 20;
const LEAST_FAILURES = 5;
/** Enough to move traffic to a fallback. */
const UNHEALTHY_SHARE = 0.03;
/** With nothing to fall back on, most calls must fail, and so must this many of the latest. */
const DOWN_STREAK = 10;
const COOL_DOWN_MS = 5000;
const PROBE_EVERY_MS = 1000;
const PROBES_TO_CLOSE = 3;

export type BreakerState = 'closed' | 'open' | 'half_open';
type Outcome = 'ok' | 'slow' | 'failed';

/** One model's health over five minutes. Time is an argument. */
export class Breaker {
  private readonly recent = new RecentCalls();
  private openedAt?: number;
  private probeAt = 0;
  private probesPassed = 0;
  private streak = 0;

  state(now: number): BreakerState {
    this.closeIfIdle(now);
    if (this.openedAt === undefined) return 'closed';
    return this.probesPassed > 0 || now >= this.probeAt ? 'half_open' : 'open';
  }

  /** Whether to call the model now. As a last resort it is refused only when the call is all but sure to fail. */
  admits(now: number, lastResort: boolean): boolean {
    this.closeIfIdle(now);
    if (this.openedAt === undefined) return true;
    if (lastResort) {
      const { calls, failures } = this.recent.counts(now);
      if (this.streak < DOWN_STREAK || failures * 2 <= calls) return true;
    }
    // A refusal costs a customer their answer, so a last resort is probed without waiting out the cool-down.
    if (now < this.probeAt - (lastResort ? COOL_DOWN_MS - PROBE_EVERY_MS : 0)) return false;
    this.probeAt = now + COOL_DOWN_MS;
    return true;
  }

  record(outcome: Outcome, startedAt: number, now: number) {
    this.recent.add(outcome !== 'ok', now);
    this.streak = outcome === 'failed' ? this.streak + 1 : 0;

    if (this.openedAt === undefined) {
      if (outcome !== 'ok') this.openIfUnhealthy(now);
    } else if (startedAt > this.openedAt) this.recordProbe(outcome, now);
  }

  /** No probe comes to a model that a rollback has taken out of use, and its alert would never end. */
  private closeIfIdle(now: number) {
    if (this.openedAt !== undefined && !this.recent.counts(now).calls) this.openedAt = undefined;
  }

  private openIfUnhealthy(now: number) {
    const { calls, failures } = this.recent.counts(now);
    if (calls < LEAST_CALLS || failures < LEAST_FAILURES || failures < calls * UNHEALTHY_SHARE) return;
    this.openedAt = now;
    this.probeAt = now + COOL_DOWN_MS;
    this.probesPassed = 0;
  }

  private recordProbe(outcome: Outcome, now: number) {
    this.probesPassed = outcome === 'ok' ? this.probesPassed + 1 : 0;
    this.probeAt = outcome === 'ok' ? now : now + COOL_DOWN_MS;
    if (this.probesPassed < PROBES_TO_CLOSE) return;
    this.openedAt = undefined;
    this.recent.clear();
  }
}
