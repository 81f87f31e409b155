import { announceChange } from '@/lib/adapters/database/changes';
import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { Actor } from '@/lib/domain/access/permissions';
import { type Motion, type MotionState, outcomeOf, titleOf } from '@/lib/domain/committee/motion';
import { MOTION_STATE_NAMES } from '@/lib/domain/committee/names';
import { shareTopic } from '@/lib/domain/committee/ruling';
import type { Holder } from '@/lib/domain/committee/seats';
import { outcomeNow, votesThatCount } from '@/lib/domain/committee/voting';
import { notify } from '../alerts/notify';
import { audit } from '../audit/audit';
import { routine } from '../background';
import { lockEnvironments } from '../releases/store';
import { enact } from './enact';
import { findMotion, readCommittee, subjectOf, typed } from './store';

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
  const open = (await tx.motion.findMany({ where: { project, environment, state: 'open' } })).map(typed);
  const ids = open.filter((motion) => shareTopic(motion, vetoed)).map(({ id }) => id);
  await tx.motion.updateMany({ where: { id: { in: ids } }, data: { needsLegal: true } });
}

type Ending = { state: MotionState; votes: Motion['votes']; chosen?: string | null; actor?: Actor; reason?: string };

/** Ends a motion and carries out its outcome, in one transaction. */
export async function conclude(tx: Transaction, open: Motion, { state, votes, chosen, actor, reason }: Ending) {
  const { id, project, number, kind } = open;
  const data = { state, votes, chosenId: chosen, decidedAt: new Date() };
  const motion = typed(await tx.motion.update({ where: { id }, data }));
  const after = { number, kind, chosen, votes: votes.map(({ seat, userId, vote }) => ({ seat, userId, vote })) };
  await audit(tx, { project, actor }, { action: `motion.${state}`, subject: subjectOf(motion), after, reason });
  if (state === 'vetoed') await spreadVeto(tx, motion);
  await enact(tx, motion);
  const [name, title] = [MOTION_STATE_NAMES[state], titleOf(motion)];
  await notify(tx, {
    project,
    kind: 'motion.decided',
    title: { en: `${name.en}: ${title.en}`, zh: `${name.zh}：${title.zh}` },
    body: outcomeOf(motion) ?? name,
    link: `/governance/motions/${id}`,
    to: [motion.openedById],
    data: { motion: id, number, state },
    thread: subjectOf(motion),
  });
}

/** Concludes a motion if its tally is final. */
export async function settle(tx: Transaction, motion: Motion, holders: Holder[]) {
  if (motion.state !== 'open') return;
  const outcome = outcomeNow(motion, holders, Date.now());
  if (outcome.state !== 'open') await conclude(tx, motion, { ...outcome, votes: votesThatCount(motion, holders) });
}

/** A deadline or a vacated seat can decide a motion with nobody voting. */
export const settleMotions = routine({
  name: 'committee.settle',
  everyMs: 2000,
  async run({ db }) {
    const open = (await db.motion.findMany({ where: { state: 'open' } })).map(typed);
    for (const project of new Set(open.map((motion) => motion.project))) {
      const { holders } = await readCommittee(db, project);
      for (const motion of open.filter((one) => one.project === project))
        if (outcomeNow(motion, holders, Date.now()).state !== 'open') await changeMotion(db, motion, settle);
    }
  },
});
