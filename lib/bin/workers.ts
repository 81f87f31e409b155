import { Piscina } from 'piscina';
import { builtFile } from '@/lib/adapters/install';
import type { Core } from '@/lib/control/services';
import { Problem } from '@/lib/domain/problem';
import type { Outcome } from './worker';

const IDLE_MS = 10 * 60_000;

export function createWorkers(databaseUrl: string) {
  const pool = new Piscina({
    filename: builtFile('worker.js'),
    workerData: { databaseUrl },
    minThreads: 0,
    maxThreads: 3,
    idleTimeout: IDLE_MS,
    // A thread's database connections need its event loop between tasks too.
    atomics: 'disabled',
    resourceLimits: { maxOldGenerationSizeMb: 2048 },
  });
  const offload: Core['offload'] = async ({ name }, input) => {
    const outcome: Outcome = await pool.run({ name, input });
    if ('problem' in outcome) throw new Problem(...outcome.problem);
    return outcome.output as never;
  };
  return { offload, stop: () => pool.destroy() };
}
