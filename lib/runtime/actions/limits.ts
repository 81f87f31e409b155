import type { Action } from '@/lib/domain/prompt/sections/actions';
import { DAY_MS, HOUR_MS } from '@/lib/domain/time';
import type { ActionRequest, Denial } from '../ports/actions';
import { hashKey } from './keys';

type Window = { ms: number; most: number; denial: Denial };

/** One customer's limits. The windows slide, so midnight brings no burst. */
export const windowsOf = ({ every, per_minute, per_hour, per_day }: Action['limits']): Window[] =>
  [
    { ms: DAY_MS, most: per_day, denial: 'daily_limit' },
    { ms: HOUR_MS, most: per_hour, denial: 'throttled' },
    { ms: 60_000, most: per_minute, denial: 'throttled' },
    { ms: every, most: 1, denial: 'throttled' },
  ].filter((window): window is Window => Boolean(window.ms && window.most));

/** Limits sit on the action, whichever prompt asks for it. Callers who name nobody count as one customer. */
export const rateLimitKey = ({ turnContext: { project, environment, user, conversation }, action }: ActionRequest) =>
  hashKey(project, environment, action.name, user, user ? null : conversation?.address.conversation);

/** Counts the action's runs within the last `ms`. */
type Runs = Record<'ofCustomer' | 'ofAll', (ms: number) => Promise<number>>;

/** For production and simulations alike. `total` is the day's runs so far, where a limit or an alert needs it. */
export async function checkLimits({ limits }: Action, runs: Runs): Promise<{ denied?: Denial; total: number }> {
  for (const { ms, most, denial } of windowsOf(limits))
    if ((await runs.ofCustomer(ms)) >= most) return { denied: denial, total: 0 };
  const total = limits.total_per_day || limits.alert_at ? await runs.ofAll(DAY_MS) : 0;
  return { denied: total >= (limits.total_per_day ?? Infinity) ? 'total_limit' : undefined, total };
}
