import type { Transaction } from '@/lib/adapters/database/client';
import { type Deployment, deploymentOf } from './store';

/** When a release last changed what replicas should serve. */
export async function lastHandover(db: Transaction, line: Deployment) {
  const { _max: last } = await db.release.aggregate({
    where: { ...deploymentOf(line), startedAt: { not: null } },
    _max: { startedAt: true, liveAt: true, endedAt: true },
  });
  return Math.max(...Object.values(last).map(Number));
}
