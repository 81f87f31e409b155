import type { Prompt } from '@/lib/domain/prompt/schema';
import { DEFAULT_CONTEXT } from '@/lib/domain/prompt/sections/weaving';
import type { RenderPorts } from '../ports';
import type { ContextSources } from '../ports/context';
import type { TurnScope } from '../turn/dialogue';
import type { VerdictLog } from '../turn/log';
import type { TurnRequest, Values } from '../turn/request';
import { readClock } from './clock';

/** What the request itself says. These are small, so the budget leaves them alone, and nothing pushed may shadow them. */
export const REQUEST_CONTEXT = new Set(['channel', 'locale', 'device', 'scenario', 'time', 'date', 'hour', 'weekday']);

/** With the request's and the business context, from memory. */
export function withContext(
  ports: Pick<RenderPorts, 'caches' | 'context'>,
  request: TurnRequest,
  now: number,
  prompt: Prompt,
  scope: TurnScope,
): TurnScope {
  const { timezone, defaults, user } = prompt.context ?? DEFAULT_CONTEXT;
  const { time, date, hour, weekday } = readClock(ports.caches.clocks, now, timezone);
  const business = ports.context.business(request, now);
  const context: Values = { time, date, hour, weekday };
  for (const name of ['channel', 'locale', 'device', 'scenario'] as const)
    if (request[name]) context[name] = request[name];
  return {
    ...scope,
    context: defaults || business ? { ...defaults, ...business, ...context } : context,
    user: user?.defaults ? { ...user.defaults, ...scope.user } : scope.user,
  };
}

/** A source that fails or is late never fails the turn: the defaults stand in, and the trace says so. */
export async function withUser(
  sources: ContextSources,
  request: TurnRequest,
  prompt: Prompt,
  scope: TurnScope,
  log: VerdictLog,
): Promise<TurnScope> {
  const { lookup: webhook, timeout = 0, cache = 0, feedback: wantsFeedback } = prompt.context?.user ?? {};
  const id = request.user;
  if (!id) return scope;
  const orNothing = ({ message }: Error) =>
    void log.addVerdict({ guard: 'context', outcome: 'change', reason: 'lookup_failed', detail: message });
  const [found, feedback] = await Promise.all([
    webhook ? sources.lookUp(request, id, { webhook, timeoutMs: timeout, cacheMs: cache }).catch(orNothing) : {},
    wantsFeedback ? sources.feedback(request, id).catch(orNothing) : undefined,
  ]);
  return { ...scope, user: { ...scope.user, ...found, ...(feedback && { feedback }), id } };
}
