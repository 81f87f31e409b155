import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Database, Transaction } from './client';

const POLL_MS = 100;
const LONGEST_SYNC_MS = 2000;

/** Tells every replica to reload. It locks the counter until commit, so take every other lock first. */
export const announceChange = (tx: Transaction) =>
  tx.$executeRaw`INSERT INTO "ChangeCounter" VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET value = "ChangeCounter".value + 1`;

type Follower = { reload: () => Promise<void>; loaded: string; running?: Promise<void> };

export type Changes = ReturnType<typeof watchChanges>;

/** Polls one counter: a mechanism that cannot miss a message, and works on both databases. */
export function watchChanges(db: Database, log: Logger) {
  const followers: Follower[] = [];
  let stopped = false;
  let failing = false;

  const read = async (): Promise<string> =>
    (await db.pool.query('SELECT value FROM "ChangeCounter"')).rows[0]?.value ?? '0';

  /** Followers load independently, so a large bundle never delays a revoked key. */
  async function catchUp(follower: Follower, counter: string) {
    while (follower.running) await follower.running;
    if (BigInt(follower.loaded) >= BigInt(counter)) return;
    follower.running = follower
      .reload()
      .then(() => {
        follower.loaded = counter;
      })
      .catch((error) => {
        log.error({ err: error }, 'Could not load a change');
        return sleep(1000);
      })
      .finally(() => {
        follower.running = undefined;
      });
    await follower.running;
  }

  async function poll() {
    while (!stopped) {
      try {
        const counter = await read();
        for (const follower of followers) if (!follower.running) void catchUp(follower, counter);
        failing = false;
      } catch (error) {
        if (!failing && !stopped) log.error({ err: error }, 'Cannot reach the database');
        failing = true;
      }
      await sleep(POLL_MS);
    }
  }
  const polling = poll();

  return {
    /** Runs `reload` now, and again after every change, one run at a time. A failed run is repeated. */
    async follow(reload: () => Promise<void>) {
      const loaded = await read();
      await reload();
      followers.push({ reload, loaded });
    },
    /** Waits until this replica has loaded what is committed, so that a caller sees their own change. */
    async sync() {
      const counter = await read();
      const caughtUp = Promise.all(followers.map((follower) => catchUp(follower, counter)));
      await Promise.race([caughtUp, sleep(LONGEST_SYNC_MS, null, { ref: false })]);
    },
    async stop() {
      stopped = true;
      await polling;
    },
  };
}
