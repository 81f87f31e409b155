import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { peopleNamed } from '@/lib/control/base/access/people';
import type { Context } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { authorsOf, changesOf } from '@/lib/control/core/releases/contents';
import { liveWhen } from '@/lib/control/core/releases/live-then';
import { rollbacksBefore } from '@/lib/control/core/releases/rolled-back';
import { findRelease } from '@/lib/control/core/releases/store';
import { viewChanges } from '@/lib/control/core/releases/view';
import { ReleaseView } from '@/lib/control/core/releases/view-schema';
import { type Actor, may, PERMISSIONS } from '@/lib/domain/access/permissions';
import { CHECK_NAMES, CheckItem, type ChecklistEntry } from '@/lib/domain/committee/checklist';
import { describeOutcome, type Motion, Proposal, titleOf } from '@/lib/domain/committee/motion';
import { policyDifference } from '@/lib/domain/committee/policy-difference';
import { type Holder, Seat } from '@/lib/domain/committee/seats';
import { Stance } from '@/lib/domain/committee/tally';
import { votesThatCount } from '@/lib/domain/committee/voting';
import { PolicyChange } from '@/lib/domain/release/policy';
import { MotionKind, MotionState } from '@/lib/domain/release/ruling';
import type { Locale } from '@/lib/domain/wording';
import { findMotion, motionSubject, readCommittee } from './store';

export const HolderView = z.object({ seat: Seat, id: z.string(), name: z.string() });

export const CheckView = z.object({
  prompt: z.string(),
  item: CheckItem,
  name: z.string(),
  present: z.boolean(),
  found: z.string(),
  note: z.string().nullable(),
});

export const MotionSummary = z.object({
  id: z.string(),
  number: z.int(),
  kind: MotionKind,
  state: MotionState,
  title: z.string(),
  outcome: z.string().nullable(),
  environment: z.string(),
  prompts: z.array(z.string()),
  proposals: z.array(Proposal),
  chosenId: z.string().nullable(),
  reason: z.string().nullable(),
  openedBy: z.object({ id: z.string(), name: z.string() }),
  openedAt: Moment,
  deadline: Moment,
  decidedAt: Moment.nullable(),
  quorum: z.int(),
  needsLegal: z.boolean().describe('It follows a veto, and passes only once the legal seat has voted'),
  votes: z.array(
    z.object({
      seat: Seat.nullable(),
      userId: z.string(),
      name: z.string(),
      vote: Stance,
      proposal: z.string().nullable(),
      reason: z.string().nullable(),
      at: z.iso.datetime(),
    }),
  ),
  waitingFor: z.array(HolderView),
  mine: z.boolean().describe("It waits for the caller's vote"),
});

const Other = MotionSummary.pick({ id: true, number: true, state: true, outcome: true }).nullable();

export const MotionView = MotionSummary.extend({
  proposals: z
    .array(Proposal.extend(ReleaseView.pick({ baseline: true, changes: true }).shape))
    .describe('Each is compared with what was live when the motion opened, whatever has been released since'),
  checklist: z.array(CheckView),
  policy: PolicyChange.nullable(),
  policyDifference: z.array(z.object({ rule: z.string(), before: z.string(), after: z.string() })),
  waived: z.array(z.string()).describe('The blockers that an emergency release went past'),
  revises: Other,
  revisedBy: Other,
  seat: Seat.nullable().describe("The caller's"),
  mayConclude: z.boolean().describe('With no seats filled, the caller may conclude this review alone'),
  mayWithdraw: z.boolean(),
});

export const viewCheck = (check: ChecklistEntry, locale: Locale) => ({
  ...check,
  name: CHECK_NAMES[check.item][locale],
  found: check.found[locale],
});

export const mayWithdraw = ({ kind, openedById }: Motion, actor: Actor) =>
  kind !== 'review' && !actor.key && (actor.userId === openedById || may(actor, 'policy:manage'));

type Caller = Pick<Context, 'project' | 'actor'> & { db: Transaction };

/** Nobody reviews their own emergency while there is anybody else to do it. */
export async function mayConclude({ db, project, actor }: Caller, motion: Motion, holders: Holder[]) {
  if (motion.kind !== 'review' || holders.length || !may(actor, 'release:comment')) return false;
  if (actor.userId !== motion.openedById) return true;
  const roles = { hasSome: [...PERMISSIONS['release:comment'].roles] };
  return !(await db.member.findFirst({ where: { project, roles, userId: { not: actor.userId } } }));
}

export async function summarizeMotion(context: Context, motion: Motion, holders: Holder[]) {
  const { actor, locale } = context;
  const open = motion.state === 'open';
  const votes = votesThatCount(motion, holders);
  const waitingFor = open ? holders.filter(({ seat }) => !votes.some((vote) => vote.seat === seat)) : [];
  const concludes = open && (await mayConclude(context, motion, holders));
  return {
    ...motion,
    title: titleOf(motion)[locale],
    outcome: describeOutcome(motion)?.[locale] ?? null,
    openedBy: { id: motion.openedById, name: motion.openedByName },
    votes,
    waitingFor,
    mayConclude: concludes,
    mine: concludes || (!actor.key && waitingFor.some(({ id }) => id === actor.userId)),
  };
}

async function viewProposal(context: Context, motion: Motion, proposal: Proposal) {
  const { db } = context;
  const release = await findRelease(db, motion.project, proposal.id);
  // A review opens once its release is live.
  const event =
    motion.kind === 'review'
      ? { subject: `release:${release.id}`, action: 'release.emergency' }
      : { subject: motionSubject(motion), action: 'motion.opened' };
  const baseline = await liveWhen(db, release, event);
  const changes = await changesOf(db, release, baseline);
  const person = await peopleNamed(db, [...authorsOf(release, changes, [])]);
  const rolledBackIn = await rollbacksBefore(context, { ...release, startedAt: motion.openedAt }, changes);
  return { ...proposal, baseline: baseline ?? null, changes: viewChanges(changes, person, rolledBackIn) };
}

export async function viewMotion(context: Context, id: string): Promise<z.input<typeof MotionView>> {
  const { db, project, actor, locale } = context;
  const motion = await findMotion(db, project, id);
  if (actor.key) await requireEnvironment(context, motion.environment);
  const { holders } = await readCommittee(db, project);
  const { state, policy, revisesId, environment } = motion;
  const open = state === 'open';
  const other = async (where: { id: string } | { revisesId: string }) => {
    const row = await db.motion.findFirst({ where: { project, ...where }, orderBy: { number: 'desc' } });
    return row && summarizeMotion(context, row, holders);
  };
  // Voters see what the change would do now.
  const now = open && policy ? await db.environment.findFirst({ where: { project, id: environment } }) : null;
  const difference = policy ? policyDifference({ ...policy, ...(now && { before: now.policy }) }, locale) : [];
  return {
    ...(await summarizeMotion(context, motion, holders)),
    proposals: await Promise.all(motion.proposals.map((proposal) => viewProposal(context, motion, proposal))),
    checklist: motion.checklist.map((check) => viewCheck(check, locale)),
    policy: policy?.change ?? null,
    policyDifference: difference,
    waived: motion.waived.map((message) => message[locale]),
    revises: revisesId ? await other({ id: revisesId }) : null,
    revisedBy: await other({ revisesId: id }),
    seat: (!actor.key && holders.find((holder) => holder.id === actor.userId)?.seat) || null,
    mayWithdraw: open && mayWithdraw(motion, actor),
  };
}
