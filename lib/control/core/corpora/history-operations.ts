import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import type { CorpusRevision } from '@/lib/adapters/database/generated/client';
import { withAuthor, withAuthors } from '@/lib/control/base/access/people';
import { RevisionMark } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, serialPaging } from '@/lib/control/base/paging';
import { comparePages, rowChangesBetween } from '@/lib/control/core/bundles/compare-pages';
import { RowId } from '@/lib/domain/corpus/edits';
import { Name } from '@/lib/domain/name';
import { notFound, Problem } from '@/lib/domain/problem';
import { readHeads } from '@/lib/serving/corpora/page-store';
import { findCorpus, findRevision } from '@/lib/serving/corpora/rows';
import { saveRevision } from './revisions';
import { ChangeView, changeCountFields, RevisionName, RevisionNumber, SavedView } from './views';

const RevisionView = z.object({
  revision: z.int(),
  fingerprint: z.string(),
  author: z.string(),
  createdAt: Moment,
  origin: z.string().describe('edit, import or restore'),
  note: z.string().nullable(),
  mark: RevisionMark.nullable(),
  rows: z.int(),
  ...changeCountFields,
});
const AuthoredChange = ChangeView.extend(
  RevisionView.pick({ revision: true, author: true, createdAt: true }).partial().shape,
);

const viewsOf = async (db: Database, revisions: CorpusRevision[]) =>
  (await withAuthors(db, revisions)).map((revision) => ({ ...revision, revision: revision.number }));

export const listCorpusRevisions = operation({
  name: 'corpora.revisions',
  summary: 'The revisions, the latest first',
  route: 'GET /corpora/{id}/revisions',
  permission: 'project:read',
  input: z.object({ id: Name, ...serialPaging }),
  output: listOf(RevisionView),
  async handler({ id, limit, cursor }, { db, project }) {
    await findCorpus(db, project, id);
    const found = await db.corpusRevision.findMany({
      where: { project, corpus: id, number: { lt: cursor ? Number(cursor) : undefined } },
      orderBy: { number: 'desc' },
      take: limit + 1,
    });
    return pageOf(await viewsOf(db, found), limit, ({ revision }) => String(revision));
  },
});

export const getCorpusRevision = operation({
  name: 'corpora.revision',
  summary: 'A revision, with its columns and the keys of its pages',
  route: 'GET /corpora/{id}/revisions/{revision}',
  permission: 'project:read',
  input: z.object({ id: Name, revision: RevisionName }),
  output: RevisionView.extend({ columns: z.array(z.string()), pages: z.array(z.string()) }),
  async handler({ id, revision }, { db, project }) {
    const found = await findRevision(db, project, id, revision);
    return { ...(await withAuthor(db, found)), revision: found.number };
  },
});

export const diffCorpus = operation({
  name: 'corpora.diff',
  summary: 'The rows added, changed and removed between two revisions, and who last changed each',
  route: 'GET /corpora/{id}/diff',
  permission: 'project:read',
  input: z.object({
    id: Name,
    from: RevisionName.optional().describe('By default the revision before "to"; 0 for an empty corpus'),
    to: RevisionName.optional(),
    only: z.enum(['added', 'changed', 'removed']).optional(),
    ...serialPaging,
  }),
  output: listOf(AuthoredChange).extend({ from: z.int(), to: z.int(), isReordered: z.boolean(), ...changeCountFields }),
  async handler({ id, only, limit, cursor, ...names }, context) {
    const { db, project } = context;
    const to = await findRevision(db, project, id, names.to);
    const start = names.from ?? to.number - 1;
    const from = start ? await findRevision(db, project, id, start) : { number: 0, pages: [], fingerprint: '' };
    const skip = Number(cursor ?? 0);
    const diff = await comparePages(context, { project, from: from.pages, to: to.pages, only, skip, take: limit });

    const lastChanged = new Map<string, CorpusRevision>();
    const wanted = new Set(diff.changes.map(({ _id }) => _id));
    const range = { from: from.number, to: to.number };
    if (to.number === from.number + 1) for (const _id of wanted) lastChanged.set(_id, to);
    else if (wanted.size)
      for await (const { _id, revision } of rowChangesBetween(db, { project, corpus: id }, wanted, range)) {
        lastChanged.set(_id, revision);
        wanted.delete(_id);
        if (!wanted.size) break;
      }
    const views = await viewsOf(db, [...lastChanged.values()]);
    const viewOfRow = new Map([...lastChanged.keys()].map((_id, at) => [_id, views[at]]));
    const { added, changed, removed } = diff.counts;
    return {
      ...diff.counts,
      ...range,
      isReordered: from.number > 0 && from.fingerprint !== to.fingerprint && added + changed + removed === 0,
      items: diff.changes.map((change) => ({ ...change, ...viewOfRow.get(change._id) })),
      next: diff.hasMore ? String(skip + limit) : null,
    };
  },
});

export const corpusRowHistory = operation({
  name: 'corpora.row-history',
  summary: 'Who changed a row, and when, the latest first',
  route: 'GET /corpora/{id}/rows/{row}/history',
  permission: 'project:read',
  input: z.object({ id: Name, row: RowId, ...serialPaging }),
  output: listOf(AuthoredChange.required({ revision: true, author: true, createdAt: true })),
  async handler({ id, row, limit, cursor }, { db, project }) {
    const latest = (await findCorpus(db, project, id)).revision;
    const range = { from: 0, to: cursor ? Math.min(latest, Number(cursor) - 1) : latest };
    const found = [];
    for await (const { revision, ...change } of rowChangesBetween(db, { project, corpus: id }, new Set([row]), range))
      if (found.push({ ...change, ...revision, revision: revision.number }) > limit) break;
    return pageOf(await withAuthors(db, found), limit, ({ revision }) => String(revision));
  },
});

export const restoreCorpus = operation({
  name: 'corpora.restore',
  summary: "Save an earlier revision's rows as a new revision",
  route: 'POST /corpora/{id}/restore',
  permission: 'corpus:write',
  input: z.object({
    id: Name,
    revision: RevisionName,
    base: RevisionNumber.optional().describe('Refused with 409 unless this is still the latest revision'),
  }),
  output: SavedView,
  async handler({ id, revision, base }, context) {
    const { db, project, actor } = context;
    const { number, columns, pages } = await findRevision(db, project, id, revision);
    return saveRevision(db, { project, actor, id }, async (head) => {
      if (!head) throw notFound({ en: 'corpus', zh: '语料' }, id);
      if (base !== undefined && base !== head.number)
        throw new Problem(409, 'stale', {
          cause: { en: `Somebody has since saved revision ${head.number}.`, zh: `别人刚刚保存了修订 ${head.number}。` },
          fix: { en: 'Look at their changes, then restore again.', zh: '请先查看这些改动，再恢复。' },
          values: { revision: head.number },
        });
      const { counts } = await comparePages(context, { project, from: head.pages, to: pages, skip: 0, take: 0 });
      const heads = await readHeads(db, project, pages);
      return { kind: head.kind, origin: 'restore', note: String(number), columns, pages: heads, counts };
    });
  },
});
