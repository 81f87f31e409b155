import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { type Deployment, deploymentOf, releaseSubject } from './store';

/** What was live when something happened. The audit log knows, and its order is that of the commits. */
export async function liveWhen(db: Transaction, deployment: Deployment, event: { subject: string; action: string }) {
  const { project } = deployment;
  const happened = await db.auditEvent.findFirst({ where: { project, ...event }, select: { sequence: true } });
  const served = await db.release.findMany({
    where: { ...deploymentOf(deployment), liveAt: { not: null } },
    select: { id: true },
  });
  const isLive = { path: ['state'], equals: 'live' };
  const last = await db.auditEvent.findFirst({
    where: {
      project,
      subject: { in: served.map(releaseSubject) },
      sequence: { lt: happened?.sequence },
      OR: [{ before: isLive }, { after: isLive }],
    },
    orderBy: { sequence: 'desc' },
  });
  const stayed = (last?.after as Pick<Release, 'state'> | undefined)?.state === 'live';
  const where = stayed && served.find((release) => releaseSubject(release) === last?.subject);
  return where ? await db.release.findUniqueOrThrow({ where }) : undefined;
}
