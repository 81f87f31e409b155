import { hash } from 'node:crypto';
import { type Database, Prisma } from '@/lib/adapters/database/client';
import { IS_WHOLE } from '@/lib/control/core/ratios/sample';
import type { Arm } from '@/lib/domain/bundle/bundle';
import { ERASED } from '@/lib/domain/corpus/row';

/** On each side. */
export const SAMPLE_SIZE = 1000;
/** A sample of this size is not worth reading further for. */
const ENOUGH = 400;
const SLICES = 100;
/** Few enough that the embedded database soon gives others their turn. */
const SLICES_AT_ONCE = 10;
/** The turns read on either side of each slice's moment. Each is tried only if the one before gave too few. */
const REACHES = [25, 200, 1000];
const LARGEST_REPLY_BYTES = 50_000;

/** A failure's fallback is no reply, and a turn that only called a tool has none. */
const HAS_REPLY = Prisma.sql`error IS NULL AND (reply <> '' OR tools IS NULL) AND reply <> ${ERASED}
  AND octet_length(reply) <= ${LARGEST_REPLY_BYTES} AND ${IS_WHOLE}`;

/** An index on time must answer `indexed`. `unindexed` is checked on the turns that were read. */
type Population = { indexed: Prisma.Sql; unindexed?: Prisma.Sql };
export type DrawnTurn = { requestId: string; at: number; arm: Arm };
type Slice = Record<'start' | 'moment' | 'stop', Date>;

/** From 0 to 1. By hash, so that every replica draws the same turns. */
const chanceOf = (seed: string) => Number.parseInt(hash('sha256', seed).slice(0, 12), 16) / 2 ** 48;

async function slicesOf(db: Database, indexed: Prisma.Sql): Promise<Slice[]> {
  const [span] = await db.$queryRaw<Record<'first' | 'last', Date | null>[]>`
    SELECT min("startedAt") AS first, max("startedAt") AS last FROM "Turn" WHERE ${indexed}`;
  if (!span?.first || !span.last) return [];
  const [first, width] = [+span.first, Math.ceil((+span.last + 1 - +span.first) / SLICES)];
  return Array.from({ length: SLICES }, (_, place) => {
    const at = (share: number) => new Date(first + Math.floor((place + share) * width));
    return { start: at(0), moment: at(chanceOf(`${first} ${place}`)), stop: at(1) };
  });
}

async function readAround(db: Database, population: Population, slices: Slice[], reach: number) {
  const { indexed, unindexed = Prisma.sql`true` } = population;
  const column = (name: keyof Slice) => slices.map((slice) => slice[name]);
  // The constant bounds keep other days' tables out of the plan.
  const turns = Prisma.sql`SELECT "requestId", "startedAt", arm, ${unindexed} AND ${HAS_REPLY} AS wanted FROM "Turn"
    WHERE ${indexed} AND "startedAt" >= ${slices[0]?.start} AND "startedAt" < ${slices.at(-1)?.stop}`;
  const { text, values } = Prisma.sql`
    SELECT seen, turns FROM unnest(
      ${column('start')}::timestamptz[], ${column('moment')}::timestamptz[], ${column('stop')}::timestamptz[]
    ) AS slice(start, moment, stop), LATERAL (
      SELECT count(*)::int AS seen, coalesce(json_agg(json_build_object(
        'requestId', "requestId", 'at', extract(epoch FROM "startedAt") * 1000, 'arm', arm
      )) FILTER (WHERE wanted), '[]') AS turns FROM (
        (${turns} AND "startedAt" >= moment AND "startedAt" < stop ORDER BY "startedAt" LIMIT ${reach}) UNION ALL
        (${turns} AND "startedAt" >= start AND "startedAt" < moment ORDER BY "startedAt" DESC LIMIT ${reach})
      ) AS near
    ) AS around`;
  return (await db.pool.query<{ seen: number; turns: DrawnTurn[] }>(text, values)).rows;
}

/**
 * For each group, a sample of the turns that have a reply, in random order. It cuts their time into slices and reads
 * around a random moment in each, so that it covers every hour and costs the same however many turns there are.
 */
export async function drawTurns(db: Database, population: Population, groups: ((turn: DrawnTurn) => boolean)[]) {
  const slices = await slicesOf(db, population.indexed);
  let drawn: DrawnTurn[][] = [];
  for (const reach of REACHES) {
    const read = [];
    for (let at = 0; at < slices.length; at += SLICES_AT_ONCE)
      read.push(...(await readAround(db, population, slices.slice(at, at + SLICES_AT_ONCE), reach)));
    const turns = read.flatMap((slice) => slice.turns);
    drawn = groups.map((isIn) => turns.filter(isIn));
    if (read.every(({ seen }) => seen < reach) || drawn.every(({ length }) => length >= ENOUGH)) break;
  }
  return drawn.map((turns) =>
    turns
      .map((turn) => ({ turn, chance: chanceOf(turn.requestId) }))
      .sort((one, other) => one.chance - other.chance)
      .slice(0, SAMPLE_SIZE)
      .map(({ turn }) => turn),
  );
}

const MOST_COUNTED = 20_000;

/** Changes when the project's turns expire, and when these turns grow in number: by one at first, later by a tenth. */
export async function stampOfTurns(db: Database, project: string, indexed: Prisma.Sql) {
  const [{ oldest, count } = { count: 0 }] = await db.$queryRaw<{ oldest?: Date; count: number }[]>`
    SELECT (SELECT min("startedAt") FROM "Turn" WHERE project = ${project}) AS oldest, count(*)::int AS count
    FROM (SELECT FROM "Turn" WHERE ${indexed} LIMIT ${MOST_COUNTED}) AS some_turns`;
  return [oldest, count <= 2 * SAMPLE_SIZE ? count : `~${Math.floor(10 * Math.log(count))}`];
}
