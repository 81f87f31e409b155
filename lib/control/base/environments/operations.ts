import { z } from 'zod';
import { Slug } from '@/lib/control/base/slug';
import { lockEnvironment } from '@/lib/control/core/releases/store';
import { Problem } from '@/lib/domain/problem';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { requireEnvironment } from '../access/authorize';
import { audit } from '../audit/audit';
import { operation } from '../operation';

const Named = z.object({ id: z.string() });

export const addEnvironment = operation({
  name: 'environments.create',
  summary: 'Create an environment, with the policy of another',
  route: 'POST /environments',
  permission: 'policy:manage',
  input: z.object({ id: Slug, like: z.string().default('production') }),
  output: Named,
  status: 201,
  async handler({ id, like }, context) {
    const model = await requireEnvironment(context, like);
    const after = { policy: model.policy as object, idleHours: model.idleHours };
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
  input: Named,
  output: Named,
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
      const motion = await tx.motion.findFirst({ where: { ...where, state: 'open' } });
      if (motion) {
        throw new Problem(409, 'environment_in_use', {
          cause: {
            en: `The committee is voting on the policy of "${id}", in motion ${motion.number}.`,
            zh: `委员会正在第 ${motion.number} 号议案中表决“${id}”的规则。`,
          },
          fix: { en: 'Wait for the outcome, or withdraw that motion.', zh: '请等待表决结果，或先撤回该议案。' },
        });
      }
      const channels = (await tx.channel.findMany({ where, orderBy: { name: 'asc' } })).map(({ name }) => name);
      if (channels.length) {
        throw new Problem(409, 'environment_in_use', {
          cause: {
            en: `WeChat accounts are connected to "${id}": ${channels.join(', ')}.`,
            zh: `以下微信客服账号接入了“${id}”：${channels.join('、')}。`,
          },
          fix: {
            en: 'Move them to another environment, or disconnect them.',
            zh: '请先把它们改到其他环境，或移除这些接入。',
          },
        });
      }
      await tx.contextEntry.deleteMany({ where });
      await tx.key.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: new Date() } });
      await tx.environment.delete({ where: { project_id: { project: context.project, id } } });
      await audit(tx, context, { action: 'environment.removed', subject: `environment:${id}`, before: { policy } });
      return { id };
    }),
});
