import { z } from 'zod';
import { withAuthors } from '@/lib/control/base/access/people';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging, rowsAfter } from '@/lib/control/base/paging';
import { RowId } from '@/lib/domain/corpus/edits';
import { Name } from '@/lib/domain/name';
import { notFound } from '@/lib/domain/problem';
import { findRows } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';

const CommentView = z.object({
  id: z.string(),
  rowId: z.string(),
  author: z.string(),
  text: z.string(),
  createdAt: Moment,
  resolvedAt: Moment.nullable(),
});

export const listCorpusComments = operation({
  name: 'corpora.comments',
  summary: 'Comments on rows, the latest first. They are no part of any version.',
  route: 'GET /corpora/{id}/comments',
  permission: 'project:read',
  input: z.object({ id: Name, row: RowId.optional(), open: z.stringbool().optional(), ...paging }),
  output: listOf(CommentView),
  async handler({ id, row, open, limit, cursor }, { db, project }) {
    const found = await db.corpusComment.findMany({
      where: { project, corpus: id, rowId: row, ...(open && { resolvedAt: null }) },
      orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
      ...rowsAfter(cursor, limit),
    });
    return pageOf(await withAuthors(db, found), limit, (comment) => comment.id);
  },
});

export const commentOnCorpusRow = operation({
  name: 'corpora.comment',
  summary: 'Comment on a row',
  route: 'POST /corpora/{id}/comments',
  permission: 'release:comment',
  input: z.object({ id: Name, row: RowId, text: z.string().trim().min(1).max(4000) }),
  output: CommentView,
  status: 201,
  async handler({ id, row, text }, context) {
    const { db, project, actor } = context;
    const { pages } = await findRevision(db, project, id);
    if (!(await findRows(db, project, pages, new Set([row]))).length) throw notFound({ en: 'row', zh: '行' }, row);
    return db.$transaction(async (tx) => {
      const comment = await tx.corpusComment.create({
        data: { project, corpus: id, rowId: row, text, authorId: actor.userId },
      });
      await audit(tx, context, {
        action: 'corpus.commented',
        subject: `corpus:${id}`,
        after: { row, comment: comment.id },
      });
      return { ...comment, author: actor.name };
    });
  },
});

export const resolveCorpusComment = operation({
  name: 'corpora.resolve-comment',
  summary: 'Mark a comment as dealt with, or open it again',
  route: 'PATCH /corpora/{id}/comments/{comment}',
  permission: 'release:comment',
  input: z.object({ id: Name, comment: z.string(), resolved: z.boolean() }),
  output: z.object({ resolved: z.boolean() }),
  handler: ({ id, comment, resolved }, context) =>
    context.db.$transaction(async (tx) => {
      const { count } = await tx.corpusComment.updateMany({
        where: { id: comment, project: context.project, corpus: id },
        data: { resolvedAt: resolved ? new Date() : null },
      });
      if (!count) throw notFound({ en: 'comment', zh: '评论' }, comment);
      await audit(tx, context, {
        action: 'corpus.comment_resolved',
        subject: `corpus:${id}`,
        after: { comment, resolved },
      });
      return { resolved };
    }),
});
