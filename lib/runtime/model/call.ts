import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import type { Delta, ModelReply, ModelRequest, Provider } from '../ports/models';
import type { Breaker } from './breaker';
import { ModelFailure } from './failure';
import { estimateUsage } from './price';
import type { RecentCalls } from './recent-calls';
import { pause, retryDelay } from './retry';

/** One model as a request may use it. `model` is the provider's name for it. */
export type ModelTarget = {
  provider: Provider;
  model: string;
  breaker?: Breaker;
  /** Counts every try, whether or not a breaker watches. */
  recent?: RecentCalls;
  switchedOff: boolean;
  startsInReasoning?: boolean;
};
export type FindTarget = (request: ModelRequest, name: string) => ModelTarget;

/** Counts what a model has used, and gives its cost. */
export type Charge = (
  request: ModelRequest,
  name: string,
  used: Pick<ModelReply, 'usage' | 'text' | 'cached'>,
) => number | undefined;

const SWITCHED_OFF = { error: 'Switched off.', skipped: 'switched_off' } as const;
const BREAKER_OPEN = { error: 'Its breaker is open.', skipped: 'breaker_open' } as const;

const SAMPLING = ['temperature', 'top_p', 'max_tokens', 'reasoning_effort'] as const;

export function parametersOf(asked: ModelRequest['parameters'], settings: ModelSettings) {
  const parameters: Record<string, unknown> = { ...asked, ...settings.parameters };
  for (const name of SAMPLING) if (settings[name] !== undefined) parameters[name] = settings[name];
  if (settings.max_tokens !== undefined) parameters.max_completion_tokens = undefined;
  return parameters;
}

/** Tries the model and then its fallbacks, each with its retries, until one answers or output has gone out. */
export async function callModels(request: ModelRequest, find: FindTarget, charge: Charge): Promise<ModelReply> {
  const { settings, messages, json, original, stream, signal, attempts } = request;
  const { timeout, retries } = settings;
  const parameters = parametersOf(request.parameters, settings);
  let firstOutputAt: number | undefined;
  let streamed = '';
  let retry: true | undefined;
  const onDelta =
    request.onDelta &&
    ((delta: Delta) => {
      firstOutputAt ??= Date.now();
      streamed += (delta.reasoning ?? '') + (delta.text ?? '');
      request.onDelta?.(delta);
    });

  async function tryModel(name: string, target: ModelTarget, hasFallback: boolean) {
    const { provider, model, breaker, recent, startsInReasoning } = target;
    const call = { model, messages, parameters, json, original, timeout, signal, stream, onDelta, startsInReasoning };
    for (let tries = 1; ; tries++) {
      if (signal?.aborted) return new ModelFailure('cancelled');
      const startedAt = Date.now();
      try {
        const reply = await provider.complete(call);
        const now = Date.now();
        const slow = typeof settings.breaker === 'object' && (firstOutputAt ?? now) - startedAt > settings.breaker.slow;
        attempts?.push({ model: name, ms: now - startedAt, adapted: reply.adapted, retry });
        recent?.add(slow, now);
        breaker?.record(slow ? 'slow' : 'ok', startedAt, now);
        reply.model = name;
        reply.cost = charge(request, name, reply);
        return reply;
      } catch (failure) {
        if (!(failure instanceof ModelFailure)) throw failure;
        const error = failure.toProblem(name).details.cause.en;
        attempts?.push({ model: name, ms: Date.now() - startedAt, error, retry });
        retry = true;
        if (!failure.traits.blameless) recent?.add(true, Date.now());
        const delay = firstOutputAt ? undefined : retryDelay(failure, { tries, retries, timeout, hasFallback });
        if (delay === undefined) {
          if (!failure.traits.blameless) breaker?.record('failed', startedAt, Date.now());
          return failure;
        }
        await pause(delay, signal);
      }
    }
  }

  // A model that its breaker passes over goes to the back, so that a breaker never loses an answer that a try would get.
  const queue = [settings.use, ...settings.fallback];
  const listed = queue.length;
  let first: { name: string; failure: ModelFailure } | undefined;
  for (const [position, name] of queue.entries()) {
    const target = find(request, name);
    const lastResort = position >= listed || position === queue.length - 1;
    const fallbacksFailed = position >= listed && first;
    if (target.switchedOff || (!fallbacksFailed && target.breaker?.admits(Date.now(), lastResort) === false)) {
      attempts?.push({ model: name, ms: 0, ...(target.switchedOff ? SWITCHED_OFF : BREAKER_OPEN) });
      if (!lastResort && !target.switchedOff) queue.push(name);
      continue;
    }
    const result = await tryModel(name, target, position < queue.length - 1);
    if (!(result instanceof ModelFailure)) return result;
    // The provider bills for half a reply too, so hanging up is no way round a spend limit.
    if (streamed) {
      const usage = estimateUsage(messages, streamed);
      const cost = charge(request, name, { usage, text: streamed });
      request.onBrokenOff?.({ usage, cost });
    }
    if (firstOutputAt || result.kind === 'cancelled' || (request.simulated && result.kind === 'rejected'))
      throw result.toProblem(name);
    first ??= { name, failure: result };
  }
  throw first
    ? first.failure.toProblem(first.name)
    : new ModelFailure('breaker_open', '', 1000).toProblem(settings.use);
}
