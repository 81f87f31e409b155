import { HOUR_MS } from '../time';
import { type Plan, type PlanChoice, rolloutPlanOf, stepAt } from './plan';
import type { Policy } from './policy';

/** The sum of n1·n0/(n1+n0) after which a harmless release has, at the median, proven the default margins. */
const INFORMATION = 2300;
/** A plan that is likely to take longer than this share of its deadline too often ends undecided. */
const COMFORTABLE = 0.6;

type Progress = { percent: number; atStepMs: number; information: number };

/** How long a harmless release is likely to take from here. Null if it would never end by itself. */
export function likelyDuration(plan: Plan, unitsPerHour: number, progress?: Progress): number | null {
  if (plan.kind === 'ab') return null;
  let { information, atStepMs } = progress ?? { information: 0, atStepMs: 0 };
  let total = 0;
  for (const { percent, widen, need } of plan.steps.slice(progress ? stepAt(plan, progress.percent) : 0)) {
    const perMs = ((unitsPerHour / HOUR_MS) * percent * (100 - percent)) / 100 ** 2;
    const missing = need ? (INFORMATION * Math.log(need)) / Math.log(20) / widen ** 2 - information : 0;
    if (missing > 0 && !perMs) return null;
    const ms = Math.max(plan.every - atStepMs, missing > 0 ? missing / perMs + plan.window : 0);
    total += ms;
    information += ms * perMs;
    atStepMs = 0;
  }
  return total;
}

export function isLikelyToEnd(plan: Plan, unitsPerHour: number) {
  const duration = likelyDuration(plan, unitsPerHour);
  return duration !== null && duration <= COMFORTABLE * (plan.deadline ?? Infinity);
}

/** How many times the usual margins two days of this traffic can prove, at an even split. */
export const provableMargins = (unitsPerHour: number) =>
  unitsPerHour ? Math.max(1, Math.sqrt(INFORMATION / ((unitsPerHour * 48) / 4))) : null;

export type TrafficRate = { usersPerHour: number; conversationsPerHour: number; underAnHour?: boolean };

export const unitsPerHour = ({ usersPerHour, conversationsPerHour }: TrafficRate, by: Plan['by']) =>
  by === 'user' ? usersPerHour : conversationsPerHour;

/** The strictest plan that this traffic can finish. */
export function suggestPlan(policy: Policy, traffic: TrafficRate): PlanChoice {
  // A few users with many conversations each, as with an internal tool.
  const by = traffic.conversationsPerHour > 10 * traffic.usersPerHour ? 'conversation' : 'user';
  const finishes = (kind: PlanChoice['kind']) =>
    isLikelyToEnd(rolloutPlanOf(policy, { kind }, true), unitsPerHour(traffic, by));
  return { kind: (['standard', 'quiet'] as const).find(finishes) ?? 'watch', by };
}
