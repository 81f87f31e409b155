import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { Moment } from '@/lib/control/base/paging';
import type { Selection } from './figures';

const MOST_RELEASES = 50;

export const ChartMark = z.object({
  at: Moment,
  event: z.enum(['canary', 'live', 'rolled_back']),
  release: z.string(),
  number: z.int(),
  prompt: z.string(),
});
type ChartMark = z.input<typeof ChartMark>;

/** The moments at which a release changed what customers were served. */
export async function releaseMarks(
  db: Database,
  { project, environment, prompt, from, to }: Selection,
): Promise<ChartMark[]> {
  const during = { gte: new Date(from), lt: new Date(to) };
  const releases = await db.release.findMany({
    where: {
      project,
      environment,
      prompt,
      OR: [{ startedAt: during }, { liveAt: during }, { endedAt: during, state: 'rolled_back' }],
    },
    orderBy: { number: 'desc' },
    take: MOST_RELEASES,
  });
  return releases
    .flatMap(({ id, number, prompt, state, startedAt, liveAt, endedAt }) => {
      const moments = [
        ['canary', startedAt?.getTime() === liveAt?.getTime() ? null : startedAt],
        ['live', liveAt],
        ['rolled_back', state === 'rolled_back' ? endedAt : null],
      ] as const;
      return moments.flatMap(([event, at]) =>
        at && at >= during.gte && at < during.lt ? { at, event, release: id, number, prompt } : [],
      );
    })
    .sort((a, b) => a.at.getTime() - b.at.getTime());
}
