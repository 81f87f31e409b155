import { z } from 'zod';
import { announceChange } from '@/lib/adapters/database/changes';
import type { Release } from '@/lib/adapters/database/generated/client';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { ById, OptionalReason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { changeReviewed, type Reviewed, reviewOf } from '@/lib/control/core/releases/review';
import { changeRelease, findReachable, findRelease } from '@/lib/control/core/releases/store';
import { CheckItem } from '@/lib/domain/committee/checklist';
import { policyDifference } from '@/lib/domain/committee/policy-difference';
import { holdsVersion } from '@/lib/domain/committee/ruling';
import { worded } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { requireState } from '@/lib/domain/release/machine';
import { PolicyChange } from '@/lib/domain/release/policy';
import { awaitsAdmission } from '@/lib/domain/release/review';
import { checklistFor, openMotion, proposalOf, proposalsOf } from './open';
import { CheckView, MotionView, viewCheck, viewMotion } from './view';

/** The versions of its new prompts, and by way of appeal those that an earlier motion holds. */
function toAdmit({ prompt, contents }: Release, { unadmitted, hold }: Reviewed) {
  const versions = contents.filter(
    (pin) => (pin.kind === 'prompt' && unadmitted.includes(pin.id)) || holdsVersion(hold?.versions, pin),
  );
  const prompts = versions.filter(({ kind }) => kind === 'prompt').map(({ id }) => id);
  return { versions, prompts: prompts.length ? prompts : [prompt] };
}

export const getChecklist = operation({
  name: 'releases.checklist',
  summary: "The admission checklist, filled in from a release's new prompts",
  route: 'GET /releases/{id}/checklist',
  permission: 'project:read',
  input: ById,
  output: listOf(CheckView),
  async handler({ id }, context) {
    const release = await findReachable(context, id);
    const checks = await checklistFor(context.db, release, toAdmit(release, await reviewOf(context, release)).prompts);
    return { items: checks.map((check) => viewCheck(check, context.locale)), next: null };
  },
});

export const proposeAdmission = operation({
  name: 'motions.admission',
  summary: "Ask the committee to admit a release's new prompts, or to think again about what it turned down",
  route: 'POST /motions/admission',
  permission: 'release:comment',
  input: z.strictObject({
    release: z.string(),
    reason: OptionalReason,
    notes: z
      .array(z.object({ prompt: z.string(), item: CheckItem, note: OptionalReason }))
      .max(1000)
      .default([])
      .describe('Remarks on items of the checklist'),
  }),
  output: MotionView,
  status: 201,
  async handler({ release: id, reason, notes }, context) {
    const motion = await changeReviewed(context, id, async (tx, release, review) => {
      requireState(release, 'review');
      if (!awaitsAdmission(review) && !review.hold) {
        throw new Problem(409, 'nothing_to_admit', {
          cause: {
            en: `Release #${release.number} needs no admission.`,
            zh: `发布 #${release.number} 不需要准入。`,
          },
        });
      }
      const { prompts, versions } = toAdmit(release, review);
      const checklist = (await checklistFor(tx, release, prompts)).map((check) => ({
        ...check,
        note: notes.find(({ prompt, item }) => prompt === check.prompt && item === check.item)?.note ?? null,
      }));
      const matter = { environment: release.environment, prompts, proposals: [proposalOf(release, versions)] };
      return openMotion(tx, context, { kind: 'admission', ...matter, checklist, reason });
    });
    return viewMotion(context, motion.id);
  },
});

export const proposeChoice = operation({
  name: 'motions.choice',
  summary: 'Ask the committee to choose between releases in review. None of them can start meanwhile.',
  route: 'POST /motions/choice',
  permission: 'release:comment',
  input: z.strictObject({
    releases: z
      .array(z.string())
      .min(2)
      .max(4)
      .refine(
        (ids) => new Set(ids).size === ids.length,
        worded({ en: 'Name each release once', zh: '每个发布只能列一次' }),
      ),
    reason: OptionalReason,
  }),
  output: MotionView,
  status: 201,
  async handler({ releases: ids, reason }, context) {
    const motion = await changeRelease(context, ids[0] as string, async (tx, first) => {
      const { environment } = first;
      await announceChange(tx);
      const releases = [];
      for (const id of ids) releases.push(await findRelease(tx, context.project, id));
      if (releases.some((release) => release.environment !== environment)) {
        throw new Problem(422, 'different_environments', {
          cause: {
            en: 'These releases are for different environments, so they do not conflict.',
            zh: '这些发布属于不同的环境，彼此没有冲突。',
          },
        });
      }
      for (const release of releases) requireState(release, 'review');
      const proposals = (await proposalsOf(tx, first, releases)).sort((a, b) => a.number - b.number);
      const prompts = [...new Set(proposals.map(({ prompt }) => prompt))];
      return openMotion(tx, context, { kind: 'choice', environment, prompts, proposals, reason });
    });
    return viewMotion(context, motion.id);
  },
});

export const proposePolicy = operation({
  name: 'motions.policy',
  summary: 'Ask the committee to change some fields of a policy. They change when the motion passes.',
  route: 'POST /motions/policy',
  permission: 'release:comment',
  input: z.strictObject({ environment: z.string(), policy: PolicyChange, reason: OptionalReason }),
  output: MotionView,
  status: 201,
  async handler({ environment, policy: change, reason }, context) {
    const motion = await context.db.$transaction(async (tx) => {
      const policy = { change, before: await lockEnvironment(tx, { project: context.project, environment }) };
      if (!policyDifference(policy, context.locale).length) {
        throw new Problem(422, 'unchanged', {
          cause: { en: 'The policy says that already.', zh: '现有规则已经是这样。' },
        });
      }
      await announceChange(tx);
      return openMotion(tx, context, { kind: 'policy', environment, policy, reason });
    });
    return viewMotion(context, motion.id);
  },
});
