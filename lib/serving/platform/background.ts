import type { Database } from '@/lib/adapters/database/client';
import type { Services } from './services';

/**
 * Durable work, run by one replica. A job that throws, or outlives `timeoutSeconds` because its process died, runs
 * again, so it must be safe to repeat. Long work runs in slices: each ends by queueing the next.
 */
export type Job<Input = never> = {
  kind: 'job';
  name: string;
  timeoutSeconds: number;
  run(input: Input, services: Services): Promise<void>;
};
export const job = <Input>(definition: Omit<Job<Input>, 'kind'>): Job<Input> => ({ kind: 'job', ...definition });

/** Runs on every replica that serves the panel, never overlapping itself. Row locks decide who acts. */
export type Routine = { kind: 'routine'; name: string; everyMs: number; run(services: Services): Promise<void> };
export const routine = (definition: Omit<Routine, 'kind'>): Routine => ({ kind: 'routine', ...definition });

/** Heavy work, run on a worker thread with a database client of its own, so that it never stalls a turn. */
export type Task<Input = never, Output = unknown> = {
  kind: 'task';
  name: string;
  run(input: Input, db: Database): Promise<Output> | Output;
};
export const task = <Input, Output>(definition: Omit<Task<Input, Output>, 'kind'>): Task<Input, Output> => ({
  kind: 'task',
  ...definition,
});
