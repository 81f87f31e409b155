import { lengthOf } from '@/lib/domain/contract/truncate';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { DEFAULT_CONTEXT } from '@/lib/domain/prompt/sections/weaving';
import { REQUEST_CONTEXT } from '../context/gather';
import type { TurnScope } from '../turn/dialogue';
import type { VerdictLog } from '../turn/log';
import type { Values } from '../turn/request';
import { maskedValues } from './personal-data';
import type { Mask } from './types';

const sizeOf = (value: unknown) => lengthOf(typeof value === 'string' ? value : JSON.stringify(value));

const own = (values: Values | undefined, name: string) =>
  values && Object.hasOwn(values, name) ? values[name] : undefined;

/**
 * The scope as templates see it. A looked-up or pushed value is charged when a template first reads it, and past the
 * budget its default stands in. Conditions read the real values: they put nothing in the prompt.
 */
export function withinBudget(prompt: Prompt, scope: TurnScope, mask: Mask | undefined, log: VerdictLog): TurnScope {
  const { budget, defaults, user } = prompt.context ?? DEFAULT_CONTEXT;
  const decided = new Map<string, unknown>();
  let spent = 0;
  const leftOut = (reason: string, detail: string) =>
    log.addVerdict({ guard: 'budget', outcome: 'change', reason, detail });

  function charge(path: string, value: unknown, fallback: unknown) {
    // Events are unrelated to each other, so a long one does not cost the rest their place.
    const isEvents = path === 'context.events' && Array.isArray(value);
    const items: unknown[] = isEvents ? value : [value];
    const fitting = items.filter((item) => sizeOf(isEvents ? (item as Values).value : item) <= budget.characters);
    if (fitting.length < items.length) leftOut('value_too_long', path);
    if (!fitting.length) return fallback;
    if (spent++ < budget.values) return isEvents ? fitting : value;
    leftOut('too_many_values', path);
    return fallback;
  }

  const { id, ...found } = scope.user;
  const shown = { context: scope.context, user: { ...maskedValues(mask, found), ...(id !== undefined && { id }) } };
  const metered = (root: 'user' | 'context', fallbacks: Values | undefined, isFree: (name: string) => boolean) =>
    new Proxy(shown[root] as Values, {
      get(values, name) {
        if (typeof name !== 'string' || !Object.hasOwn(values, name)) return Reflect.get(values, name);
        const [value, fallback, path] = [values[name], own(fallbacks, name), `${root}.${name}`];
        if (value == null || value === fallback || isFree(name)) return value ?? fallback;
        if (!decided.has(path)) decided.set(path, charge(path, value, fallback));
        return decided.get(path);
      },
    });

  return {
    ...scope,
    input: maskedValues(mask, scope.input),
    user: metered('user', user?.defaults, (name) => name === 'id'),
    context: metered('context', defaults, (name) => REQUEST_CONTEXT.has(name)),
  };
}
