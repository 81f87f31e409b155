import { z } from 'zod';
import { withAuthor, withAuthors } from '@/lib/control/base/access/people';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironments } from '@/lib/control/base/environments/locks';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { promptsUsing } from '@/lib/control/core/bundles/usage';
import { closeReleasesHolding } from '@/lib/control/core/releases/close';
import { CorpusKind } from '@/lib/domain/corpus/row';
import { Name } from '@/lib/domain/name';
import { Problem } from '@/lib/domain/problem';
import { findCorpus, findRevision } from '@/lib/serving/corpora/rows';
import { saveRevision } from './revisions';
import { SavedView } from './views';

const CorpusView = z.object({
  id: z.string(),
  kind: CorpusKind,
  revision: z.int(),
  fingerprint: z.string(),
  rows: z.int(),
  author: z.string(),
  updatedAt: Moment,
});

export const listCorpora = operation({
  name: 'corpora.list',
  summary: 'The corpora',
  route: 'GET /corpora',
  permission: 'project:read',
  input: z.object({
    ...paging,
    kind: CorpusKind.optional(),
    q: z.string().max(200).optional(),
    prompt: Name.optional().describe('Only those that this prompt names'),
  }),
  output: listOf(CorpusView),
  async handler({ limit, cursor, kind, q = '', prompt }, { db, project }) {
    const user = prompt && (await db.prompt.findFirst({ where: { project, id: prompt }, select: { corpora: true } }));
    const contains = q.replace(/[\\%_]/g, '\\$&');
    const found = await db.corpus.findMany({
      where: {
        project,
        kind,
        id: { gt: cursor, contains, mode: 'insensitive', in: prompt ? (user ? user.corpora : []) : undefined },
      },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    return pageOf(await withAuthors(db, found), limit, ({ id }) => id);
  },
});

export const getCorpus = operation({
  name: 'corpora.get',
  summary: 'A corpus, its columns, and the prompts that use it',
  route: 'GET /corpora/{id}',
  permission: 'project:read',
  input: z.object({ id: Name }),
  output: CorpusView.extend({
    firstRevision: z.int().describe('Earlier revisions are those of a deleted corpus of this name'),
    columns: z.array(z.string()),
    prompts: z.array(z.string()),
  }),
  async handler({ id }, { db, project }) {
    const corpus = await findCorpus(db, project, id);
    const { columns } = await findRevision(db, project, id, corpus.revision);
    const prompts = await promptsUsing(db, project, { corpus: id });
    return { ...(await withAuthor(db, corpus)), columns, prompts };
  },
});

export const createCorpus = operation({
  name: 'corpora.create',
  summary: 'Create an empty corpus',
  route: 'POST /corpora',
  permission: 'corpus:write',
  input: z.object({ id: Name, kind: CorpusKind }),
  output: SavedView,
  status: 201,
  handler: ({ id, kind }, { db, project, actor }) =>
    saveRevision(db, { project, actor, id }, async (head) => {
      if (head)
        throw new Problem(409, 'name_taken', {
          cause: { en: `There is already a corpus "${id}".`, zh: `已经有名为“${id}”的语料。` },
          fix: { en: 'Choose another name.', zh: '请换一个名称。' },
        });
      const counts = { added: 0, changed: 0, removed: 0 };
      return { kind, origin: 'edit', columns: ['input', 'output'], pages: [], counts };
    }),
});

export const deleteCorpus = operation({
  name: 'corpora.delete',
  summary:
    'Delete a corpus that no prompt uses, and close the releases in review that hold it. Bundles keep the versions that they pin.',
  route: 'DELETE /corpora/{id}',
  permission: 'corpus:write',
  input: z.object({ id: Name }),
  output: z.object({ id: z.string() }),
  async handler({ id }, context) {
    const { db, project } = context;
    const { revision, fingerprint } = await findCorpus(db, project, id);
    const prompts = await promptsUsing(db, project, { corpus: id });
    if (prompts.length)
      throw new Problem(409, 'in_use', {
        cause: {
          en: `"${id}" is used by: ${prompts.join(', ')}.`,
          zh: `“${id}”正被这些提示词使用：${prompts.join('、')}。`,
        },
        fix: { en: 'Take it out of those prompts first.', zh: '请先在这些提示词中移除它。' },
        values: { prompts },
      });
    await db.$transaction(async (tx) => {
      await lockEnvironments(tx, project);
      await tx.corpus.deleteMany({ where: { project, id } });
      await tx.corpusComment.deleteMany({ where: { project, corpus: id } });
      await tx.importedFile.deleteMany({ where: { project, corpus: id } });
      await audit(tx, context, {
        action: 'corpus.deleted',
        subject: `corpus:${id}`,
        before: { revision, fingerprint },
      });
      await closeReleasesHolding(tx, context, { kind: 'corpus', id });
    });
    return { id };
  },
});
