import { type Database, Prisma } from '@/lib/adapters/database/client';
import { LONG_WINDOWS } from '@/lib/domain/release/metrics';
import { HOUR_MS, MINUTE_MS } from '@/lib/domain/time';
import { IS_JUDGEABLE, SERVED_COLUMNS, type ServedTurn } from './turns';

/** A draw is among the latest turns, so that it costs the same however many there are. */
const POOL = { turns: 2000, ms: HOUR_MS, perStream: 40 };
const MOST_FOLLOWED = 20;
/** A turn is stored when it ends. */
const LONGEST_TURN_MS = 2 * MINUTE_MS;

/** For each running canary, how long it counts a conversation's verdicts. */
export type Canaries = Map<string, number>;

export async function readCanaries(db: Database, project: string): Promise<Canaries> {
  const running = await db.release.findMany({ where: { project, state: 'canary' }, select: { id: true, terms: true } });
  return new Map(running.map(({ id, terms }) => [id, LONG_WINDOWS * (terms?.plan.window ?? 0)]));
}

export const isUndrawn = (project: string) => Prisma.sql`NOT EXISTS (
  SELECT FROM "Judgement" AS drawn WHERE drawn.project = ${project} AND drawn."startedAt" = turn."startedAt"
    AND drawn."requestId" = turn."requestId" AND drawn.origin = 'live')`;

/** The first turns of `of`'s conversation in its canary, within a period. Each branch has an index of its own. */
function turnsOfConversation(of: string, period: Prisma.Sql, most: number) {
  const its = Prisma.raw(of);
  const branch = (customer: Prisma.Sql) => Prisma.sql`(
    SELECT ${SERVED_COLUMNS}, canary FROM "Turn" WHERE ${customer} AND canary || '' = ${its}.canary
      AND "startedAt" ${period} AND ${IS_JUDGEABLE} ORDER BY "startedAt" LIMIT ${most})`;
  return Prisma.sql`
    ${branch(Prisma.sql`conversation = ${its}.conversation AND "user" IS NOT DISTINCT FROM ${its}."user"`)} UNION ALL
    ${branch(Prisma.sql`${its}.conversation IS NULL AND conversation IS NULL AND "user" = ${its}."user"`)}`;
}

export type CanaryTurn = ServedTurn & { canary: string | null };

/** `size` counts its stream. In a canary, `openedAt` is when its conversation began, unless that was long ago. */
export type WaitingTurn = CanaryTurn & { arm: string; size: number; openedAt: Date | null };

/** Some of each stream's latest turns that meet a condition on `turn`, at random. It reads none of their words. */
export function readWaiting(db: Database, project: string, waits: Prisma.Sql, canaries: Canaries = new Map()) {
  const lookBack = 2 * Math.max(0, ...canaries.values());
  const before = Prisma.sql`BETWEEN some_turns."startedAt" - ${lookBack}::float8 * interval '1 ms' AND some_turns."startedAt"`;
  return db.$queryRaw<WaitingTurn[]>`
    SELECT ${SERVED_COLUMNS}, canary, arm, size, CASE WHEN canary = ANY(${[...canaries.keys()]}::text[])
      THEN (SELECT min("startedAt") FROM (${turnsOfConversation('some_turns', before, 1)}) AS first) END AS "openedAt"
    FROM (
      SELECT ${SERVED_COLUMNS}, canary, arm, "user", conversation, (count(*) OVER stream)::int AS size,
        row_number() OVER (stream ORDER BY random()) AS place
      FROM (
        SELECT * FROM "Turn" WHERE project = ${project} AND "startedAt" >= ${new Date(Date.now() - POOL.ms)}
        ORDER BY "startedAt" DESC LIMIT ${POOL.turns}
      ) AS turn WHERE ${waits} WINDOW stream AS (PARTITION BY environment, prompt, canary, arm)
    ) AS some_turns WHERE place <= ${POOL.perStream} ORDER BY place`;
}

/** The later turns of the conversations that were drawn in a canary, the oldest first on either arm. */
export function readFollowing(db: Database, project: string, most: number) {
  const period = Prisma.sql`BETWEEN opening."startedAt" AND opening."followUntil"`;
  return db.$queryRaw<CanaryTurn[]>`
    SELECT turn.* FROM (
      SELECT DISTINCT canary, "user", conversation, "startedAt", "followUntil" FROM "Judgement"
      WHERE project = ${project} AND "followUntil" >= ${new Date(Date.now() - LONGEST_TURN_MS)}
    ) AS opening, LATERAL (${turnsOfConversation('opening', period, MOST_FOLLOWED)}) AS turn
    WHERE ${isUndrawn(project)} ORDER BY turn."startedAt" LIMIT ${most}`;
}
