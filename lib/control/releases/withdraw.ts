import type { Transaction } from '@/lib/adapters/database/client';
import type { Actor } from '@/lib/domain/access/permissions';
import { audit } from '../audit/audit';
import { withdrawnIn } from './contents';
import { lockEnvironments, typed } from './store';
import { transition } from './transition';

/**
 * Bars versions from every later release and rollback. A canary that holds one is rolled back, and test accounts lose
 * it. What is live keeps serving, flagged, until a person replaces it. Call it before any other audit in `tx`.
 */
export async function withdrawVersions(
  tx: Transaction,
  by: { project: string; actor?: Actor },
  fingerprints: string[],
  reason: string,
) {
  const { project, actor } = by;
  await lockEnvironments(tx, project);
  const data = fingerprints.map((fingerprint) => ({ project, fingerprint, reason, userId: actor?.userId }));
  for (const { fingerprint } of await tx.withdrawal.createManyAndReturn({ data, skipDuplicates: true }))
    await audit(tx, by, { action: 'version.withdrawn', subject: `version:${fingerprint}`, reason });

  const withdrawn = await withdrawnIn(tx, project);
  const open = await tx.release.findMany({ where: { project, state: { in: ['review', 'canary'] } } });
  for (const release of open.map(typed).filter((candidate) => withdrawn(candidate).length)) {
    if (release.state === 'canary') await transition(tx, release, { type: 'rollback' }, { actor, reason });
    else await tx.release.update({ where: { id: release.id }, data: { testers: [] } });
  }
}
