import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { ById, OptionalReason, Position, Reason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, pageOf, paging } from '@/lib/control/base/paging';
import { Stance } from '@/lib/domain/committee/tally';
import { requireOpen, votesThatCount, withVote } from '@/lib/domain/committee/voting';
import { Problem } from '@/lib/domain/problem';
import { MotionKind, MotionState } from '@/lib/domain/release/ruling';
import { changeMotion, concludeMotion, settleMotion } from './decide';
import { findMotion, motionSubject, readCommittee } from './store';
import { MotionSummary, MotionView, mayConclude, mayWithdraw, summarizeMotion, viewMotion } from './view';

export const listMotions = operation({
  name: 'motions.list',
  summary: 'Motions, newest first',
  route: 'GET /motions',
  permission: 'project:read',
  input: z.object({
    ...paging,
    cursor: Position,
    state: MotionState.optional(),
    kind: MotionKind.optional(),
    prompt: z.string().optional(),
    mine: z.stringbool().optional().describe("Only those that wait for the caller's vote"),
  }),
  output: listOf(MotionSummary),
  async handler({ limit, cursor, state, kind, prompt, mine }, context) {
    const { db, project, actor } = context;
    const rows = await db.motion.findMany({
      where: {
        project,
        kind,
        state: state ?? (mine ? 'open' : undefined),
        environment: actor.key?.environment,
        prompts: prompt === undefined ? undefined : { has: prompt },
        number: { lt: cursor },
      },
      orderBy: { number: 'desc' },
      take: mine ? undefined : limit + 1,
    });
    const { holders } = await readCommittee(db, project);
    const found = await Promise.all(rows.map((row) => summarizeMotion(context, row, holders)));
    return pageOf(mine ? found.filter((motion) => motion.mine) : found, limit, ({ number }) => String(number));
  },
});

export const getMotion = operation({
  name: 'motions.get',
  summary: 'A motion: its matter, votes and outcome',
  route: 'GET /motions/{id}',
  permission: 'project:read',
  input: ById,
  output: MotionView,
  handler: ({ id }, context) => viewMotion(context, id),
});

export const voteOnMotion = operation({
  name: 'motions.vote',
  summary: "Cast your seat's vote, or change it while the motion is open",
  route: 'POST /motions/{id}/votes',
  permission: 'release:admit',
  input: ById.extend({
    vote: Stance,
    proposal: z.string().optional().describe('In a choice, the id of the release that the vote is for'),
    reason: OptionalReason,
  }),
  output: MotionView,
  async handler({ id, vote, proposal = null, reason }, context) {
    const { db, project, actor } = context;
    const refused = await changeMotion(db, { project, id }, async (tx, found, holders) => {
      // A vote that comes after the deadline is late, even if nothing has yet noticed the deadline.
      await settleMotion(tx, found, holders);
      const motion = await findMotion(tx, project, id);
      const repeated = motion.votes.some(
        (cast) => cast.userId === actor.userId && cast.vote === vote && cast.proposal === proposal,
      );
      if (motion.state !== 'open') return repeated ? undefined : motion;
      const voter = { userId: actor.userId, name: actor.name, at: new Date().toISOString() };
      const votes = withVote(motion, holders, { ...voter, vote, proposal, reason: reason ?? null });
      await tx.motion.update({ where: { id }, data: { votes } });
      const after = { number: motion.number, seat: votes.at(-1)?.seat, vote, proposal: votes.at(-1)?.proposal };
      await audit(tx, context, { action: 'motion.voted', subject: motionSubject(motion), after, reason });
      await settleMotion(tx, { ...motion, votes }, holders);
    });
    if (refused) requireOpen(refused);
    return viewMotion(context, id);
  },
});

export const withdrawMotion = operation({
  name: 'motions.withdraw',
  summary: 'Withdraw an open motion, as its proposer or an admin',
  route: 'POST /motions/{id}/withdraw',
  permission: 'release:comment',
  input: ById.extend({ reason: OptionalReason }),
  output: MotionView,
  async handler({ id, reason }, context) {
    const { db, project, actor } = context;
    await changeMotion(db, { project, id }, async (tx, found, holders) => {
      if (!mayWithdraw(found, actor)) {
        throw new Problem(403, 'forbidden', {
          cause: {
            en: 'Only its proposer or an admin can withdraw a motion, and nobody can withdraw a review.',
            zh: '只有提案人或管理员可以撤回议案，紧急发布的复核不能撤回。',
          },
        });
      }
      await settleMotion(tx, found, holders);
      const motion = await findMotion(tx, project, id);
      if (motion.state === 'withdrawn') return;
      requireOpen(motion);
      await concludeMotion(tx, motion, { state: 'withdrawn', votes: votesThatCount(motion, holders), actor, reason });
    });
    return viewMotion(context, id);
  },
});

export const concludeReview = operation({
  name: 'motions.conclude',
  summary: 'Conclude the review of an emergency release, in a project with no seats filled',
  route: 'POST /motions/{id}/conclusion',
  permission: 'release:comment',
  input: ById.extend({ vote: Stance.extract(['for', 'against']), reason: Reason }),
  output: MotionView,
  async handler({ id, vote, reason }, context) {
    const { db, project, actor } = context;
    await changeMotion(db, { project, id }, async (tx, motion, holders) => {
      requireOpen(motion);
      if (!(await mayConclude({ db: tx, project, actor }, motion, holders))) {
        throw new Problem(403, 'forbidden', {
          cause: {
            en: 'One person can conclude only the review of an emergency release, made by somebody else, while no seat is filled.',
            zh: '只有在委员会没有席位时，才能由一个人复核紧急发布，而且不能复核自己的。',
          },
        });
      }
      const voter = { seat: null, userId: actor.userId, name: actor.name, at: new Date().toISOString() };
      const votes = [{ ...voter, vote, proposal: null, reason }];
      await concludeMotion(tx, motion, { state: vote === 'for' ? 'passed' : 'rejected', votes, actor, reason });
    });
    return viewMotion(context, id);
  },
});
