import { type Database, Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Signals } from '@/lib/domain/ratio/feedback';
import { keyOfNumber, type Ratio } from '@/lib/domain/ratio/ratio';
import { BUCKETS, bucket } from '@/lib/domain/release/assignment';
import {
  type Arrival,
  type Block,
  type Reassignment,
  reassignmentsOf,
  sumOf,
  sumOutcomes,
} from '@/lib/domain/release/blocks';
import { type SeenTurn, scorerOf } from '@/lib/domain/release/outcomes';
import type { CheckedTurn } from '@/lib/domain/release/tally-events';
import { REFUSING_GUARDS } from '@/lib/runtime/guards';
import type { StartedRelease } from './store';

type Unit = Arrival & { unit: string; conversation: string };

/** Salted, so that no customer's id outlives their turns. */
export function unitKeysOf({ salt, terms }: StartedRelease, redraw?: Reassignment) {
  const id =
    terms.plan.by === 'user'
      ? Prisma.sql`coalesce("user", "Turn".conversation)`
      : Prisma.sql`coalesce("Turn".conversation, "user")`;
  return {
    id,
    unit: Prisma.sql`md5(${redraw ? `${salt}@${redraw.at}` : salt} || ${id})`,
    conversation: Prisma.sql`md5(${salt} || json_build_array("user", conversation)::text)`,
  };
}

async function query<Row>(db: Database, { text, values }: Prisma.Sql): Promise<Row[]> {
  return (await db.pool.query(text, values)).rows;
}

const MS = (column: string) => Prisma.raw(`(extract(epoch FROM ${column}) * 1000)::float8`);

/** Each unit's first turn among these, in order. */
export function firstTurns(db: Database, release: StartedRelease, turns: Prisma.Sql, redraw?: Reassignment) {
  const { id, unit, conversation } = unitKeysOf(release, redraw);
  const sql = Prisma.sql`
    SELECT * FROM (
      SELECT DISTINCT ON (${id}) ${id} AS id, ${unit} AS unit, ${conversation} AS conversation,
        arm = 'canary' AS canary, ${MS('"startedAt"')} AS "startedAt"
      FROM "Turn" WHERE ${turns} AND coalesce("user", conversation) IS NOT NULL ORDER BY ${id}, "Turn"."startedAt"
    ) AS first ORDER BY "startedAt"`;
  return query<Unit & { id: string }>(db, sql);
}

const FEEDBACK = Prisma.sql`(
  SELECT json_agg(json_build_object('at', ${MS('at')}, 'rating', rating, 'completed', completed, 'escalated', escalated, 'clicked', clicked) ORDER BY id)
  FROM "Feedback" WHERE "requestId" = "Turn"."requestId")`;

type Late = { late: (Ratio & { number: number; at: number })[] | null };

/** What became known of a turn's own ratios after it was stored. */
function lateColumn({ terms }: StartedRelease) {
  const numbers = terms.watch.definitions?.map(({ number }) => number) ?? [];
  if (!numbers.length) return Prisma.sql`null AS late`;
  return Prisma.sql`(
    SELECT json_agg(json_build_object('number', number, 'at', ${MS('at')}, 'count', count, 'total', total, 'countBeforeGuards', "countBeforeGuards"))
    FROM "LateMeasure" WHERE "requestId" = "Turn"."requestId" AND number = ANY(${numbers}::int[])) AS late`;
}

/** An event, which has no total, is something that the customer did, so it must be in time. A verdict may take longer. */
function withLate<Turn extends Pick<SeenTurn, 'measures'>>(turn: Turn & Late, until = Infinity): Turn {
  for (const { number, at, ...ratio } of turn.late ?? [])
    if (ratio.total || at <= until) turn.measures[keyOfNumber(number)] = ratio;
  return turn;
}

/** From 0 to 1, fixed for a unit, and by another salt than its arm. */
export const drawOf = ({ salt }: StartedRelease, unit: string) => (bucket(`${salt}/score`, unit) + 0.5) / BUCKETS;

/** Gross harm shows in far fewer, and so a look costs the same however many turns there are. */
const MOST_TURNS = 20_000;

export type CustomerTurn = CheckedTurn & { id: string; conversation: string | null };

