import { announceChange } from '@/lib/adapters/database/changes';
import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironments } from '@/lib/control/base/environments/locks';
import type { Actor } from '@/lib/domain/access/permissions';
import { describeOutcome, type Motion, titleOf } from '@/lib/domain/committee/motion';
import { MOTION_STATE_NAMES } from '@/lib/domain/committee/names';
import { shareTopic } from '@/lib/domain/committee/ruling';
import type { Holder } from '@/lib/domain/committee/seats';
import { outcomeNow, votesThatCount } from '@/lib/domain/committee/voting';
import type { MotionState } from '@/lib/domain/release/ruling';
import { routine } from '@/lib/serving/platform/background';
import { withdrawnIn } from '@/lib/serving/releases/blocks';
import { notify } from '@/lib/serving/webhooks/notify';
import { enact } from './enact';
import { findMotion, motionSubject, readCommittee } from './store';

/** Runs a change on a motion, with nothing able to alter the seats, a policy or a release until it commits. */
export const changeMotion = <Result>(
  db: Database,
  { project, id }: Pick<Motion, 'project' | 'id'>,
  change: (tx: Transaction, motion: Motion, holders: Holder[]) => Promise<Result>,
) =>
  db.$transaction(async (tx) => {
    await lockEnvironments(tx, project);
    await announceChange(tx);
    return change(tx, await findMotion(tx, project, id), (await readCommittee(tx, project)).holders);
  });

/** Otherwise a second motion on the same matter, open already, could pass on the legal seat's silence. */
async function spreadVeto(tx: Transaction, vetoed: Motion) {
  const { project, environment } = vetoed;
  const open = await tx.motion.findMany({ where: { project, environment, state: 'open' } });
  const ids = open.filter((motion) => shareTopic(motion, vetoed)).map(({ id }) => id);
  await tx.motion.updateMany({ where: { id: { in: ids } }, data: { needsLegal: true } });
}

type Ending = { state: MotionState; votes: Motion['votes']; chosen?: string | null; actor?: Actor; reason?: string };

/** Ends a motion and carries out its outcome, in one transaction. */
export async function concludeMotion(tx: Transaction, open: Motion, { state, votes, chosen, actor, reason }: Ending) {
  const { id, project, number, kind } = open;
  const data = { state, votes, chosenId: chosen, decidedAt: new Date() };
  const motion = await tx.motion.update({ where: { id }, data });
  const after = { number, kind, chosen, votes: votes.map(({ seat, userId, vote }) => ({ seat, userId, vote })) };
  await audit(tx, { project, actor }, { action: `motion.${state}`, subject: motionSubject(motion), after, reason });
  if (state === 'vetoed') await spreadVeto(tx, motion);
  await enact(tx, motion);
  const [name, title] = [MOTION_STATE_NAMES[state], titleOf(motion)];
  await notify(tx, {
    project,
    kind: 'motion.decided',
    title: { en: `${name.en}: ${title.en}`, zh: `${name.zh}：${title.zh}` },
    body: describeOutcome(motion) ?? name,
    link: `/governance/motions/${id}`,
    to: [motion.openedById],
    data: { motion: id, number, state },
    thread: motionSubject(motion),
  });
}

/** The proposals that can no longer start: closed, or holding something withdrawn. */
async function goneFrom(db: Transaction, { project, kind, proposals }: Motion) {
  if (kind === 'review' || !proposals.length) return [];
  const releases = await db.release.findMany({ where: { id: { in: proposals.map(({ id }) => id) } } });
  const withdrawn = await withdrawnIn(db, project);
  return releases.filter((release) => release.state === 'closed' || withdrawn(release).length);
}

/** Takes releases off the ballot. Those who backed them are asked again. */
async function narrow(tx: Transaction, motion: Motion, gone: Release[]) {
  const { id, project, number } = motion;
  const stays = (release: string | null) => !gone.some((one) => one.id === release);
  const proposals = motion.proposals.filter((proposal) => stays(proposal.id));
  const prompts = [...new Set(proposals.map(({ prompt }) => prompt))];
  const data = { proposals, prompts, votes: motion.votes.filter(({ proposal }) => stays(proposal)) };
  const after = { number, left: gone.map((release) => release.number) };
  await audit(tx, { project }, { action: 'motion.narrowed', subject: motionSubject(motion), after });
  return tx.motion.update({ where: { id }, data });
}

/** Brings the ballot up to date, and concludes the motion if its tally is final or nothing is left to vote on. */
export async function settleMotion(tx: Transaction, found: Motion, holders: Holder[]) {
  if (found.state !== 'open') return;
  const gone = await goneFrom(tx, found);
  if (gone.length && gone.length === found.proposals.length)
    return concludeMotion(tx, found, { state: 'withdrawn', votes: votesThatCount(found, holders) });
  const motion = gone.length ? await narrow(tx, found, gone) : found;
  const outcome = outcomeNow(motion, holders, Date.now());
  if (outcome.state !== 'open')
    await concludeMotion(tx, motion, { ...outcome, votes: votesThatCount(motion, holders) });
}

/** A deadline, a vacated seat or a withdrawn version can decide a motion with nobody voting. */
export const settleMotions = routine({
  name: 'committee.settle',
  everyMs: 2000,
  async run({ db }) {
    const open = await db.motion.findMany({ where: { state: 'open' } });
    for (const project of new Set(open.map((motion) => motion.project))) {
      const { holders } = await readCommittee(db, project);
      for (const motion of open.filter((one) => one.project === project))
        if (outcomeNow(motion, holders, Date.now()).state !== 'open' || (await goneFrom(db, motion)).length)
          await changeMotion(db, motion, settleMotion);
    }
  },
});
