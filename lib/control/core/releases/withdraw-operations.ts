import { z } from 'zod';
import { Reason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { notFound } from '@/lib/domain/problem';
import { withdrawnIn } from '@/lib/serving/releases/blocks';
import { ReleaseSummary } from './view-schema';
import { withdrawVersions } from './withdraw';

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