/** The latest of these turns, in order, without their words. A wanted event counts if it came within `awaitedMs`. */
export async function latestTurns(db: Database, release: StartedRelease, turns: Prisma.Sql, awaitedMs = Infinity) {
  const sql = Prisma.sql`
    SELECT ${unitKeysOf(release).id} AS id, conversation, ${MS('"startedAt"')} AS "startedAt", "latencyMs", cost, measures,
      refused, '' AS question, coalesce(${FEEDBACK}, '[]') AS feedback, ${lateColumn(release)}
    FROM (
      SELECT "requestId", "user", conversation, "startedAt", "latencyMs", cost, measures,
        model = '' AND guards ~ ${` (${REFUSING_GUARDS.join('|')}) `} AS refused
      FROM "Turn" WHERE ${turns} ORDER BY "startedAt" DESC LIMIT ${MOST_TURNS}
    ) AS "Turn" WHERE coalesce("user", conversation) IS NOT NULL ORDER BY "Turn"."startedAt"`;
  const wanted = release.terms.watch.definitions?.filter(({ event, worse }) => event && worse === 'down') ?? [];
  return (await query<CustomerTurn & Late>(db, sql)).map((turn) => {
    const inTime = turn.late?.filter(
      ({ number, at }) => at <= turn.startedAt + awaitedMs || !wanted.some((one) => one.number === number),
    );
    return withLate<CustomerTurn>({ ...turn, late: inTime ?? null });
  });
}

type TurnRow = Omit<SeenTurn, 'feedback'> & Late & { key: string; feedback: (Signals & { at: number })[] | null };

/** Sums what happened in each unit's conversation within a window of its start. */
export async function scoreUnits(
  db: Database,
  release: StartedRelease,
  { units, turns, window, withFeedback }: { units: Unit[]; turns: Prisma.Sql; window: number; withFeedback: boolean },
) {
  const [from, to] = [units[0]?.startedAt ?? 0, (units.at(-1)?.startedAt ?? 0) + window];
  const { conversation } = unitKeysOf(release);
  const feedbackColumns = Prisma.sql`, left(question, 300) AS question, ${FEEDBACK} AS feedback`;
  const sql = Prisma.sql`
    SELECT ${conversation} AS key, ${MS('"startedAt"')} AS "startedAt", "latencyMs", cost, measures, ${lateColumn(release)}
      ${withFeedback ? feedbackColumns : Prisma.empty}
    FROM "Turn" WHERE ${turns} AND "startedAt" BETWEEN ${new Date(from)} AND ${new Date(to)}
      AND ${conversation} = ANY(${units.map((unit) => unit.conversation)}::text[])
    ORDER BY "Turn"."startedAt"`;

  const seen = new Map(units.map((unit) => [unit.conversation, { ...unit, turns: [] as SeenTurn[] }]));
  for (const row of await query<TurnRow>(db, sql)) {
    const unit = seen.get(row.key);
    const until = (unit?.startedAt ?? -Infinity) + window;
    const feedback = row.feedback?.filter(({ at }) => at <= until) ?? [];
    if (row.startedAt <= until) unit?.turns.push({ ...withLate(row, until), feedback });
  }
  const score = scorerOf(release.terms.watch, withFeedback);
  return sumOutcomes([...seen.values()], ({ turns, conversation }) => score(turns, drawOf(release, conversation)));
}

/** Writes a block once. False if another replica was first. */
export async function storeBlock(tx: Transaction, releaseId: string, position: number, block: Block, complete = false) {
  const data = { releaseId, position, endsAt: new Date(block.endsAt), counts: block, complete };
  return (await tx.canaryBlock.createMany({ data, skipDuplicates: true })).count > 0;
}

const MOST_COVERED_TURNS = 100_000;

/**
 * How many of a canary's conversations no block holds. Past `MOST_COVERED_TURNS`, it covers only the time from `since` on.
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
    [id, MOST_COVERED_TURNS, draws],
  );
  const { conversations, turns, since } = rows[0] as (typeof rows)[number];
  const atLeast = turns === MOST_COVERED_TURNS;
  const from = atLeast ? +since : +startedAt;
  const counted = sumOf(blocks, ({ endsAt, units }) => (endsAt > from ? units[0] + units[1] : 0));
  return { count: Math.max(0, conversations - counted), atLeast, since: from };
}
