import type { Prompt } from '@/lib/domain/prompt/schema';
import { DEFAULT_CONTEXT } from '@/lib/domain/prompt/sections/weaving';
import type { RenderPorts } from '../ports';
import type { ClockReading, TurnCaches } from '../ports/caches';
import type { ContextSources } from '../ports/context';
import type { TurnScope } from '../turn/dialogue';
import type { VerdictLog } from '../turn/log';
import type { TurnRequest, Values } from '../turn/request';

/** What the request itself says. These are small, so the budget leaves them alone, and nothing pushed may shadow them. */
export const REQUEST_CONTEXT = new Set(['channel', 'locale', 'device', 'scenario', 'time', 'date', 'hour', 'weekday']);

const CLOCK_FIELDS = {
  year: 'numeric',
  month: '2-digit',
  day: '2-digit',
  hour: '2-digit',
  minute: '2-digit',
  weekday: 'long',
  hourCycle: 'h23',
} as const;

/** To the minute, so that a prompt which shows the time stays the same for a while. */
function readClock(clocks: TurnCaches['clocks'], now: number, timeZone: string): ClockReading {
  const clock = clocks.get(timeZone);
  const thisMinute = Math.floor(now / 60_000);
  if (clock?.minute === thisMinute) return clock.reading;
  const format = clock?.format ?? new Intl.DateTimeFormat('en', { ...CLOCK_FIELDS, timeZone });
  const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, weekday = '' } = parts;
  const date = `${year}-${month}-${day}`;
  const reading = { time: `${date} ${hour}:${minute}`, date, hour: Number(hour), weekday };
  clocks.set(timeZone, { format, minute: thisMinute, reading });
  return reading;
}

/** With the request's and the business context, from memory. */
export function withContext(
  ports: RenderPorts,
  { request, startedAt }: { request: TurnRequest; startedAt: number },
  prompt: Prompt,
  scope: TurnScope,
): TurnScope {
  const { timezone, defaults, user } = prompt.context ?? DEFAULT_CONTEXT;
  const { time, date, hour, weekday } = readClock(ports.caches.clocks, startedAt, timezone);
  const business = ports.context.business(request, startedAt);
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
