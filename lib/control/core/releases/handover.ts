import type { Transaction } from '@/lib/adapters/database/client';
import { type Line, lineOf } from './store';

/** When a release last changed what replicas should serve. */
export async function lastHandover(db: Transaction, line: Line) {
  const { _max: last } = await db.release.aggregate({
    where: { ...lineOf(line), startedAt: { not: null } },
    _max: { startedAt: true, liveAt: true, endedAt: true },
  });
  return Math.max(...Object.values(last).map(Number));
}
