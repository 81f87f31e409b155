import { type Database, Prisma } from '@/lib/adapters/database/client';
import { isInRollout } from '@/lib/domain/release/assignment';
import { type Block, countArms, cutBlocks, type Reassignment, reassignmentsOf } from '@/lib/domain/release/blocks';
import { LONG_WINDOWS } from '@/lib/domain/release/metrics';
import { DAY_MS } from '@/lib/domain/time';
import { firstTurns, scoreUnits, storeBlock, unitKeysOf } from './counting';
import type { StartedRelease } from './store';

/** Turns are written when they end, and a little behind. */
export const graceOf = ({ terms }: StartedRelease) => Math.max(1500, 2 * terms.watch.slowMs);

/** The position of a row that is no block: every returning customer before its `endsAt` is counted. */
const RETURNS_READ = -2;

/** Those whom no block holds yet: new customers, or with `redraw` the ones who came back after that rise. */
async function readArrivals(db: Database, release: StartedRelease, from: number, until: number, redraw?: Reassignment) {
  const { id: releaseId, salt, startedAt } = release;
  const [begin, end] = [Math.max(from, redraw?.at ?? 0), Math.min(until, redraw?.until ?? Infinity)];
  if (begin >= end) return [];
  const countedAs = (unit: Prisma.Sql) =>
    Prisma.sql`SELECT FROM "CanaryUnit" AS counted WHERE counted."releaseId" = ${releaseId} AND counted.unit = ${unit}`;
  const uncounted = Prisma.sql`canary = ${releaseId} AND "startedAt" >= ${new Date(begin)} AND "startedAt" < ${new Date(end)}
    AND NOT EXISTS (${countedAs(unitKeysOf(release, redraw).unit)})`;
  if (!redraw) return firstTurns(db, release, uncounted);
  const rise = new Date(redraw.at);
  // A conversation from before the rise keeps its arm, so it is no new draw.
  const returning = Prisma.sql`${uncounted}
    AND EXISTS (${countedAs(unitKeysOf(release).unit)} AND counted."startedAt" < ${rise})
    AND NOT EXISTS (SELECT FROM "Turn" AS earlier WHERE earlier.conversation = "Turn".conversation
      AND earlier."user" IS NOT DISTINCT FROM "Turn"."user" AND earlier."startedAt" >= ${startedAt} AND earlier."startedAt" < ${rise})`;
  return (await firstTurns(db, release, returning, redraw)).filter(({ id }) => !isInRollout(salt, id, redraw.floor));
}

/** The next block's position, and the moments from which new and returning customers are still to be read. */
async function readProgress(db: Database, { id, startedAt }: StartedRelease) {
  type Progress = { last: number | null; fresh: Date | null; returning: Date | null };
  const [{ last, fresh, returning }] = await db.$queryRaw<[Progress]>`
    SELECT max(position) FILTER (WHERE position >= 0) AS last,
      max("endsAt") FILTER (WHERE position >= 0 AND counts->'floor' IS NULL) AS fresh,
      max("endsAt") FILTER (WHERE position = ${RETURNS_READ}) AS "returning"
    FROM "CanaryBlock" WHERE "releaseId" = ${id}`;
  return { position: (last ?? -1) + 1, fresh: +(fresh ?? startedAt), returning: +(returning ?? startedAt) };
}

/** The conversations, from a moment on, that will count once their window has passed and their block is full. */
export async function countWaiting(db: Database, release: StartedRelease, since: number) {
  const { fresh, returning } = await readProgress(db, release);
  let waiting = 0;
  for (const redraw of [undefined, ...reassignmentsOf(release.shares)])
    waiting += (await readArrivals(db, release, Math.max(since, redraw ? returning : fresh), Date.now(), redraw))
      .length;
  return waiting;
}

