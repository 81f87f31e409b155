import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type pg from 'pg';
import { Problem } from '@/lib/domain/problem';
import { DAY_MS } from '@/lib/domain/time';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { Conversations, Reservation } from '@/lib/runtime/ports/conversations';
import { storableId } from './columns';
import { keepLeases, LEASE_END } from './lease';

const EXPIRED = `stored."createdAt" < now() - interval '24 hours'`;
const LONGEST_POLL_MS = 250;

const RESERVE = `
  INSERT INTO "StoredReply" AS stored (key, project, "user", digest, holder, "leaseUntil", "createdAt")
  VALUES ($1, $2, $3, $4, $5, ${LEASE_END}, now())
  ON CONFLICT (key) DO UPDATE SET "user" = $3, digest = $4, holder = $5, "leaseUntil" = ${LEASE_END}, "createdAt" = now(), body = NULL
  WHERE (stored.body IS NULL AND stored."leaseUntil" < now()) OR ${EXPIRED}`;

const READ = 'SELECT digest, body FROM "StoredReply" WHERE key = $1';
const RELEASE = 'DELETE FROM "StoredReply" WHERE key = $1 AND holder = $2 AND body IS NULL';

const keyReused = () =>
  new Problem(422, 'idempotency_key_reused', {
    cause: {
      en: 'This Idempotency-Key was already used for a different request.',
      zh: '这个 Idempotency-Key 已用于另一个不同的请求。',
    },
    fix: {
      en: 'Send a new key with each new request, and the same key only with a retry.',
      zh: '每个新请求请使用新的键，只有重试时才沿用原来的键。',
    },
  });

type Made = Pick<Reservation, 'digest'> & { body?: string };
export type Ask = <Answer>(query: () => Promise<Answer>) => Promise<Answer>;

/** `ask` rejects when the database is away. Then the replies that this replica made, or is making, stand in for it. */
export function createStoredReplies(pool: pg.Pool, ask: Ask) {
  const leases = keepLeases(pool, 'StoredReply', 'key');
  const making = new Map<string, Made>();
  const made = new LRUCache<string, Made>({ maxSize: 16_000_000, ttl: DAY_MS });

  /** Nothing if the key is now ours, and else what is known of the request that has it. */
  async function take({ key, project, user, digest, holder }: Reservation): Promise<Made | undefined> {
    try {
      if ((await ask(() => pool.query(RESERVE, [key, project, user, digest, holder]))).rowCount) return;
      return (await ask(() => pool.query(READ, [key]))).rows[0] ?? { digest };
    } catch {
      return made.get(key) ?? making.get(key);
    }
  }

  const reserve: Conversations['reserve'] = async ({ project, environment, user, request, ...call }, signal) => {
    const [key, digest, holder] = [hashKey(project, environment, call.key), hashKey(user, request), randomUUID()];
    const reservation = { key, holder, project, user: storableId(user)?.toWellFormed(), digest };
    for (let wait = 10; ; wait = Math.min(wait * 2, LONGEST_POLL_MS)) {
      const first = await take(reservation);
      if (!first) {
        leases.hold(holder, key);
        making.set(key, reservation);
        return { reservation };
      }
      if (first.digest !== digest) throw keyReused();
      if (first.body) return { stored: JSON.parse(first.body) };
      await sleep(wait, null, { signal });
    }
  };

  function end({ key, holder }: Reservation) {
    const wasHeld = leases.drop(holder);
    if (wasHeld) making.delete(key);
    return wasHeld;
  }

  return {
    reserve,
    async release(reservation: Reservation) {
      // If this fails, the lease runs out instead.
      if (end(reservation)) await ask(() => pool.query(RELEASE, [reservation.key, reservation.holder])).catch(() => {});
    },
    committed(reply: Reservation & { body: string }) {
      made.set(reply.key, reply, { size: reply.body.length + 500 });
      end(reply);
    },
    forgetAll: () => made.clear(),
  };
}

export const deleteExpiredReplies = (pool: pg.Pool) =>
  pool.query(
    `DELETE FROM "StoredReply" WHERE key IN (SELECT key FROM "StoredReply" stored WHERE ${EXPIRED} LIMIT 100000)`,
  );
