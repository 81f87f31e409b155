import type { Prisma, Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironments } from '@/lib/control/base/environments/locks';
import type { Actor } from '@/lib/domain/access/permissions';
import { inBothLanguages, type Wording } from '@/lib/domain/wording';
import { blocksOn } from '@/lib/serving/releases/blocks';
import { type TransitionCause, transition } from './transition';

/**
 * Rolls back the canaries that are blocked, and unpins test accounts. What is live keeps serving, flagged, until a person
 * replaces it. The caller holds the locks of these environments.
 */
export async function stopBlockedReleases(
  tx: Transaction,
  place: { project: string; environment?: string },
  cause: TransitionCause,
) {
  const OR: Prisma.ReleaseWhereInput[] = [{ state: 'canary' }, { state: 'review', testers: { isEmpty: false } }];
  const reached = await tx.release.findMany({ where: { ...place, OR } });
  const blocks = await blocksOn(tx, reached);
  for (const release of reached.filter(({ id }) => blocks.has(id))) {
    if (release.state === 'canary') await transition(tx, release, { type: 'rollback' }, cause);
    else await tx.release.update({ where: { id: release.id }, data: { testers: [] } });
  }
}

/** Bars versions from every later release and rollback. Call it before any other audit in `tx`. */
export async function withdrawVersions(
  tx: Transaction,
  by: { project: string; actor?: Actor },
  fingerprints: string[],
  reason: string | Wording,
) {
  const { project, actor } = by;
  await lockEnvironments(tx, project);
  const text = typeof reason === 'string' ? reason : inBothLanguages(reason);
  const data = fingerprints.map((fingerprint) => ({ project, fingerprint, reason: text, userId: actor?.userId }));
  for (const { fingerprint } of await tx.withdrawal.createManyAndReturn({ data, skipDuplicates: true }))
    await audit(tx, by, { action: 'version.withdrawn', subject: `version:${fingerprint}`, reason });
  const cause = typeof reason === 'string' ? { reason } : { explanation: reason };
  await stopBlockedReleases(tx, { project }, { actor, ...cause });
}