async function closeBlocks(db: Database, release: StartedRelease, until: number, flush: boolean) {
  const { id: releaseId, shares, terms } = release;
  const { look, window } = terms.plan;
  const turns = Prisma.sql`canary = ${releaseId}`;
  const { fresh, returning, ...next } = await readProgress(db, release);
  let readTo = until;
  // New customers first, since only those who have been counted can return.
  for (const redraw of [undefined, ...reassignmentsOf(shares)]) {
    const arrivals = await readArrivals(db, release, redraw ? returning : fresh, until, redraw);
    const cuts = cutBlocks(arrivals, { shares, look, until, flush, floor: redraw?.floor });
    for (const { block, members } of cuts) {
      const position = next.position++;
      block.totals = await scoreUnits(db, release, { units: members, turns, window, withFeedback: false });
      const data = members.map(({ unit, conversation, canary, startedAt }) => ({
        releaseId,
        block: position,
        unit,
        conversation,
        canary,
        startedAt: new Date(startedAt),
      }));
      const stored = await db.$transaction(
        async (tx) => (await storeBlock(tx, releaseId, position, block)) && tx.canaryUnit.createMany({ data }),
      );
      if (!stored) return;
    }
    const left = arrivals[cuts.flatMap(({ members }) => members).length];
    if (redraw && left) readTo = Math.min(readTo, left.startedAt);
  }
  if (readTo <= returning) return;
  await db.$executeRaw`INSERT INTO "CanaryBlock" ("releaseId", position, "endsAt", counts, complete)
    VALUES (${releaseId}, ${RETURNS_READ}, ${new Date(readTo)}, '{}', true)
    ON CONFLICT ("releaseId", position) DO UPDATE SET "endsAt" = excluded."endsAt"`;
}

async function completeBlocks(db: Database, release: StartedRelease, until: number) {
  const releaseId = release.id;
  const where = { releaseId, complete: false, endsAt: { lte: new Date(until) } };
  for (const { position, counts } of await db.canaryBlock.findMany({ where, orderBy: { position: 'asc' } })) {
    const found = await db.canaryUnit.findMany({
      where: { releaseId, block: position },
      orderBy: { startedAt: 'asc' },
    });
    const units = found.map((unit) => ({ ...unit, startedAt: +unit.startedAt }));
    const window = LONG_WINDOWS * release.terms.plan.window;
    const feedbackTotals = await scoreUnits(db, release, {
      units,
      turns: Prisma.sql`canary = ${releaseId}`,
      window,
      withFeedback: true,
    });
    const data = { complete: true, counts: { ...counts, totals: { ...counts.totals, ...feedbackTotals } } };
    await db.canaryBlock.updateMany({ where: { ...where, position }, data });
  }
}

/** Closes and scores every block whose window has passed. Safe to repeat, and to run on two replicas at once. */
export async function gatherBlocks(db: Database, release: StartedRelease, now: number) {
  const { window, kind, every } = release.terms.plan;
  const settled = (windows: number) => Math.floor(now - graceOf(release) - windows * window);
  // A timed watch must not end with its few conversations unread. Those whose feedback is in get a block of their own.
  const flush = kind === 'watch' && now >= (release.shares.at(-1)?.at ?? 0) + every;
  if (flush) await closeBlocks(db, release, settled(LONG_WINDOWS), flush);
  await closeBlocks(db, release, settled(1), flush);
  await completeBlocks(db, release, settled(LONG_WINDOWS));
}

/** The position of the block that holds the day before an A/B test. */
export const PRE_PERIOD = -1;

const MOST_EARLIER_TURNS = 50_000;

/** Splits the previous day's customers as the test will split them, for the difference in differences. */
export async function gatherPrePeriod(db: Database, release: StartedRelease) {
  const { id, project, environment, prompt, salt, startedAt, terms } = release;
  if (await db.canaryBlock.findUnique({ where: { releaseId_position: { releaseId: id, position: PRE_PERIOD } } }))
    return;
  const percent = terms.plan.steps[0]?.percent ?? 0;
  const [oldest] = await db.turn.findMany({
    where: { project, prompt, environment, startedAt: { lt: startedAt, gte: new Date(+startedAt - DAY_MS) } },
    select: { startedAt: true },
    orderBy: { startedAt: 'desc' },
    skip: MOST_EARLIER_TURNS,
    take: 1,
  });
  const turns = Prisma.sql`project = ${project} AND prompt = ${prompt} AND environment = ${environment} AND arm = 'live'
    AND "startedAt" >= ${oldest?.startedAt ?? new Date(+startedAt - DAY_MS)} AND "startedAt" < ${startedAt}`;
  const found = await firstTurns(db, release, turns);
  const units = found.map((unit) => ({ ...unit, canary: isInRollout(salt, unit.id, percent) }));
  const { window } = terms.plan;
  const totals = {
    ...(await scoreUnits(db, release, { units, turns, window, withFeedback: false })),
    ...(await scoreUnits(db, release, { units, turns, window: LONG_WINDOWS * window, withFeedback: true })),
  };
  const block: Block = { endsAt: +startedAt, percent, units: countArms(units), draws: [0, 0], totals };
  await storeBlock(db, id, PRE_PERIOD, block, true);
}
