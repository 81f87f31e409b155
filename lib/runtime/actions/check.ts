import { isObject } from '@/lib/domain/json';
import type { Action } from '@/lib/domain/prompt/sections/actions';
import type { Values } from '../turn/request';
import type { ActionRefusal } from './tool-results';

export type Refused = { refused: ActionRefusal; detail?: string };

const LONGEST_ARGUMENTS = 100_000;
const DEEPEST_ARGUMENTS = 32;

/** Parsing rounds a long number, and a rounded order number is somebody else's order. */
function faultIn(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    return 'A number is too long to be exact. Send it as a string.';
  if (typeof value !== 'object' || value === null) return;
  if (depth === DEEPEST_ARGUMENTS) return `They are nested more than ${DEEPEST_ARGUMENTS} deep.`;
  return Object.values(value)
    .map((inner) => faultIn(inner, depth + 1))
    .find(Boolean);
}

export function parseArguments(action: Action, text: string): { args: Values } | Refused {
  const bad = (detail: string): Refused => ({ refused: 'bad_arguments', detail });
  if (text.length > LONGEST_ARGUMENTS) return bad(`They are longer than ${LONGEST_ARGUMENTS} characters.`);
  try {
    const given = JSON.parse(text.trim() || '{}');
    if (!isObject(given)) return bad('They must be a JSON object.');
    const fault = faultIn(given);
    if (fault) return bad(fault);
    const args = { ...action.parameters?.defaults, ...given };
    const faults = action.parameters?.check(args) ?? [];
    return faults.length ? bad(faults.map(({ message }) => message.en).join('; ')) : { args };
  } catch {
    return bad('They are not valid JSON.');
  }
}

/** A fact that is missing does not hold. */
export function checkFacts(action: Action, scope: Values): Refused | undefined {
  const unmet = action.when.find((condition) => !condition.holds(scope));
  return unmet && { refused: 'facts', detail: unmet.source };
}
