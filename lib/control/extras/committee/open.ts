import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { checklistOf } from '@/lib/domain/committee/checklist';
import { type Motion, type Proposal, titleOf } from '@/lib/domain/committee/motion';
import { revisedMotionOf, versionsAtIssue, versionsIn } from '@/lib/domain/committee/ruling';
import { Problem } from '@/lib/domain/problem';
import { toMilliseconds } from '@/lib/domain/prompt/languages/duration';
import type { Pin } from '@/lib/domain/release/changes';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { notify } from '@/lib/serving/webhooks/notify';
import { deciding, motionSubject, motionsOn, readCommittee } from './store';

type Matter = Pick<Motion, 'kind' | 'environment'> &
  Partial<Pick<Motion, 'prompts' | 'proposals' | 'checklist' | 'policy' | 'waived' | 'reason'>>;

export function proposalOf({ id, number, prompt, bundle }: Release, versions?: Pin[]): Proposal {
  return { id, number, prompt, bundle, versions };
}

/** Each with the versions that it would bring to the environment. */
export async function proposalsOf(tx: Transaction, { project, environment }: Release, releases: Release[]) {
  const serving = await tx.release.findMany({ where: { project, environment, state: { in: ['live', 'canary'] } } });
  const versions = versionsAtIssue(releases, serving);
  return releases.map((release, at) => proposalOf(release, versions[at]));
}

/** Read from the versions that the release holds, not from what is saved now. */
export async function checklistFor(db: Transaction, { project, contents }: Release, prompts: string[]) {
  const checks = [];
  for (const pin of contents.filter(({ kind, id }) => kind === 'prompt' && prompts.includes(id)))
    checks.push(...checklistOf(await loadPrompt(db, project, pin.fingerprint)));
  return checks;
}

/** One vote at a time on a bundle, so that the latest motion is also the last word. */
async function requireNoVote(tx: Transaction, project: string, environment: string, { bundle, number }: Proposal) {
  const open = (await motionsOn(tx, { project, environment, bundle })).find(({ state }) => state === 'open');
  if (!open) return;
  throw new Problem(409, 'motion_open', {
    cause: {
      en: `Release #${number} is before the committee already, in motion ${open.number}.`,
      zh: `发布 #${number} 已在第 ${open.number} 号议案中表决。`,
    },
    fix: { en: 'Wait for the outcome, or withdraw that motion.', zh: '请等待表决结果，或先撤回该议案。' },
    values: { motion: open.id },
  });
}

/** The caller holds the environment's lock and the change counter. */
export async function openMotion(tx: Transaction, context: Context, matter: Matter): Promise<Motion> {
  const { project, actor } = context;
  const { kind, environment, prompts = [], proposals = [], policy = null, reason } = matter;
  const { holders, quorum, votingTime } = await readCommittee(tx, project);
  if (!holders.length && kind !== 'review') {
    throw new Problem(409, 'no_seats', {
      cause: {
        en: 'No seat on the committee is filled, so nobody could vote.',
        zh: '委员会还没有安排席位，无人可以表决。',
      },
      fix: { en: 'An admin fills the seats, under Governance.', zh: '管理员可以在“治理”中安排席位。' },
    });
  }
  for (const proposal of proposals) await requireNoVote(tx, project, environment, proposal);

  const related = [{ prompts: { hasSome: prompts } }, ...deciding(versionsIn({ proposals }))];
  const earlier = await tx.motion.findMany({
    where: { project, environment, ...(policy ? { kind } : { OR: related }) },
    orderBy: { number: 'desc' },
  });
  const { _max: last } = await tx.motion.aggregate({ where: { project }, _max: { number: true } });
  const motion = await tx.motion.create({
    data: {
      checklist: [],
      waived: [],
      ...matter,
      ...revisedMotionOf({ prompts, policy, proposals }, earlier),
      project,
      number: (last.number ?? 0) + 1,
      state: 'open',
      prompts,
      proposals,
      policy: policy ?? Prisma.DbNull,
      quorum: Math.min(quorum, holders.length || 1),
      openedById: actor.userId,
      openedByName: actor.name,
      deadline: new Date(Date.now() + toMilliseconds(votingTime)),
    },
  });

  const { id, number, deadline } = motion;
  const subject = motionSubject(motion);
  const title = titleOf(motion);
  await notify(tx, {
    project,
    kind: 'motion.opened',
    title: { en: `Motion ${number} needs votes: ${title.en}`, zh: `第 ${number} 号议案等待表决：${title.zh}` },
    body: { en: `Proposed by ${actor.name}. ${reason ?? ''}`, zh: `提案人：${actor.name}。${reason ?? ''}` },
    link: `/governance/motions/${id}`,
    to: holders.map((holder) => holder.id),
    data: { motion: id, number, deadline },
    thread: subject,
  });
  const terms = { quorum: motion.quorum, deadline };
  const after = { number, kind, environment, prompts, proposals, policy: policy?.change, ...terms };
  await audit(tx, context, { action: 'motion.opened', subject, after, reason: reason ?? undefined });
  return motion;
}
