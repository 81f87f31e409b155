import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { servedNeeds } from './needs';

type Place = { project: string; environment: string };

export async function pricedModels(db: Transaction, project: string): Promise<Set<string>> {
  const priced = await db.modelSetting.findMany({ where: { project, inputPrice: { not: null } } });
  return new Set(priced.map(({ model }) => model));
}

/** The environments in which a working key has a spend limit. */
export async function limitedEnvironments(db: Transaction, project: string): Promise<Set<string>> {
  const keys = await db.key.findMany({
    where: {
      project,
      scope: 'runtime',
      revokedAt: null,
      limits: { path: ['spendPerDay'], gt: 0 },
      OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
    },
    select: { environment: true },
  });
  return new Set(keys.map(({ environment }) => environment));
}

/** Throws unless a spend limit could count what is served here. With `only`, that one model is looked at. */
export async function requirePrices(db: Transaction, place: Place, only?: string) {
  const priced = await pricedModels(db, place.project);
  const called = new Set((await servedNeeds(db, place)).flatMap(({ needs }) => needs.paidModels));
  const models = [...called].filter((model) => !priced.has(model) && model === (only ?? model));
  if (!models.length) return;
  throw new Problem(409, 'price_needed', {
    cause: {
      en: `A spend limit needs the price of every model that live prompts call. Without one: ${models.join(', ')}.`,
      zh: `费用上限需要线上提示词所用每个模型的价格。缺少价格的模型：${models.join('、')}。`,
    },
    fix: {
      en: 'Enter prices under Settings, Providers (0 for a free model), or use a key without a spend limit.',
      zh: '请在“设置 > 模型服务”中填写价格（免费模型填 0），或改用没有费用上限的密钥。',
    },
    values: { models },
  });
}
