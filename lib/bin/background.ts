import { setTimeout as sleep } from 'node:timers/promises';
import type { openQueue } from '@/lib/adapters/queue';
import type { Routine } from '@/lib/control/background';
import { jobs, routines } from '@/lib/control/registry';
import type { Services } from '@/lib/control/services';

async function repeat({ name, everyMs, run }: Routine, services: Services, signal: AbortSignal) {
  // The first run comes soon whatever the interval, or an install that restarts often would never have one.
  let wait = Math.min(everyMs, 10_000);
  while (await sleep(wait, true, { signal }).catch(() => false)) {
    await run(services).catch((error) => services.log.error({ err: error, routine: name }, 'A routine failed'));
    wait = everyMs;
  }
}

export async function startBackground(services: Services, queue: Awaited<ReturnType<typeof openQueue>>) {
  const running = routines.map((routine) => {
    const stopping = new AbortController();
    return { stopping, done: repeat(routine, services, stopping.signal) };
  });
  services.onStop(() => {
    for (const { stopping } of running) stopping.abort();
    return Promise.all([queue.stop(), ...running.map(({ done }) => done)]);
  });

  await queue.work(async ({ name, input }) => {
    try {
      const job = jobs.find((candidate) => candidate.name === name);
      if (!job) throw new Error(`The job ${name} is not exported from its feature's index.`);
      await job.run(input, services);
    } catch (error) {
      services.log.error({ err: error, job: name }, 'A job failed, and will run again');
      throw error;
    }
  });
}
