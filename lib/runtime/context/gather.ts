import { DEFAULT_CONTEXT } from '@/lib/domain/prompt/sections/weaving';
import { note, type Run } from '../run';
import type { Values } from '../turn/request';
import { readClock } from './clock';

/** What the request itself says. These are small, so the budget leaves them alone, and nothing pushed may shadow them. */
export const REQUEST_CONTEXT = new Set(['channel', 'locale', 'device', 'scenario', 'time', 'date', 'hour', 'weekday']);

/** Request and business context, from memory. */
export function gatherContext({ ports, request, prompt, scope, turn }: Run) {
  const { timezone, defaults, user } = prompt.context ?? DEFAULT_CONTEXT;
  const { time, date, hour, weekday } = readClock(turn.startedAt, timezone);
  const business = ports.context.business(request, turn.startedAt);
  const context: Values = { time, date, hour, weekday };
  for (const name of ['channel', 'locale', 'device', 'scenario'] as const)
    if (request[name]) context[name] = request[name];
  scope.context = defaults || business ? { ...defaults, ...business, ...context } : context;
  if (user?.defaults) scope.user = { ...user.defaults, ...scope.user };
}

/** A source that fails or is late never fails the turn: the defaults stand in, and the trace says so. */
export async function lookUpUser(run: Run) {
  const { ports, request, scope } = run;
  const { lookup: webhook, timeout = 0, cache = 0, feedback: wantsFeedback } = run.prompt.context?.user ?? {};
  const id = request.user;
  if (!id) return;
  const orNothing = (error: Error) => void note(run, 'context', 'change', 'lookup_failed', error.message);
  const [found, feedback] = await Promise.all([
    webhook ? ports.context.lookUp(request, id, { webhook, timeoutMs: timeout, cacheMs: cache }).catch(orNothing) : {},
    wantsFeedback ? ports.context.feedback(request, id).catch(orNothing) : undefined,
  ]);
  scope.user = { ...scope.user, ...found, ...(feedback && { feedback }), id };
}
