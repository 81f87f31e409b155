import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { deploymentOf } from './store';

export const inVoteWith = async (db: Transaction, release: Release): Promise<string[]> =>
  (await Promise.all(hooksFor('releasesInVoteWith').map((find) => find(db, release)))).flat();

/**
 * The later release that takes the place of one in review. One that started counts for good, or its rollback would put
 * the text that it corrected up for signing again. Rivals on one ballot are the committee's to choose between.
 */
export async function successorOf(db: Transaction, release: Release) {
  const later = await db.release.findMany({
    where: {
      ...deploymentOf(release),
      number: { gt: release.number },
      OR: [{ state: 'review' }, { startedAt: { not: null } }],
    },
    orderBy: { number: 'desc' },
  });
  const rivals = later.length ? await inVoteWith(db, release) : [];
  return later.find(({ id }) => !rivals.includes(id));
}
