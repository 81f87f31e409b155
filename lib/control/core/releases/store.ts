import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import type { Context } from '@/lib/control/base/operation';
import type { Actor } from '@/lib/domain/access/permissions';
import { notFound } from '@/lib/domain/problem';
import type { Terms } from '@/lib/domain/release/terms';

export type StartedRelease = Release & { terms: Terms; startedAt: Date };

/** One prompt in one environment. */
export type Deployment = Pick<Release, 'project' | 'environment' | 'prompt'>;
export const deploymentOf = ({ project, environment, prompt }: Deployment): Deployment => ({
  project,
  environment,
  prompt,
});

export async function findRelease(db: Transaction, project: string, id: string): Promise<Release> {
  const row = await db.release.findFirst({ where: { id, project } });
  if (!row) throw notFound({ en: 'release', zh: '发布' }, id);
  return row;
}

/** A deploy key reaches only the releases of its own environment. */
export async function findReachable(context: Context, id: string): Promise<Release> {
  const release = await findRelease(context.db, context.project, id);
  await requireEnvironment(context, release.environment);
  return release;
}

export async function findInState(db: Transaction, deployment: Deployment, state: 'live' | 'canary') {
  return (await db.release.findFirst({ where: { ...deploymentOf(deployment), state } })) ?? undefined;
}

/** When a release last changed what replicas should serve. */
export async function lastHandover(db: Transaction, deployment: Deployment) {
  const { _max: last } = await db.release.aggregate({
    where: { ...deploymentOf(deployment), startedAt: { not: null } },
    _max: { startedAt: true, liveAt: true, endedAt: true },
  });
  return Math.max(...Object.values(last).map(Number));
}

/** Runs a caller's change on the release as it is once the lock is held. */
export async function changeRelease<Result>(
  context: Context,
  id: string,
  change: (tx: Transaction, release: Release) => Promise<Result>,
): Promise<Result> {
  const seen = await findReachable(context, id);
  return context.db.$transaction(async (tx) => {
    await lockEnvironment(tx, seen);
    return change(tx, await findRelease(tx, context.project, id));
  });
}

export const releaseSubject = ({ id }: { id: string }) => `release:${id}`;

/** Logs an event of a release. Without an actor, Reins acted by itself. */
export const auditRelease = (
  tx: Transaction,
  release: Pick<Release, 'id' | 'project'>,
  { actor, ...event }: Omit<Parameters<typeof audit>[2], 'subject'> & { actor?: Actor },
) => audit(tx, { project: release.project, actor }, { ...event, subject: releaseSubject(release) });
