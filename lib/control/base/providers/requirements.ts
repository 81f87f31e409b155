import { LRUCache } from 'lru-cache';
import type { Transaction } from '@/lib/adapters/database/client';
import { PRACTICE } from '@/lib/adapters/providers/practice';
import { Problem } from '@/lib/domain/problem';
import { allModelsOf, chatModelsOf, webhooksOf } from '@/lib/domain/prompt/dependencies';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';

/** What a bundle names but does not pin, so that it can go missing after the release. */
export type BundleRequirements = { providers: string[]; paidModels: string[]; webhooks: string[] };

const needsCache = () => new LRUCache<string, BundleRequirements>({ max: 20_000 });

const distinct = (names: string[]) => [...new Set(names)].sort();
const providerOf = (model: string) => splitModelName(model).provider;
const isPaid = (model: string) => providerOf(model) !== PRACTICE;

export async function requirementsOf(db: Transaction, project: string, bundle: string): Promise<BundleRequirements> {
  const key = `${bundle} ${project}`;
  const cache = db.caches.of(needsCache);
  const cached = cache.get(key);
  if (cached) return cached;
  const versions = Object.values((await loadLock(db, project, bundle)).prompts);
  const prompts = await Promise.all(versions.map((version) => loadPrompt(db, project, version)));
  const needs = {
    providers: distinct(prompts.flatMap(allModelsOf).filter(isPaid).map(providerOf)),
    paidModels: distinct(prompts.flatMap(chatModelsOf).filter(isPaid)),
    webhooks: distinct(prompts.flatMap(webhooksOf)),
  };
  cache.set(key, needs);
  return needs;
}

/** The releases that customers are being served, each with what it needs. */
export async function servedRequirements(db: Transaction, where: { project: string; environment?: string }) {
  const served = await db.release.findMany({
    where: { ...where, state: { in: ['live', 'canary'] } },
    select: { id: true, prompt: true, environment: true, bundle: true },
    orderBy: { number: 'asc' },
  });
  const found = [];
  for (const release of served)
    found.push({ ...release, needs: await requirementsOf(db, where.project, release.bundle) });
  return found;
}

async function requireNoKeys(db: Transaction, project: string, provider: string) {
  const working = { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
  const found = await db.key.findMany({ where: { project, provider, ...working }, orderBy: { name: 'asc' } });
  const keys = distinct(found.map(({ name }) => name));
  if (keys.length)
    throw new Problem(409, 'provider_in_use', {
      cause: {
        en: `These keys pass calls through to ${provider}: ${keys.join(', ')}.`,
        zh: `以下密钥正在直通 ${provider}：${keys.join('、')}。`,
      },
      fix: {
        en: 'Revoke them first. If you remove it anyway, their calls to it will fail.',
        zh: '请先作废这些密钥。如果仍要移除，它们对该服务的调用都会失败。',
      },
      values: { keys },
    });
}

/** Throws if a bundle that customers are being served calls this provider, or a key passes through to it. */
export async function requireUnused(db: Transaction, project: string, id: string) {
  const users = (await servedRequirements(db, { project })).filter(({ needs }) => needs.providers.includes(id));
  if (!users.length) return requireNoKeys(db, project, id);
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
