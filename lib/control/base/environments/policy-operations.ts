import { z } from 'zod';
import type { Environment } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { ById, OptionalReason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { changePolicy, Policy, PolicyChange } from '@/lib/domain/release/policy';
import { lockEnvironment } from './locks';

const EnvironmentView = z.object({ id: z.string(), policy: Policy, idleHours: z.number() });
const view = ({ id, policy, idleHours }: Environment) => ({ id, policy, idleHours });

export const listEnvironments = operation({
  name: 'environments.list',
  summary: 'The environments and their policies',
  route: 'GET /environments',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(EnvironmentView),
  async handler(_, { db, project, actor }) {
    const found = await db.environment.findMany({
      where: { project, id: actor.key?.environment },
      orderBy: { id: 'asc' },
    });
    return { items: found.map(view), next: null };
  },
});

export const getEnvironment = operation({
  name: 'environments.get',
  summary: 'An environment and its policy',
  route: 'GET /environments/{id}',
  permission: 'project:read',
  input: ById,
  output: EnvironmentView,
  handler: async ({ id }, context) => view(await requireEnvironment(context, id)),
});

export const changeEnvironment = operation({
  name: 'environments.change',
  summary: 'Change some fields of a policy. That voids the signatures of releases in review.',
  route: 'PATCH /environments/{id}',
  permission: 'policy:manage',
  input: z.strictObject({
    id: z.string(),
    policy: PolicyChange.default({}),
    idleHours: z
      .number()
      .positive()
      .max(8760)
      .optional()
      .describe('A conversation ends after this long without a turn'),
    reason: OptionalReason,
    base: BaseState,
  }),
  output: EnvironmentView,
  handler: ({ id, policy: change, idleHours, reason, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      const policy = changePolicy(await lockEnvironment(tx, { project, environment: id }), change);
      const where = { project_id: { project, id } };
      const before = view(await tx.environment.findUniqueOrThrow({ where }));
      refuseStale(base, before);
      const after = view(await tx.environment.update({ where, data: { policy, idleHours } }));
      await audit(tx, context, { action: 'environment.changed', subject: `environment:${id}`, before, after, reason });
      return after;
    }),
});
