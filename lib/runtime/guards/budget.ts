import { lengthOf } from '@/lib/domain/contract/truncate';
import { DEFAULT_CONTEXT } from '@/lib/domain/prompt/sections/weaving';
import { REQUEST_CONTEXT } from '../context/gather';
import { note, type Run, type Scope } from '../run';
import type { Values } from '../turn/request';
import { maskedValues } from './safety';

const sizeOf = (value: unknown) => lengthOf(typeof value === 'string' ? value : JSON.stringify(value));

const own = (values: Values | undefined, name: string) =>
  values && Object.hasOwn(values, name) ? values[name] : undefined;

/**
 * The scope as templates see it. A looked-up or pushed value is charged when a template first reads it, and past the
 * budget its default stands in. Conditions read the real values: they put nothing in the prompt.
 */
export function withinBudget(run: Run): Scope {
  const { budget, defaults, user } = run.prompt.context ?? DEFAULT_CONTEXT;
  const decided = new Map<string, unknown>();
  let spent = 0;

  function charge(path: string, value: unknown, standIn: unknown) {
    // Events are unrelated to each other, so a long one does not cost the rest their place.
    const isEvents = path === 'context.events' && Array.isArray(value);
    const items: unknown[] = isEvents ? value : [value];
    const fitting = items.filter((item) => sizeOf(isEvents ? (item as Values).value : item) <= budget.characters);
    if (fitting.length < items.length) note(run, 'budget', 'change', 'value_too_long', path);
    if (!fitting.length) return standIn;
    if (spent++ < budget.values) return isEvents ? fitting : value;
    note(run, 'budget', 'change', 'too_many_values', path);
    return standIn;
  }

  const { id, ...found } = run.scope.user;
  const shown = { context: run.scope.context, user: { ...maskedValues(run, found), ...(id !== undefined && { id }) } };
  const metered = (root: 'user' | 'context', standIns: Values | undefined, isFree: (name: string) => boolean) =>
    new Proxy(shown[root] as Values, {
      get(values, name) {
        if (typeof name !== 'string' || !Object.hasOwn(values, name)) return Reflect.get(values, name);
        const [value, standIn, path] = [values[name], own(standIns, name), `${root}.${name}`];
        if (value == null || value === standIn || isFree(name)) return value ?? standIn;
        if (!decided.has(path)) decided.set(path, charge(path, value, standIn));
        return decided.get(path);
      },
    });

  return {
    ...run.scope,
    input: maskedValues(run, run.scope.input),
    user: metered('user', user?.defaults, (name) => name === 'id'),
    context: metered('context', defaults, (name) => REQUEST_CONTEXT.has(name)),
  };
}
