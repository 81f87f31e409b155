import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { Problem } from '@/lib/domain/problem';
import { keyOf } from '@/lib/runtime/actions/keys';
import type { Conversations, Reservation } from '@/lib/runtime/ports/conversations';
import { label } from './columns';
import { keepLeases, LEASE_END } from './lease';

const EXPIRED = `stored."createdAt" < now() - interval '24 hours'`;
const LONGEST_POLL_MS = 250;

const RESERVE = `
  INSERT INTO "StoredReply" AS stored (key, project, "user", digest, holder, "leaseUntil", "createdAt")
  VALUES ($1, $2, $3, $4, $5, ${LEASE_END}, now())
  ON CONFLICT (key) DO UPDATE SET "user" = $3, digest = $4, holder = $5, "leaseUntil" = ${LEASE_END}, "createdAt" = now(), body = NULL
  WHERE (stored.body IS NULL AND stored."leaseUntil" < now()) OR ${EXPIRED}`;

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

export function createStoredReplies(pool: pg.Pool) {
  const leases = keepLeases(pool, 'StoredReply', 'key');

  const reserve: Conversations['reserve'] = async ({ project, environment, user, request, ...call }, signal) => {
    const [key, digest, holder] = [keyOf(project, environment, call.key), keyOf(user, request), randomUUID()];
    for (let wait = 10; ; wait = Math.min(wait * 2, LONGEST_POLL_MS)) {
      if ((await pool.query(RESERVE, [key, project, label(user), digest, holder])).rowCount) {
        leases.hold(holder, key);
        return { reservation: { key, holder } };
      }
      const [first] = (await pool.query('SELECT digest, body FROM "StoredReply" WHERE key = $1', [key])).rows;
      if (first && first.digest !== digest) throw keyReused();
      if (first?.body) return { stored: JSON.parse(first.body) };
      await sleep(wait, null, { signal });
    }
  };

  async function release({ key, holder }: Reservation) {
    if (!leases.drop(holder)) return;
    // If this fails, the lease runs out instead.
    await pool
      .query('DELETE FROM "StoredReply" WHERE key = $1 AND holder = $2 AND body IS NULL', [key, holder])
      .catch(() => {});
  }

  return { reserve, release, committed: ({ holder }: Reservation) => leases.drop(holder) };
}

export const deleteExpiredReplies = (pool: pg.Pool) =>
  pool.query(
    `DELETE FROM "StoredReply" WHERE key IN (SELECT key FROM "StoredReply" stored WHERE ${EXPIRED} LIMIT 100000)`,
  );
