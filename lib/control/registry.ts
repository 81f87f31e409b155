import type { Operation } from '@/lib/control/base/operation';
import type { Job, Routine, Task } from '@/lib/serving/platform/background';
import { type EXTRAS, loadExtras } from './extras';
import * as control from './index';

type Exports<Module> = Module extends unknown ? Module[keyof Module] : never;
type Extra = Awaited<ReturnType<(typeof EXTRAS)[number]['all']>>;

/** Each operation with its own types, for typed clients. */
export type AnyOperation = Extract<Exports<typeof control | Extra>, { kind: 'operation' }>;

const definitions = new Set<{ kind?: string }>([...Object.values<object>(control), ...(await loadExtras('all'))]);

const ofKind = <Definition extends { kind: string }>(kind: Definition['kind']) =>
  [...definitions].filter((definition): definition is Definition => definition.kind === kind);

export const operations = ofKind<Operation>('operation').sort((one, other) => (one.name < other.name ? -1 : 1));
export const jobs = ofKind<Job<unknown>>('job');
export const routines = ofKind<Routine>('routine');
export const tasks = ofKind<Task<unknown>>('task');
