import { z } from 'zod';
import { toMilliseconds } from '../prompt/languages/duration';
import { DEFAULT_CANARY, type Policy, PolicyDuration } from './policy';

export const PlanKind = z.enum(['standard', 'gradual', 'quiet', 'watch', 'ab', 'direct']);
export type PlanKind = z.infer<typeof PlanKind>;

const Unit = z.enum(['user', 'conversation']);

/** What a person picks for a release. The policy supplies the rest. */
export const PlanChoice = z.strictObject({
  kind: PlanKind,
  percent: z.number().min(1).max(99).optional().describe('The split of an A/B test or a timed watch. 50 by default.'),
  duration: PolicyDuration.optional().describe('The length of a timed watch'),
  by: Unit.optional().describe('With few users, assign by conversation'),
});
export type PlanChoice = z.infer<typeof PlanChoice>;

/** A step passes when the evidence that the canary is within `widen` margins of live reaches `need`. */
const Step = z.object({ percent: z.number(), widen: z.number(), need: z.number().nullable() });
type Step = z.infer<typeof Step>;

/** A rollout in full, with times in milliseconds. A step without a `need` asks only for its time, and no harm. */
export const Plan = z.object({
  kind: PlanKind,
  steps: z.array(Step),
  every: z.number(),
  look: z.number(),
  window: z.number(),
  deadline: z.number().nullable(),
  by: Unit,
});
export type Plan = z.infer<typeof Plan>;

const TWO_DAYS = toMilliseconds('2d');
const GRADUAL = Array.from({ length: 20 }, (_, index) => 1 + 5 * index);
/** A day, at the default pace. */
const STEPS_PER_WATCH = 48;

function stepsThrough(percents: number[]): Step[] {
  // 100% is promotion itself, and leaves nothing to compare with.
  const partial = percents.length > 1 ? percents.filter((percent) => percent < 100) : percents;
  return partial.map((percent, index) =>
    index === partial.length - 1
      ? { percent, widen: 1, need: 20 }
      : { percent, widen: percent < 20 ? 4 : 2, need: percent < 5 ? null : 5 },
  );
}

export const maySkipCanary = (policy: Policy) => !policy.canary || policy.justMe === true;

/** The plan that a choice comes to. With nothing live there is nothing to compare with, so no canary. */
export function rolloutPlanOf(policy: Policy, choice: PlanChoice | null, hasLive: boolean): Plan {
  const canary = policy.canary ?? DEFAULT_CANARY;
  const wanted = choice?.kind === 'direct' && !maySkipCanary(policy) ? undefined : choice?.kind;
  const kind = hasLive ? (wanted ?? (policy.canary ? 'standard' : 'direct')) : 'direct';
  const split = { percent: choice?.percent ?? 50, widen: 1, need: null };
  const steps = {
    standard: stepsThrough(canary.steps),
    gradual: stepsThrough(GRADUAL),
    quiet: [{ percent: 50, widen: 2, need: 20 }],
    watch: [split],
    ab: [split],
    direct: [],
  }[kind];
  const msOf = (time: 'every' | 'look' | 'window') => toMilliseconds(canary[time]);
  const [every, look, window] = [msOf('every'), msOf('look'), msOf('window')];
  const asked = choice?.duration ? toMilliseconds(choice.duration) : STEPS_PER_WATCH * every;
  return {
    kind,
    steps,
    // A watch that ended before its first conversations were scored could not have seen harm.
    every: kind === 'watch' ? Math.max(asked, every, 2 * (look + window)) : every,
    look,
    window,
    deadline: kind === 'ab' || kind === 'watch' ? null : Math.max(TWO_DAYS, 2 * steps.length * every),
    by: choice?.by ?? 'user',
  };
}

/** The step that a percentage belongs to, since a person may set any. */
export const stepAt = ({ steps }: Pick<Plan, 'steps'>, percent: number) =>
  Math.max(
    0,
    steps.findLastIndex((step) => step.percent <= percent),
  );
