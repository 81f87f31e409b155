import { z } from 'zod';
import type { Environment } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { ById, OptionalReason, Slug } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { Problem } from '@/lib/domain/problem';
import { changePolicy, DEFAULT_POLICIES, Policy, PolicyChange } from '@/lib/domain/release/policy';
import { hooksFor } from '@/lib/serving/platform/hooks';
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

export const addEnvironment = operation({
  name: 'environments.create',
  summary: 'Create an environment, with the policy of another',
  route: 'POST /environments',
  permission: 'policy:manage',
  input: z.object({ id: Slug, like: z.string().default('production') }),
  output: ById,
  status: 201,
  async handler({ id, like }, context) {
    const model = await requireEnvironment(context, like);
    const after = { policy: model.policy, idleHours: model.idleHours };
    await context.db.$transaction(async (tx) => {
      const { count } = await tx.environment.createMany({
        data: { project: context.project, id, ...after },
        skipDuplicates: true,
      });
      if (count === 0) {
        throw new Problem(409, 'already_exists', {
          cause: { en: `The environment "${id}" exists already.`, zh: `环境“${id}”已经存在。` },
        });
      }
      await audit(tx, context, { action: 'environment.created', subject: `environment:${id}`, after });
    });
    return { id };
  },
});

export const removeEnvironment = operation({
  name: 'environments.remove',
  summary: 'Remove an environment of your own that has had no release and has no WeChat account, and revoke its keys',
  route: 'DELETE /environments/{id}',
  permission: 'policy:manage',
  input: ById,
  output: ById,
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { project: context.project, environment: id };
      const policy = await lockEnvironment(tx, where);
      if (Object.hasOwn(DEFAULT_POLICIES, id) || (await tx.release.findFirst({ where }))) {
        throw new Problem(409, 'environment_in_use', {
          cause: {
            en: `"${id}" is built in, or has releases, whose history is kept.`,
            zh: `“${id}”是内置环境，或已有需要保留记录的发布。`,
          },
        });
      }
      for (const check of hooksFor('removingEnvironment')) await check(tx, where);
      await tx.contextEntry.deleteMany({ where });
      await tx.key.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: new Date() } });
      await tx.environment.delete({ where: { project_id: { project: context.project, id } } });
      await audit(tx, context, { action: 'environment.removed', subject: `environment:${id}`, before: { policy } });
      return { id };
    }),
});
