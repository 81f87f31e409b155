import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { DatabaseConnection } from './connection';

const TICK_MS = 100;
const DIAL_MS = 10_000;
/** A new try starts this often while older ones hang, since a hung one may never learn that the server is back. */
const REDIAL_TICKS = 3;

/** Counts ticks instead of reading a clock, so that a stall of this process is not blamed on the database. */
export function withTimeout<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    let left = ms / TICK_MS;
    const timer = setInterval(() => {
      if (--left > 0) return;
      clearInterval(timer);
      reject(new Error(`The database did not answer within ${ms / 1000} s.`));
    }, TICK_MS);
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

/** A connection outside the pool, so that a busy pool does not look like an outage. */
export type Probe = { client: pg.Client; close(): void };

function createProbe(connectionString: string): Probe {
  const client = new DatabaseConnection({ connectionString, connectionTimeoutMillis: DIAL_MS });
  return { client, close: () => client.destroy() };
}

/** Keeps dialling until the database answers, or until `signal` aborts. */
export async function connectProbe(
  url: string,
  signal: AbortSignal,
  onFailure: (error: unknown) => void,
): Promise<Probe> {
  const tries = new Set<Probe>();
  let answered: Probe | undefined;
  try {
    for (let tick = 0; !answered; tick++) {
      const waits: Promise<unknown>[] = [sleep(TICK_MS)];
      if (!tries.size || tick % REDIAL_TICKS === 0) {
        const probe = createProbe(url);
        tries.add(probe);
        const connected = probe.client.connect().then(() => {
          answered ??= probe;
        });
        waits.push(connected.catch((error) => new Promise(() => tries.delete(probe) && onFailure(error))));
      }
      await Promise.race(waits);
      signal.throwIfAborted();
    }
    tries.delete(answered);
    return answered;
  } finally {
    for (const probe of tries) probe.close();
    tries.clear();
  }
}
