import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { servedRequirements } from './requirements';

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

const priceNeeded = (models: string[]) =>
  new Problem(409, 'price_needed', {
    cause: {
      en: `A key with a spend limit cannot call a model without a price, and live prompts call: ${models.join(', ')}.`,
      zh: `设有费用上限的密钥无法调用没有价格的模型，而线上提示词正在使用：${models.join('、')}。`,
    },
    fix: {
      en: 'Give each a price under Settings, Providers (0 for a free model), or use a key without a spend limit.',
      zh: '请在“设置 > 模型服务”中为其设置价格（免费模型填 0），或改用没有费用上限的密钥。',
    },
    values: { models },
  });

/** Throws if a key with a spend limit could call none of the paid models that are served here. */
export async function requireSomePrice(db: Transaction, place: Place) {
  const priced = await pricedModels(db, place.project);
  const models = [...new Set((await servedRequirements(db, place)).flatMap(({ needs }) => needs.paidModels))];
  if (models.length && !models.some((model) => priced.has(model))) throw priceNeeded(models);
}

/** Throws if a key with a spend limit reaches this model, and so relies on its price. */
export async function requireUnlimited(db: Transaction, project: string, model: string) {
  const limited = await limitedEnvironments(db, project);
  const served = await servedRequirements(db, { project });
  if (served.some(({ environment, needs }) => limited.has(environment) && needs.paidModels.includes(model)))
    throw priceNeeded([model]);
}
