import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { servedRequirements } from './requirements';

/** Throws if a bundle that customers are being served calls this provider. */
export async function requireUnused(db: Transaction, project: string, id: string) {
  const users = (await servedRequirements(db, { project })).filter(({ needs }) => needs.providers.includes(id));
  if (!users.length) return;
  const prompts = [...new Set(users.map(({ prompt }) => prompt))].sort();
  throw new Problem(409, 'provider_in_use', {
    cause: {
      en: `Live prompts call ${id}: ${prompts.join(', ')}.`,
      zh: `以下线上提示词正在使用 ${id}：${prompts.join('、')}。`,
    },
    fix: {
      en: 'Release them with another model first. If you remove it anyway, their calls to it will fail.',
      zh: '请先为它们发布使用其他模型的版本。如果仍要移除，它们对该服务的调用都会失败。',
    },
    values: { prompts },
  });
}
