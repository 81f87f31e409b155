import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { notFound } from '@/lib/domain/problem';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';
import { Base, Saved } from './prompt-operations';
import { savePrompt } from './save';
import { PROMPT } from './versions';
import { withAuthors } from './views';

export const RevisionNumber = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

const Revision = z.object({
  prompt: z.string(),
  number: z.int(),
  fingerprint: z.string(),
  author: z.string(),
  note: z.string().nullable(),
  restores: z.int().nullable(),
  createdAt: Moment,
});
const RevisionWithSource = Revision.extend({ source: z.string() });

/** The latest one that fits. */
export async function findRevision(
  db: Transaction,
  project: string,
  where: { prompt: string; number?: number } | { fingerprint: string },
) {
  const found = await db.promptRevision.findMany({
    where: { project, ...where },
    orderBy: { number: 'desc' },
    take: 1,
  });
  const [revision] = await withAuthors(db, found);
  if (!revision) throw notFound({ en: 'revision', zh: '修订' }, Object.values(where).join(' #'));
  return revision;
}

export const listPromptRevisions = operation({
  name: 'prompts.revisions',
  summary: "A prompt's revisions, the latest first",
  route: 'GET /prompts/{id}/revisions',
  permission: 'project:read',
  input: z.object({ id: z.string(), ...paging, cursor: RevisionNumber.optional() }),
  output: listOf(Revision),
  async handler({ id, limit, cursor }, { db, project }) {
    const found = await db.promptRevision.findMany({
      where: { project, prompt: id, number: { lt: cursor } },
      omit: { source: true },
      orderBy: { number: 'desc' },
      take: limit + 1,
    });
    if (!found.length && !cursor) throw notFound(PROMPT, id);
    return pageOf(await withAuthors(db, found), limit, ({ number }) => String(number));
  },
});

export const getPromptRevision = operation({
  name: 'prompts.revision',
  summary: 'One revision, exactly as its author wrote it',
  route: 'GET /prompts/{id}/revisions/{number}',
  permission: 'project:read',
  input: z.object({ id: z.string(), number: RevisionNumber }),
  output: RevisionWithSource,
  handler: ({ id, number }, { db, project }) => findRevision(db, project, { prompt: id, number }),
});

export const getPromptVersion = operation({
  name: 'prompts.version',
  summary: 'The latest revision that has this fingerprint',
  route: 'GET /prompt-versions/{fingerprint}',
  permission: 'project:read',
  input: z.object({ fingerprint: z.string() }),
  output: RevisionWithSource,
  handler: ({ fingerprint }, { db, project }) => findRevision(db, project, { fingerprint }),
});

export const restorePrompt = operation({
  name: 'prompts.restore',
  summary: 'Save the text of an earlier revision as a new one',
  route: 'POST /prompts/{id}/restore',
  permission: 'prompt:write',
  input: z.object({ id: z.string(), revision: RevisionNumber, base: Base }),
  output: Saved,
  async handler({ id, revision, base }, context) {
    const { source } = await findRevision(context.db, context.project, { prompt: id, number: revision });
    return savePrompt(context, { id, source, base, restores: revision });
  },
});
