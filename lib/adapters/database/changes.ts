import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Snapshot } from '../outage/snapshot';
import type { Database, Transaction } from './client';
import type { Link } from './link';

const LONGEST_SYNC_MS = 2000;
const NOTHING = -1n;

/** Tells every replica to reload. It locks the counter until commit, so take every other lock first. */
export const announceChange = (tx: Transaction) =>
  tx.$executeRaw`INSERT INTO "ChangeCounter" VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET value = "ChangeCounter".value + 1`;

type Follower = { reload: () => Promise<void>; loaded: bigint; running?: Promise<void> };

export type Changes = ReturnType<typeof watchChanges>;

/** Follows one polled counter: a mechanism that cannot miss a message, and works on both databases. */
export function watchChanges(db: Database, link: Link, snapshot: Snapshot, log: Logger) {
  const followers: Follower[] = [];

  /** Followers load independently, so a large bundle never delays a revoked key. */
  async function catchUp(follower: Follower, counter: bigint) {
    while (follower.running) await follower.running;
    if (follower.loaded >= counter) return;
    follower.running = follower
      .reload()
      .then(() => {
        follower.loaded = counter;
      })
      .catch(async (error) => {
        if (!(await link.isReachable())) return;
        log.error({ err: error }, 'Could not load a change');
        await sleep(1000);
      })
      .finally(() => {
        follower.running = undefined;
      });
    await follower.running;
  }

  link.on('polled', () => {
    if (link.up) for (const follower of followers) if (!follower.running) void catchUp(follower, link.counter);
  });
  // What comes back may have been restored from a backup, with a lower counter.
  link.on('up', () => {
    for (const follower of followers) follower.loaded = NOTHING;
  });

  /** Runs `reload` now, or else `withoutDatabase`, and again after every change, one run at a time. A failed run is repeated. */
  async function follow(reload: () => Promise<void>, withoutDatabase?: () => Promise<void>) {
    const { counter } = link;
    const loaded = await link.withFallback(
      () => reload().then(() => counter),
      async () => withoutDatabase?.().then(() => NOTHING) ?? NOTHING,
    );
    followers.push({ reload, loaded });
  }

  return {
    follow,
    /** Follows a value that turns need, and keeps it in the snapshot for a start without the database. */
    followWithSnapshot: <Value>(name: string, read: () => Promise<Value>, use: (value: Value) => void) =>
      follow(
        async () => {
          const value = await read();
          use(value);
          snapshot.keep(name, value);
        },
        async () => use(await snapshot.read(name)),
      ),
    /** Waits until this replica has loaded what is committed, so that a caller sees their own change. */
    async sync() {
      // The change has committed, so an outage that starts now must not turn it into an error.
      const read = await db.pool.query('SELECT value FROM "ChangeCounter"').catch(() => undefined);
      const counter = BigInt(read?.rows[0]?.value ?? NOTHING);
      const caughtUp = Promise.all(followers.map((follower) => catchUp(follower, counter)));
      await Promise.race([caughtUp, sleep(LONGEST_SYNC_MS, null, { ref: false })]);
    },
  };
}
