import { z } from 'zod';
import type { Prisma, Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironments } from '@/lib/control/base/environments/locks';
import { Reason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import type { Actor } from '@/lib/domain/access/permissions';
import { notFound } from '@/lib/domain/problem';
import { inBothLanguages, type Wording } from '@/lib/domain/wording';
import { blocksOn, withdrawnIn } from '@/lib/serving/releases/blocks';
import { type TransitionCause, transition } from './transition';
import { ReleaseSummary } from './view-schema';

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

/** Blocks versions from every later release and rollback. Call it before any other audit in `tx`. */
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

export const withdrawVersion = operation({
  name: 'versions.withdraw',
  summary: 'Withdraw a version of a prompt, corpus or plugin, or a bundle: nothing that holds it can be released again',
  route: 'POST /versions/{fingerprint}/withdraw',
  permission: 'version:withdraw',
  input: z.object({ fingerprint: z.string(), reason: Reason }),
  output: z.object({
    fingerprint: z.string(),
    stillLive: z.array(ReleaseSummary.pick({ id: true, number: true, prompt: true, environment: true })),
  }),
  handler: ({ fingerprint, reason }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      const query = { where: { project, fingerprint }, select: { fingerprint: true } };
      const known =
        (await tx.version.findFirst(query)) ??
        (await tx.corpusRevision.findFirst(query)) ??
        (await tx.pluginVersion.findFirst(query));
      if (!known) throw notFound({ en: 'version', zh: '版本' }, fingerprint);
      await withdrawVersions(tx, context, [fingerprint], reason);
      const withdrawn = await withdrawnIn(tx, project);
      const live = await tx.release.findMany({ where: { project, state: 'live' } });
      return { fingerprint, stillLive: live.filter((release) => withdrawn(release).length) };
    }),
});

export const listWithdrawals = operation({
  name: 'versions.withdrawn',
  summary: 'The withdrawn versions',
  route: 'GET /withdrawals',
  permission: 'project:read',
  input: z.object({ ...paging, fingerprint: z.string().optional().describe('Only this version') }),
  output: listOf(z.object({ fingerprint: z.string(), reason: z.string(), at: Moment })),
  async handler({ limit, cursor, fingerprint }, { db, project }) {
    const where = { project, fingerprint: { gt: cursor, equals: fingerprint } };
    const found = await db.withdrawal.findMany({ where, orderBy: { fingerprint: 'asc' }, take: limit + 1 });
    return pageOf(found, limit, (withdrawal) => withdrawal.fingerprint);
  },
});
