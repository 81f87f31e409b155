import type { Database } from '@/lib/adapters/database/client';
import type { TrafficRate } from '@/lib/domain/release/forecast';
import { HOUR_MS } from '@/lib/domain/time';
import type { Deployment } from './store';

const SAMPLE = 20_000;

/** How many users and conversations a prompt meets in an hour, from its latest turns in the past two days. */
export async function readTraffic(db: Database, { project, environment, prompt }: Deployment): Promise<TrafficRate> {
  const now = Date.now();
  const [seen] = await db.$queryRaw<[{ turns: number; users: number; conversations: number; since: Date | null }]>`
    SELECT count(*)::int AS turns, count(DISTINCT coalesce("user", conversation))::int AS users,
      count(DISTINCT coalesce(conversation, "user"))::int AS conversations, min("startedAt") AS since
    FROM (
      SELECT "user", conversation, "startedAt" FROM "Turn"
      WHERE project = ${project} AND prompt = ${prompt} AND environment = ${environment} AND "startedAt" > ${new Date(now - 48 * HOUR_MS)}
      ORDER BY "startedAt" DESC LIMIT ${SAMPLE}
    ) AS latest`;
  // A burst in the last few minutes says little about a day.
  const hours = Math.max(1, (now - +(seen.since ?? now)) / HOUR_MS);
  return {
    usersPerHour: seen.users / hours,
    conversationsPerHour: seen.conversations / hours,
    underAnHour: hours === 1 && seen.turns !== SAMPLE,
  };
}
