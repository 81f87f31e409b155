import { type Database, Prisma } from '@/lib/adapters/database/client';
import { isInRollout } from '@/lib/domain/release/assignment';
import { type Block, countArms } from '@/lib/domain/release/blocks';
import { LONG_WINDOWS } from '@/lib/domain/release/watch';
import { DAY_MS } from '@/lib/domain/time';
import { firstTurns, scoreUnits, storeBlock } from './counting';
import type { StartedRelease } from './store';

/** The position of the block that holds the day before an A/B test. */
export const PRE_PERIOD = -1;

const MOST_TURNS = 50_000;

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
    skip: MOST_TURNS,
    take: 1,
  });
  const turns = Prisma.sql`project = ${project} AND prompt = ${prompt} AND environment = ${environment} AND arm = 'live'
    AND "startedAt" >= ${oldest?.startedAt ?? new Date(+startedAt - DAY_MS)} AND "startedAt" < ${startedAt}`;
  const found = await firstTurns(db, release, turns);
  const units = found.map((unit) => ({ ...unit, canary: isInRollout(salt, unit.id, percent) }));
  const { window } = terms.plan;
  const totals = {
    ...(await scoreUnits(db, release, { units, turns, window, late: false })),
    ...(await scoreUnits(db, release, { units, turns, window: LONG_WINDOWS * window, late: true })),
  };
  const block: Block = { endsAt: +startedAt, percent, units: countArms(units), draws: [0, 0], totals };
  await storeBlock(db, id, PRE_PERIOD, block, true);
}
