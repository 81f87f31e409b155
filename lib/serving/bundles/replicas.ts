import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { z } from 'zod';
import type { Platform } from '../platform/services';

const HEARTBEAT_MS = 2000;
export const SILENT_AFTER_MS = 3 * HEARTBEAT_MS;
export const GONE_AFTER_MS = 5 * 60_000;
const GATHER_MS = 50;

export const ReplicaBundles = z.object({
  environment: z.string(),
  prompt: z.string(),
  live: z.string().optional().describe('The fingerprint that it really serves'),
  canary: z.string().optional(),
  error: z.string().optional().describe('Why the released bundle did not load'),
});
export type ServingReport = z.infer<typeof ReplicaBundles> & { project: string };

const REPORT = `INSERT INTO "Replica" (id, host, "startedAt", "seenAt", serving, backlog, "lostAt")
  VALUES ($1, $2, $3, now(), $4, $5, $6)
  ON CONFLICT (id) DO UPDATE SET "seenAt" = now(), serving = $4, backlog = $5, "lostAt" = $6`;
const TOUCH = 'UPDATE "Replica" SET "seenAt" = now(), backlog = $2, "lostAt" = $3 WHERE id = $1';
const FORGET = `DELETE FROM "Replica" WHERE id = ANY($1) OR "seenAt" < now() - interval '${GONE_AFTER_MS} ms'`;
const DELIVERING = `SELECT FROM "Replica" WHERE backlog > 0 AND "seenAt" >= now() - interval '${SILENT_AFTER_MS} ms'`;

/** Whether records from an outage are on their way, from here or from any replica that reports. */
export const isCatchingUp = async ({ db, spool }: Pick<Platform, 'db' | 'spool'>) =>
  spool.backlog() > 0 || Boolean((await db.pool.query(DELIVERING)).rowCount);

/** A replica's id starts with its process id. */
function hasEnded(id: string) {
  const pid = Number(id.split(':')[0]);
  try {
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}

/** Keeps this replica's row current. The function that it returns says that something may have changed. */
export function reportReplica(
  { db: { pool }, link, spool, log, onStop }: Platform,
  describe: () => ServingReport[],
): () => void {
  const [id, host, startedAt] = [`${process.pid}:${randomUUID()}`, hostname(), new Date()];
  let reported: string | undefined;
  let writing = Promise.resolve();
  let isDue = false;
  let stopped = false;

  /** From afar, one that was killed looks like one that is cut off. On its own machine it is plain. */
  async function forgetEnded() {
    const { rows } = await pool.query('SELECT id FROM "Replica" WHERE host = $1 AND id <> $2', [host, id]);
    await pool.query(FORGET, [rows.map((row) => row.id).filter(hasEnded)]);
  }

  async function write() {
    if (stopped || !link.up) return;
    const text = JSON.stringify(describe());
    const spooled = [spool.backlog(), spool.lostAt()];
    if (text === reported && (await pool.query(TOUCH, [id, ...spooled])).rowCount) return;
    if (reported === undefined) await forgetEnded();
    await pool.query(REPORT, [id, host, startedAt, text, ...spooled]);
    reported = text;
  }
  function report() {
    isDue = false;
    writing = writing.then(write).catch((error) => {
      if (link.up) log.warn({ err: error }, 'Could not report what is served');
    });
  }

  const heartbeat = setInterval(report, HEARTBEAT_MS).unref();
  onStop(async () => {
    stopped = true;
    clearInterval(heartbeat);
    await writing;
    await link.withFallback(
      () => pool.query(FORGET, [[id]]),
      () => {},
    );
  });
  return () => {
    if (!isDue) setTimeout(report, GATHER_MS).unref();
    isDue = true;
  };
}
