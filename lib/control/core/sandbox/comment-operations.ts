import { z } from 'zod';
import { peopleNamed } from '@/lib/control/base/access/people';
import { ById, Reason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { openRequests } from '@/lib/control/core/releases/sandbox-status';
import { auditRelease, changeRelease, findReachable } from '@/lib/control/core/releases/store';
import { may } from '@/lib/domain/access/permissions';
import { notFound, Problem } from '@/lib/domain/problem';
import { requireState } from '@/lib/domain/release/machine';

const Serial = z.coerce.number<string | number>().pipe(z.int32());

export const listReleaseComments = operation({
  name: 'releases.comments',
  summary: 'What reviewers have said about a release, oldest first',
  route: 'GET /releases/{id}/comments',
  permission: 'project:read',
  input: ById.extend({ ...paging, cursor: Serial.optional() }),
  output: listOf(
    z.object({
      id: z.int(),
      author: z.object({ id: z.string(), name: z.string() }),
      text: z.string(),
      at: Moment,
      asksChanges: z.boolean(),
      open: z.boolean().describe('It asks for changes, and keeps the release from starting'),
    }),
  ),
  async handler({ id, limit, cursor }, context) {
    const { db } = context;
    await findReachable(context, id);
    const where = { releaseId: id, id: { gt: cursor } };
    const found = await db.releaseComment.findMany({ where, orderBy: { id: 'asc' }, take: limit + 1 });
    const open = new Set((await openRequests(db, id)).map((request) => request.id));
    const authors = found.map(({ authorId }) => authorId);
    const person = await peopleNamed(db, authors);
    const comments = found.map((row) => ({ ...row, author: person(row.authorId), open: open.has(row.id) }));
    return pageOf(comments, limit, (last) => String(last.id));
  },
});

export const commentOnRelease = operation({
  name: 'releases.comment',
  summary: 'Comment on a release, or ask for changes, which keeps it from starting',
  route: 'POST /releases/{id}/comments',
  permission: 'release:comment',
  input: ById.extend({ text: Reason, asksChanges: z.boolean().default(false) }),
  output: z.object({ id: z.int() }),
  status: 201,
  handler: ({ id, text, asksChanges }, context) =>
    changeRelease(context, id, async (tx, release) => {
      if (asksChanges) requireState(release, 'review');
      const { project, actor } = context;
      const comment = await tx.releaseComment.create({
        data: { project, releaseId: id, authorId: actor.userId, text, asksChanges },
      });
      // Without the text, which may quote a customer.
      const action = asksChanges ? 'release.changes_asked' : 'release.commented';
      await auditRelease(tx, release, { actor: context.actor, action, after: { comment: comment.id } });
      return comment;
    }),
});

export const settleRequest = operation({
  name: 'releases.settle',
  summary: "Take back one's request for changes. An admin may set aside anybody's.",
  route: 'POST /releases/{id}/comments/{comment}/settle',
  permission: 'release:comment',
  input: ById.extend({ comment: Serial }),
  output: z.object({ id: z.int() }),
  handler: ({ id, comment }, context) =>
    changeRelease(context, id, async (tx, release) => {
      const request = await tx.releaseComment.findFirst({ where: { id: comment, releaseId: id, asksChanges: true } });
      if (!request) throw notFound({ en: 'request for changes', zh: '修改要求' }, String(comment));
      if (request.authorId !== context.actor.userId && !may(context.actor, 'policy:manage')) {
        throw new Problem(403, 'forbidden', {
          cause: {
            en: 'Only the person who asked for changes, or an admin, can take the request back.',
            zh: '只有提出修改要求的人或管理员才能撤销它。',
          },
        });
      }
      if (request.settledAt) return request;
      await tx.releaseComment.update({ where: { id: comment }, data: { settledAt: new Date() } });
      await auditRelease(tx, release, { actor: context.actor, action: 'release.changes_settled', after: { comment } });
      return request;
    }),
});
