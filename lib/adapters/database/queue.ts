import { setTimeout as sleep } from 'node:timers/promises';
import type PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Database } from './client';

const QUEUE = 'reins';
const WORKERS = 4;
const RETRY_MS = 1000;
/** Longer than the pause between two polls, or two rounds of maintenance. */
const REFUSAL_MS = 6000;
/** A missing privilege, table or schema, or a server that only reads. An outage is the link's concern. */
const REFUSED = /^(42|3F|25006)/;

type Envelope = { name: string; input: unknown };

async function startBoss(db: Database, log: Logger, onFailure: (error: NodeJS.ErrnoException) => never) {
  const { default: Boss } = await import('pg-boss');
  const boss = new Boss({
    // pg-boss takes a poll that fails for an empty queue, so only this sees it.
    db: { executeSql: (text, values) => db.pool.query(text, values).catch(onFailure) },
    schedule: false,
    // Maintenance is what gives a dead process's job to another.
    maintenanceIntervalSeconds: 5,
    archiveCompletedAfterSeconds: 600,
    deleteAfterHours: 1,
  });
  boss.on('error', (error) => log.debug({ err: error }, 'The job queue failed to poll'));
  try {
    await boss.start();
    await boss.createQueue(QUEUE);
  } catch (error) {
    await boss.stop({ graceful: false, close: false, wait: false }).catch(() => {});
    throw error;
  }
  return boss;
}

/** The durable job queue, opened at its first use. One queue holds every kind of job, so an idle install polls little. */
export function createQueue(db: Database, log: Logger) {
  const workers: string[] = [];
  let opening: Promise<PgBoss> | undefined;
  let stopping: Promise<void> | undefined;
  let refusedUntil = 0;

  function noteRefusal(error: NodeJS.ErrnoException): never {
    if (workers.length && REFUSED.test(error.code ?? '')) {
      if (Date.now() > refusedUntil)
        log.error({ err: error }, 'Jobs cannot run, because the database refuses their queue');
      refusedUntil = Date.now() + REFUSAL_MS;
    }
    throw error;
  }

  function open() {
    const start = () => startBoss(db, log, noteRefusal);
    // Of replicas that make its tables at the same moment, the losers find them on a second try.
    opening ??= start()
      .catch(start)
      .catch((error) => {
        opening = undefined;
        throw error;
      });
    return opening;
  }

  async function startWorkers(run: (envelope: Envelope) => Promise<void>) {
    const boss = await open();
    while (workers.length < WORKERS && !stopping) {
      const worker = await boss.work<Envelope>(QUEUE, { pollingIntervalSeconds: 2 }, async (jobs) => {
        for (const { data } of jobs) await run(data);
        // More may be waiting, and the next poll is seconds away.
        boss.notifyWorker(worker);
      });
      workers.push(worker);
    }
  }

  return {
    open,
    isWorking: () => workers.length > 0 && Date.now() > refusedUntil,
    async send(
      envelope: Envelope,
      { timeoutSeconds, afterSeconds }: { timeoutSeconds: number; afterSeconds?: number },
    ) {
      const boss = await open();
      await boss.send(QUEUE, envelope, {
        expireInSeconds: timeoutSeconds,
        startAfter: afterSeconds,
        retryLimit: 20,
        retryDelay: 2,
      });
      for (const worker of workers) boss.notifyWorker(worker);
    },
    /** Keeps trying until the database lets it start. Never rejects. */
    async work(run: (envelope: Envelope) => Promise<void>) {
      for (let tries = 0; workers.length < WORKERS && !stopping; tries++) {
        await startWorkers(run).catch((error) => {
          log[tries ? 'debug' : 'warn']({ err: error }, 'Jobs wait, because their queue cannot be opened yet');
          return sleep(RETRY_MS);
        });
      }
    },
    stop() {
      const ending = async () => (await opening)?.stop({ timeout: 3000, close: false });
      // Without the database it cannot hand its jobs back, and they expire instead.
      stopping ??= Promise.race([ending().catch(() => {}), sleep(4000, undefined, { ref: false })]);
      return stopping;
    },
  };
}
