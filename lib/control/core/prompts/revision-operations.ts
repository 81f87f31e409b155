import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { withAuthor, withAuthors } from '@/lib/control/base/access/people';
import { RevisionMark } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { notFound } from '@/lib/domain/problem';
import { diffPrompts } from '@/lib/domain/prompt/diff';
import { keepsOrder, loadDocument, PROMPT } from '@/lib/serving/bundles/versions';
import { BaseRevision, KeepsOrder, SavedPrompt } from './prompt-operations';
import { savePrompt } from './save';

const RevisionNumber = z.coerce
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
  mark: RevisionMark.nullable(),
  restores: z.int().nullable(),
  createdAt: Moment,
});
const RevisionWithSource = Revision.extend({ source: z.string(), keepsOrder: KeepsOrder });

/** The latest one that fits. */
export async function findPromptRevision(
  db: Transaction,
  project: string,
  where: { prompt: string; number?: number } | { fingerprint: string },
) {
  const revision = await db.promptRevision.findFirst({ where: { project, ...where }, orderBy: { number: 'desc' } });
  if (!revision) throw notFound({ en: 'revision', zh: '修订' }, Object.values(where).join(' #'));
  return withAuthor(db, revision);
}

async function viewRevision(...[db, project, where]: Parameters<typeof findPromptRevision>) {
  const revision = await findPromptRevision(db, project, where);
  return { ...revision, keepsOrder: await keepsOrder(db, project, revision.fingerprint) };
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
  handler: ({ id, number }, { db, project }) => viewRevision(db, project, { prompt: id, number }),
});

export const getPromptVersion = operation({
  name: 'prompts.version',
  summary: 'The latest revision that has this fingerprint',
  route: 'GET /prompt-versions/{fingerprint}',
  permission: 'project:read',
  input: z.object({ fingerprint: z.string() }),
  output: RevisionWithSource,
  handler: ({ fingerprint }, { db, project }) => viewRevision(db, project, { fingerprint }),
});

export const restorePrompt = operation({
  name: 'prompts.restore',
  summary: 'Save the text of an earlier revision as a new one',
  route: 'POST /prompts/{id}/restore',
  permission: 'prompt:write',
  input: z.object({ id: z.string(), revision: RevisionNumber, base: BaseRevision }),
  output: SavedPrompt,
  async handler({ id, revision, base }, context) {
    const { source } = await findPromptRevision(context.db, context.project, { prompt: id, number: revision });
    return savePrompt(context, { id, source, base, restores: revision });
  },
});

export const diffPromptRevisions = operation({
  name: 'prompts.diff',
  summary: 'What changed in meaning between two revisions. By default, what the latest one changed.',
  route: 'GET /prompts/{id}/diff',
  permission: 'project:read',
  input: z.object({ id: z.string(), from: RevisionNumber.optional(), to: RevisionNumber.optional() }),
  output: z.object({
    from: z.int().nullable(),
    to: z.int(),
    changes: z.array(
      z.object({
        path: z.string(),
        kind: z.enum(['added', 'removed', 'changed', 'reordered']),
        message: z.string(),
        text: z.object({ before: z.string(), after: z.string() }).optional(),
        loosens: z.boolean().describe('It takes away something that guarded customers'),
      }),
    ),
  }),
  async handler({ id, from, to }, { db, project, locale }) {
    const after = await findPromptRevision(db, project, { prompt: id, ...(to && { number: to }) });
    const number = from ?? after.number - 1;
    const before = number ? await findPromptRevision(db, project, { prompt: id, number }) : undefined;
    const changes = diffPrompts(
      before && (await loadDocument(db, project, before.fingerprint)),
      await loadDocument(db, project, after.fingerprint),
    );
    return {
      from: number || null,
      to: after.number,
      changes: changes.map((change) => ({ ...change, message: change.message[locale] })),
    };
  },
});
