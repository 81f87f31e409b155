import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { job, routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';

const SLICE_MS = 60_000;
const HEARTBEAT_MS = 1000;
const LEASE = `now() + interval '5 seconds'`;

export const DEFAULT_CONCURRENCY = 8;

/** The part of a long piece of work that one job does. */
export type WorkSlice = {
  /** Aborted when the work is cancelled, or another process has taken it over. */
  signal: AbortSignal;
  /** Works through the items, so many at once. False if the slice ended before the last. */
  each<Item>(items: Item[], atOnce: number, work: (item: Item) => Promise<unknown>): Promise<boolean>;
};

function sliceOf(signal: AbortSignal): WorkSlice {
  const endsAt = Date.now() + SLICE_MS;
  setMaxListeners(0, signal);
  return {
    signal,
    async each(items, atOnce, work) {
      const limit = pLimit(atOnce);
      const inTurn = (item: (typeof items)[number]) =>
        limit(async () => {
          if (signal.aborted || Date.now() > endsAt) return false;
          await work(item);
          return true;
        });
      const done = await Promise.all(items.map(inTurn));
      return done.every(Boolean) && !signal.aborted;
    },
  };
}

/** For a row that is cancelled or resumed: whoever works on it stops, and the next job may claim it. */
export const releasedLease = () => ({ holder: null, leasedUntil: new Date() });

/**
 * Work on a row that goes on, slice after slice, while the row's state is "running". A lease on the row keeps it to
 * one process. The routine queues it again within seconds if that process dies, even before the first job was queued.
 */
export function resumable(
  name: string,
  table: 'SandboxRun' | 'VariantSearch' | 'Comparison',
  work: (id: string, slice: WorkSlice, services: Services) => Promise<void>,
) {
  const lease = async ({ db }: Services, holder: string | null, where: string, ...values: (string | null)[]) => {
    const sql = `UPDATE "${table}" SET holder = $1, "leasedUntil" = ${LEASE} WHERE state = 'running' AND ${where} RETURNING id`;
    return (await db.pool.query<{ id: string }>(sql, [holder, ...values])).rows;
  };
  const run = job({
    name: `${name}.run`,
    timeoutSeconds: 3600,
    async run({ id }: { id: string }, services): Promise<void> {
      const holder = randomUUID();
      const handOver = async (from: string | null, to: string | null) =>
        (await lease(services, to, 'id = $2 AND holder IS NOT DISTINCT FROM $3', id, from)).length > 0;
      if (!(await handOver(null, holder))) return;
      const ending = new AbortController();
      const renew = async () => (await handOver(holder, holder).catch(() => false)) || ending.abort();
      const heartbeat = setInterval(renew, HEARTBEAT_MS);
      try {
        await work(id, sliceOf(ending.signal), services);
      } finally {
        clearInterval(heartbeat);
        ending.abort();
      }
      if (await handOver(holder, null)) await services.enqueue(run, { id });
    },
  });
  const revive = routine({
    name: `${name}.revive`,
    everyMs: 2000,
    async run(services) {
      for (const { id } of await lease(services, null, '"leasedUntil" < now()')) await services.enqueue(run, { id });
    },
  });
  return { run, revive };
}
