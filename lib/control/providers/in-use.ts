import type { Database } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { modelsOf, splitModelName } from '@/lib/domain/prompt/sections/model';
import { loadLock } from '../prompts/bundles';
import { loadPrompt } from '../prompts/versions';

/** Throws if a bundle that customers are being served calls this provider. */
export async function requireUnused(db: Database, project: string, id: string) {
  const served = await db.release.findMany({
    where: { project, state: { in: ['live', 'canary'] } },
    select: { prompt: true, bundle: true },
  });
  const users = new Set<string>();
  for (const release of served) {
    const lock = await loadLock(db, project, release.bundle);
    for (const version of Object.values(lock.prompts)) {
      const { model, safety_constraints: safety } = await loadPrompt(db, project, version);
      const names = modelsOf(model).concat(safety?.classifier?.model ?? []);
      if (names.some((name) => splitModelName(name).provider === id)) users.add(release.prompt);
    }
  }
  if (!users.size) return;
  const prompts = [...users].sort();
  throw new Problem(409, 'provider_in_use', {
    cause: {
      en: `Live prompts call ${id}: ${prompts.join(', ')}.`,
      zh: `以下线上提示词正在使用 ${id}：${prompts.join('、')}。`,
    },
    fix: {
      en: 'Release them with another model first, or remove it anyway (force=true).',
      zh: '请先为它们发布使用其他模型的版本，或确认仍要移除（force=true）。',
    },
    values: { prompts },
  });
}
