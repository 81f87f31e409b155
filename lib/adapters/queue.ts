import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Database } from './database/client';

const QUEUE = 'reins';
const WORKERS = 4;

type Envelope = { name: string; input: unknown };

/** The durable job queue. One queue holds every kind of job, so an idle install polls little. */
export async function openQueue(db: Database, log: Logger) {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => db.pool.query(text, values) },
    schedule: false,
    // Maintenance is what gives a dead process's job to another.
    maintenanceIntervalSeconds: 5,
    archiveCompletedAfterSeconds: 600,
    deleteAfterHours: 1,
  });
  boss.on('error', (error) => log.debug({ err: error }, 'The job queue failed to poll'));
  await boss.start();
  await boss.createQueue(QUEUE);
  const workers: string[] = [];

  return {
    async send(
      envelope: Envelope,
      { timeoutSeconds, afterSeconds }: { timeoutSeconds: number; afterSeconds?: number },
    ) {
      await boss.send(QUEUE, envelope, {
        expireInSeconds: timeoutSeconds,
        startAfter: afterSeconds,
        retryLimit: 20,
        retryDelay: 2,
      });
      for (const worker of workers) boss.notifyWorker(worker);
    },
    async work(run: (envelope: Envelope) => Promise<void>) {
      while (workers.length < WORKERS) {
        const worker = await boss.work<Envelope>(QUEUE, { pollingIntervalSeconds: 2 }, async (jobs) => {
          for (const { data } of jobs) await run(data);
          // More may be waiting, and the next poll is seconds away.
          boss.notifyWorker(worker);
        });
        workers.push(worker);
      }
    },
    stop: () => boss.stop({ timeout: 3000, close: false }),
  };
}
