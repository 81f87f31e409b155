import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';

export async function archivedIds(db: Transaction, project: string, among?: string[]) {
  const where = { project, prompt: among && { in: among }, archivedAt: { not: null } };
  return (await db.retirement.findMany({ where })).map(({ prompt }) => prompt);
}

export async function refuseArchived(db: Transaction, project: string, ids: string[]) {
  const [id] = await archivedIds(db, project, ids);
  if (id === undefined) return;
  throw new Problem(409, 'prompt_archived', {
    cause: { en: `The prompt "${id}" is archived.`, zh: `提示词“${id}”已归档。` },
    fix: { en: 'Bring it back first, on its page.', zh: '请先在它的页面上取消归档。' },
    values: { id },
  });
}
