import type { Evidence } from '../statistics/evidence';
import type { Backstop } from './backstop';
import { type Plan, stepAt } from './plan';
import type { Breach } from './ranges';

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
  | { do: 'rollback' | 'hold' | 'alarm' | 'promote' | 'undecided' }
  | { do: 'continue'; waitsFor: 'person' | 'time' | 'evidence' };

/** What is known beside the evidence. `alarmed` is harm on a ratio that may not roll back, and so needs a person. */
export type Findings = Backstop & { breach?: Breach; alarmed?: boolean };

export const showsHarm = (evidence: Evidence, { breach, harm }: Findings) =>
  evidence.harm.log >= Math.log(ROLLBACK_AT) || !!breach || !!harm;

/** What to do with a canary now. The first rule that applies wins. */
export function decide(canary: Canary, evidence: Evidence, now: number, findings: Findings = {}): Decision {
  const { plan, percent } = canary;
  if (showsHarm(evidence, findings)) return { do: 'rollback' };
  if (evidence.logMismatch >= Math.log(HOLD_AT) && !canary.mismatchAccepted) return { do: 'hold' };
  if (findings.alarmed) return { do: 'alarm' };
  if (canary.paused || percent === 0 || plan.kind === 'ab') return { do: 'continue', waitsFor: 'person' };

  const next = plan.steps.find((step) => step.percent > percent);
  // A larger share settles a doubt sooner, but promotion would leave nothing to compare with.
  const safe = proofOf(canary, evidence) >= 1 && (!!next || (evidence.isCompared && !findings.doubt));
  const hadItsTime = now - canary.stepSince >= plan.every;
  if (safe && hadItsTime) return next ? { do: 'advance', percent: next.percent } : { do: 'promote' };
  if (plan.deadline === null ? hadItsTime : now - canary.startedAt >= plan.deadline) return { do: 'undecided' };
  return { do: 'continue', waitsFor: safe ? 'time' : 'evidence' };
}

type Place = Pick<Canary, 'plan' | 'percent'>;

/** How much of the evidence of safety that this step needs is in: 1 or more is enough. */
export const proofOf = (place: Place, evidence: Evidence): number =>
  place.plan.steps[stepAt(place.plan, place.percent)]?.need ? safetyOf(place, evidence) : 1;

/** The same, for showing. A step that needs no evidence has not proven anything, so it is measured by the next that does. */
export function safetyOf({ plan, percent }: Place, evidence: Evidence): number {
  const step = plan.steps.slice(stepAt(plan, percent)).find(({ need }) => need);
  return step?.need ? Math.max(0, (evidence.safety(step.widen)[0]?.log ?? 0) / Math.log(step.need)) : 0;
}
