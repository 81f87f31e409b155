import type { Evidence } from '../statistics/evidence';
import { type Plan, stepAt } from './plan';

export const ROLLBACK_AT = 20;
const HOLD_AT = 1000;

export type Canary = {
  plan: Pick<Plan, 'kind' | 'steps' | 'every' | 'deadline'>;
  percent: number;
  paused: boolean;
  startedAt: number;
  /** When the share last changed. */
  stepSince: number;
  mismatchAccepted: boolean;
};

export type Decision =
  | { do: 'advance'; percent: number }
  | { do: 'rollback' | 'hold' | 'promote' | 'undecided' }
  | { do: 'continue'; waitsFor: 'person' | 'time' | 'evidence' };

/** What to do with a canary now. The first rule that applies wins. */
export function decide(canary: Canary, evidence: Evidence, now: number): Decision {
  const { plan, percent } = canary;
  if (evidence.harm.log >= Math.log(ROLLBACK_AT) || evidence.breach) return { do: 'rollback' };
  if (evidence.logMismatch >= Math.log(HOLD_AT) && !canary.mismatchAccepted) return { do: 'hold' };
  if (canary.paused || percent === 0 || plan.kind === 'ab') return { do: 'continue', waitsFor: 'person' };

  const safe = proofOf(canary, evidence) >= 1;
  if (safe && now - canary.stepSince >= plan.every) {
    const next = plan.steps.find((step) => step.percent > percent);
    return next ? { do: 'advance', percent: next.percent } : { do: 'promote' };
  }
  if (plan.deadline !== null && now - canary.startedAt >= plan.deadline) return { do: 'undecided' };
  return { do: 'continue', waitsFor: safe ? 'time' : 'evidence' };
}

/** How much of the evidence of safety that this step needs is in: 1 or more is enough. */
export function proofOf({ plan, percent }: Pick<Canary, 'plan' | 'percent'>, evidence: Evidence): number {
  const step = plan.steps[stepAt(plan, percent)];
  if (!step?.need) return 1;
  return Math.max(0, (evidence.safety(step.widen)[0]?.log ?? 0) / Math.log(step.need));
}
