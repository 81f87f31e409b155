import { setTimeout as sleep } from 'node:timers/promises';
import type { Routine } from './background';
import type { Services } from './services';

async function repeat({ name, everyMs, run }: Routine, services: Services, signal: AbortSignal) {
  const { link, log } = services;
  // The first run comes soon whatever the interval, or an install that restarts often would never have one.
  const soon = Math.min(everyMs, 10_000);
  for (let wait = soon; await sleep(wait, true, { signal }).catch(() => false); wait = link.up ? everyMs : soon) {
    if (!link.up) continue;
    await run(services).catch(async (error) => {
      if (await link.isReachable()) log.error({ err: error, routine: name }, 'A routine failed');
    });
  }
}

/** Routines rest while the database is away. Returns the function that ends them. */
export function startRoutines(routines: Routine[], services: Services) {
  const running = routines.map((routine) => {
    const stopping = new AbortController();
    return { stopping, done: repeat(routine, services, stopping.signal) };
  });
  return () => {
    for (const { stopping } of running) stopping.abort();
    return Promise.all(running.map(({ done }) => done));
  };
}
