import { type Database, Prisma, select } from '@/lib/adapters/database/client';
import { ofPrompts } from '@/lib/control/core/ratios/of-prompts';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { DAY_MS, MINUTE_MS } from '@/lib/domain/time';
import { task } from '@/lib/serving/platform/background';
import { AHEAD, payFor } from './budget';
import { AT_ONCE, type JudgedDefinition, type Round } from './round';
import { LAST_LABELS } from './trust';
import { IS_JUDGEABLE, type Judges, judgesOf, SERVED_COLUMNS, type ServedTurn, withJudges } from './turns';
import { type Asked, addJudgements, judgeTurn, MOST_TRIES } from './verdicts';

const PAST = { turns: 200, ms: 7 * DAY_MS, mostRead: 20_000 };
const MOST_REJUDGED = 200;
/** After this, a replica that took a turn has died. */
const LEASE_MS = 5 * MINUTE_MS;

/**
 * The last week of turns before a definition, each as likely to be drawn as any other. Of a busy week it reads only a
 * part of each minute. The order is a hash, so definitions made together draw the same turns, and share their calls.
 */
async function readPastSample(db: Database, project: string, { prompts, createdAt }: JudgedDefinition) {
  const own = Prisma.sql`project = ${project} AND ${ofPrompts(prompts)}`;
  const [{ latest }] = await db.$queryRaw<[{ latest: Date | null }]>`
    SELECT max("startedAt") AS latest FROM "Turn" WHERE ${own} AND "startedAt" < ${createdAt}`;
  if (!latest) return [];
  const since = new Date(+latest - PAST.ms);
  const minutes = Prisma.sql`"Rollup" WHERE ${own} AND minutes = 1 AND start BETWEEN ${since} AND ${latest}`;
  const [{ turns }] = await db.$queryRaw<
    [{ turns: number }]
  >`SELECT coalesce(sum(tally[1]), 0) AS turns FROM ${minutes}`;
  const part = Math.min(1, PAST.mostRead / turns);
  const periods =
    part === 1
      ? Prisma.sql`SELECT ${since}::timestamptz AS start, ${createdAt}::timestamptz AS until`
      : Prisma.sql`SELECT start, start + ${part}::float8 * interval '1 minute' AS until FROM (
          SELECT start + (hashtext(start::text) & 1023) / 1024.0 * ${1 - part}::float8 * interval '1 minute' AS start
          FROM ${minutes} GROUP BY "Rollup".start) AS parts`;
  return db.$queryRaw<ServedTurn[]>`
    SELECT turn.* FROM (${periods}) AS period, LATERAL (
      SELECT ${SERVED_COLUMNS} FROM "Turn" WHERE ${own} AND ${IS_JUDGEABLE}
        AND "startedAt" >= period.start AND "startedAt" < least(period.until, ${createdAt}) OFFSET 0
    ) AS turn ORDER BY md5("requestId") LIMIT ${PAST.mostRead / 10}`;
}

/** Labelled turns that this wording, or their prompt's present judge, has not seen. */
async function readLabelled(db: Database, project: string, definition: JudgedDefinition) {
  const turns = await select<ServedTurn>(
    db,
    `SELECT "requestId", "startedAt", environment, prompt, bundle, model
    FROM (SELECT "requestId", "startedAt" FROM (${LAST_LABELS}) AS label ORDER BY at DESC LIMIT ${MOST_REJUDGED}) AS latest
    JOIN "Turn" USING ("requestId", "startedAt")`,
    project,
    definition.id,
    definition.number,
  );
  return turns.filter(({ prompt }) => appliesTo(definition, prompt));
}

/** Turns that wait for a model which no longer judges their prompt, perhaps because it failed, go to the one that does. */
async function handOver(db: Database, project: string, judges: Judges) {
  const waiting = await db.judgement.findMany({
    where: { project, dueAt: { not: null } },
    omit: { reason: true, user: true, conversation: true },
  });
  for (const { number, origin, ...turn } of await withJudges(judges, waiting)) {
    if (turn.judge === turn.model) continue;
    await addJudgements(db, { ...turn, numbers: [number] }, origin === 'past' ? origin : 'label');
    await db.judgement.deleteMany({ where: { number, requestId: turn.requestId, model: turn.model, met: null } });
  }
}

/** Queues a new definition's past turns, and the labelled turns of all. It is safe to repeat. */
export const fillBacklog = task({
  name: 'judge.fill-backlog',
  async run({ project, definitions }: { project: string; definitions: JudgedDefinition[] }, db) {
    const judges = judgesOf(db, project);
    await handOver(db, project, judges);
    for (const definition of definitions.filter(({ retiredAt }) => !retiredAt)) {
      const { number } = definition;
      async function queue(turns: ServedTurn[], origin: 'past' | 'label') {
        for (const turn of (await withJudges(judges, turns)).slice(0, PAST.turns))
          await addJudgements(db, { ...turn, numbers: [number] }, origin);
      }
      if (!(await db.judgedPast.count({ where: { number } }))) {
        await queue(await readPastSample(db, project, definition), 'past');
        await db.judgedPast.createMany({ data: { number }, skipDuplicates: true });
      }
      await queue(await readLabelled(db, project, definition), 'label');
    }
    const retired = await db.ratioDefinition.findMany({
      where: { project, retiredAt: { not: null } },
      select: { number: true },
    });
    await db.judgement.deleteMany({
      where: { project, dueAt: { not: null }, number: { in: retired.map(({ number }) => number) } },
    });
  },
});

/** Takes some of the turns that wait, in a random order, and gives the calls that it has paid for. */
export async function drawBacklog(round: Round) {
  const { services, project, definitions, backoff } = round;
  const { db } = services;
  const isDue = Prisma.sql`project = ${project} AND "dueAt" <= ${new Date()}
    AND number = ANY(${definitions.map(({ number }) => number)}::int[])`;
  const due = await db.$queryRaw<Omit<Asked, 'numbers'>[]>`
    SELECT "requestId", "startedAt", model AS judge FROM "Judgement" WHERE ${isDue}
    GROUP BY 1, 2, 3 ORDER BY bool_or(origin = 'label') DESC, md5("requestId") LIMIT ${PAST.turns}`;
  const calls = [];
  for (const turn of due) {
    if (calls.length === AT_ONCE) break;
    if (!backoff.allows(turn.judge)) continue;
    const taken = await payFor(db, project, AHEAD.backlog, async (tx) => {
      const rows = await tx.$queryRaw<{ number: number }[]>`
        UPDATE "Judgement" SET tries = tries + 1,
          "dueAt" = CASE WHEN tries + 1 < ${MOST_TRIES} THEN ${new Date(Date.now() + LEASE_MS)}::timestamptz END
        WHERE ${isDue} AND "requestId" = ${turn.requestId} AND model = ${turn.judge} RETURNING number`;
      return rows.length ? rows.map(({ number }) => number) : undefined;
    });
    if (!taken) break;
    backoff.noteCall(turn.judge);
    calls.push(() => judgeTurn(round, { ...turn, numbers: taken }));
  }
  return calls;
}
