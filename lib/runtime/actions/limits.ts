import type { Action } from '@/lib/domain/prompt/sections/actions';
import { DAY_MS, HOUR_MS } from '@/lib/domain/time';
import { keyOf } from './keys';
import type { ActionRequest, Denial } from './ports';

export type Window = { ms: number; most: number; denial: Denial };

/** One customer's limits. The windows slide, so midnight brings no burst. */
export const windowsOf = ({ every, per_minute, per_hour, per_day }: Action['limits']): Window[] =>
  [
    { ms: DAY_MS, most: per_day, denial: 'daily_limit' },
    { ms: HOUR_MS, most: per_hour, denial: 'throttled' },
    { ms: 60_000, most: per_minute, denial: 'throttled' },
    { ms: every, most: 1, denial: 'throttled' },
  ].filter((window): window is Window => Boolean(window.ms && window.most));

/** Limits sit on the action, whichever prompt asks for it. Callers who name nobody count as one customer. */
export const subjectOf = ({ occasion: { project, environment, user, conversation }, action }: ActionRequest) =>
  keyOf(project, environment, action.name, user, user ? null : conversation?.address.conversation);
