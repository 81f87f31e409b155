import { z } from 'zod';
import { Slug } from '@/lib/control/base/slug';
import { Problem } from '@/lib/domain/problem';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { requireEnvironment } from '../access/authorize';
import { audit } from '../audit/audit';
import { ById } from '../fields';
import { operation } from '../operation';
import { lockEnvironment } from './locks';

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
