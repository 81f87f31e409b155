import type { Database } from '@/lib/adapters/database/client';
import { type Block, reassignmentsOf, sumOf } from '@/lib/domain/release/blocks';
import type { StartedRelease } from './store';

const MOST_TURNS = 100_000;

/**
 * How many of a canary's conversations no block holds. Past `MOST_TURNS`, it covers only the time from `since` on.
 * Calls without a conversation make one for each user and draw.
 */
export async function readUncounted(db: Database, { id, shares, startedAt }: StartedRelease, blocks: Block[]) {
  const draws = [startedAt, ...reassignmentsOf(shares).map(({ at }) => new Date(at))];
  const { rows } = await db.pool.query<{ conversations: number; turns: number; since: Date }>(
    `SELECT count(*)::int AS conversations, coalesce(sum(turns), 0)::int AS turns, min(since) AS since FROM (
      SELECT count(*) AS turns, min("startedAt") AS since FROM (
        SELECT "user", conversation, "startedAt" FROM "Turn" WHERE canary = $1 ORDER BY "startedAt" DESC LIMIT $2
      ) AS latest
      GROUP BY "user", conversation, CASE WHEN conversation IS NULL THEN width_bucket("startedAt", $3::timestamptz[]) END
    ) AS each`,
    [id, MOST_TURNS, draws],
  );
  const { conversations, turns, since } = rows[0] as (typeof rows)[number];
  const atLeast = turns === MOST_TURNS;
  const from = atLeast ? +since : +startedAt;
  const counted = sumOf(blocks, ({ endsAt, units }) => (endsAt > from ? units[0] + units[1] : 0));
  return { count: Math.max(0, conversations - counted), atLeast, since: from };
}
