import type { Transaction } from '@/lib/adapters/database/client';
import type { Actor } from '@/lib/domain/access/permissions';
import { environmentInChinese } from '@/lib/domain/environment';
import { Problem } from '@/lib/domain/problem';
import { signaturesNeeded } from '@/lib/domain/release/policy';
import { knownProviders } from '@/lib/serving/models/connections';

/** Whoever holds a key with a provider can put any words before customers, which signatures are there to prevent. */
export async function requireMayPassThrough(
  { db, project, actor }: { db: Transaction; project: string; actor: Actor },
  environment: string,
  provider: string,
) {
  const { policy } = await db.environment.findUniqueOrThrow({ where: { project_id: { project, id: environment } } });
  if (signaturesNeeded(policy) && !actor.roles.includes('admin'))
    throw new Problem(403, 'forbidden', {
      cause: {
        en: `Releases in ${environment} need signatures, so only an admin can make a key there that reaches a provider without one.`,
        zh: `${environmentInChinese(environment)}的发布需要签字，因此只有管理员可以创建不经发布、直通模型服务的密钥。`,
      },
      fix: { en: 'Ask an admin to make it.', zh: '请管理员来创建。' },
      values: { roles: ['admin'] },
    });
  const known = await knownProviders(db, project);
  if (!known.includes(provider))
    throw new Problem(422, 'unknown_provider', {
      cause: { en: `There is no provider "${provider}".`, zh: `没有名为“${provider}”的模型服务。` },
      fix: {
        en: `Add it under Settings, Providers, or name one of: ${known.join(', ')}.`,
        zh: `请先在“设置 > 模型服务”中添加，或改用：${known.join('、')}。`,
      },
    });
}
