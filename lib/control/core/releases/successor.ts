import type { Transaction } from '@/lib/adapters/database/client';
import { ballotOf } from '@/lib/control/extras/committee/store';
import { lineOf, type Release, typed } from './store';

/**
 * The later release that takes the place of one in review. One that started counts for good, or its rollback would put
 * the text that it corrected up for signing again. Rivals on one ballot are the committee's to choose between.
 */
export async function successorOf(db: Transaction, release: Release) {
  const later = await db.release.findMany({
    where: {
      ...lineOf(release),
      number: { gt: release.number },
      OR: [{ state: 'review' }, { startedAt: { not: null } }],
    },
    orderBy: { number: 'desc' },
  });
  const rivals = later.length ? (await ballotOf(db, release))?.proposals : [];
  return later.map(typed).find(({ id }) => !rivals?.some((rival) => rival.id === id));
}
