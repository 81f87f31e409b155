// Jobs are kept as what they ask for, not as pg-boss's tables, so that a later pg-boss can take them.
import type pg from 'pg';
import PgBoss from 'pg-boss';
import { hasTable } from './tables';

type Queue = { queue: string; jobs: PgBoss.JobInsert[] };

/** A job that was running starts again, which every job must bear. */
export async function readQueues(client: pg.Client): Promise<Queue[]> {
  if (!(await hasTable(client, 'pgboss.job'))) return [];
  const { rows } = await client.query<PgBoss.JobInsert>(`
    SELECT id, name, data, priority, start_after AS "startAfter", retry_limit AS "retryLimit", retry_delay AS "retryDelay",
      extract(epoch FROM expire_in)::int AS "expireInSeconds"
    FROM pgboss.job WHERE state IN ('created', 'retry', 'active') ORDER BY created_on`);
  const names = new Set(rows.map(({ name }) => name));
  return [...names].map((queue) => ({ queue, jobs: rows.filter(({ name }) => name === queue) }));
}

export async function loadQueue(client: pg.Client, { queue, jobs }: Queue) {
  // pg-boss makes its tables in a transaction of its own, whose end would commit half a restore.
  const executeSql = (text: string, values: unknown[]) =>
    client.query(text.replace(/^\s*(BEGIN|COMMIT);$/gm, ''), values);
  const boss = new PgBoss({ db: { executeSql }, schedule: false, supervise: false });
  await boss.start();
  try {
    await boss.createQueue(queue);
    await boss.insert(jobs);
  } finally {
    await boss.stop({ graceful: false, close: false });
  }
}
