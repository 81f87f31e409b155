import type { Operation } from '@/lib/control/base/operation';
import type { Job, Routine, Task } from '@/lib/serving/background';
import * as control from './index';

/** Each operation with its own types, for typed clients. */
export type AnyOperation = Extract<(typeof control)[keyof typeof control], { kind: 'operation' }>;

const ofKind = <Definition extends { kind: string }>(kind: Definition['kind']) =>
  Object.values<{ kind: string }>(control).filter((definition): definition is Definition => definition.kind === kind);

export const operations = ofKind<Operation>('operation');
export const jobs = ofKind<Job<unknown>>('job');
export const routines = ofKind<Routine>('routine');
export const tasks = ofKind<Task<unknown>>('task');
