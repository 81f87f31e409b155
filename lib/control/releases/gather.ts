import { type Database, Prisma } from '@/lib/adapters/database/client';
import { type Block, cutBlocks } from '@/lib/domain/release/blocks';
import { LONG_WINDOWS } from '@/lib/domain/release/watch';
import { firstTurns, keysOf, score, storeBlock } from './counting';
import type { Started } from './store';

/** Turns are written when they end, and a little behind. */
export const graceOf = ({ terms }: Started) => Math.max(1500, 2 * terms.watch.slowMs);

async function closeBlocks(db: Database, release: Started, until: number, flush: boolean) {
  const { id: releaseId, shares, terms } = release;
  const { look, window } = terms.plan;
  const last = await db.canaryBlock.findFirst({
    where: { releaseId, position: { gte: 0 } },
    orderBy: { position: 'desc' },
  });
  const turns = Prisma.sql`canary = ${releaseId}`;
  const arrivals = await firstTurns(
    db,
    release,
    Prisma.sql`${turns}
    AND "startedAt" >= ${last?.endsAt ?? release.startedAt} AND "startedAt" < ${new Date(until)}
    AND NOT EXISTS (SELECT FROM "CanaryUnit" AS counted WHERE counted."releaseId" = ${releaseId}
      AND counted.unit = ${keysOf(release).unit})`,
  );
  let position = (last?.position ?? -1) + 1;
  for (const { block, members } of cutBlocks(arrivals, { shares, look, until, flush })) {
    block.totals = await score(db, release, { units: members, turns, window, late: false });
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
    position++;
  }
}

async function completeBlocks(db: Database, release: Started, until: number) {
  const releaseId = release.id;
  const where = { releaseId, complete: false, endsAt: { lte: new Date(until) } };
  for (const { position, counts } of await db.canaryBlock.findMany({ where, orderBy: { position: 'asc' } })) {
    const found = await db.canaryUnit.findMany({
      where: { releaseId, block: position },
      orderBy: { startedAt: 'asc' },
    });
    const units = found.map((unit) => ({ ...unit, startedAt: +unit.startedAt }));
    const window = LONG_WINDOWS * release.terms.plan.window;
    const late = await score(db, release, { units, turns: Prisma.sql`canary = ${releaseId}`, window, late: true });
    const block = counts as Block;
    const data = { complete: true, counts: { ...block, totals: { ...block.totals, ...late } } };
    await db.canaryBlock.updateMany({ where: { ...where, position }, data });
  }
}

/** Closes and scores every block whose window has passed. Safe to repeat, and to run on two replicas at once. */
export async function gather(db: Database, release: Started, now: number) {
  const { window, kind, every } = release.terms.plan;
  const settled = (windows: number) => Math.floor(now - graceOf(release) - windows * window);
  // A timed watch must not end with its few conversations unread. Those whose feedback is in get a block of their own.
  const flush = kind === 'watch' && now >= (release.shares.at(-1)?.at ?? 0) + every;
  if (flush) await closeBlocks(db, release, settled(LONG_WINDOWS), flush);
  await closeBlocks(db, release, settled(1), flush);
  await completeBlocks(db, release, settled(LONG_WINDOWS));
}
