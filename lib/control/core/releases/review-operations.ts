import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { ById, OptionalReason } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { Name } from '@/lib/domain/name';
import { Problem } from '@/lib/domain/problem';
import { requireState } from '@/lib/domain/release/machine';
import { maySkipCanary, PlanChoice } from '@/lib/domain/release/plan';
import { SignerRole } from '@/lib/domain/release/policy';
import { awaitsAdmission } from '@/lib/domain/release/review';
import { acceptsSignature } from '@/lib/domain/release/signing';
import { STATE_NAMES } from '@/lib/domain/release/state';
import { blockOn } from '@/lib/serving/releases/blocks';
import { openRelease } from './open';
import { changeReviewed } from './review';
import { auditRelease, changeRelease, findRelease } from './store';
import { viewRelease } from './view';
import { ReleaseView } from './view-schema';

const Plan = z
  .union([z.literal('suggested'), PlanChoice.shape.kind.transform((kind): PlanChoice => ({ kind })), PlanChoice])
  .describe('By default the steps of the policy. "suggested" suits the traffic that the prompt has.');

/** The release that was opened, or else the one that has this very bundle, with a warning that says so. */
async function open(context: Context, request: Parameters<typeof openRelease>[1]) {
  const { id, isNew } = await openRelease(context, request);
  const release = await viewRelease(context, id);
  if (isNew) return release;
  const { number, state, note } = release;
  const sentences = [
    {
      en: `Nothing has changed since release #${number} (${STATE_NAMES[state].en}), so no new one was opened.`,
      zh: `内容与发布 #${number}（${STATE_NAMES[state].zh}）完全相同，因此没有发起新的发布。`,
    },
    request.note && request.note !== note && { en: ' Your note was not saved.', zh: '你填写的说明没有保存。' },
    typeof request.plan === 'object' && { en: ' It keeps its own plan.', zh: '它仍沿用原来的方案。' },
  ];
  const message = sentences.map((part) => (part ? part[context.locale] : '')).join('');
  return { ...release, warnings: [{ code: 'already_opened', message }, ...release.warnings] };
}

export const createRelease = operation({
  name: 'releases.create',
  summary:
    'Open a release of what is saved now. If that is live or on its way already, its release comes back, with a warning.',
  route: 'POST /releases',
  permission: 'release:run',
  input: z.object({ prompt: Name, environment: z.string(), note: OptionalReason, plan: Plan.optional() }),
  output: ReleaseView,
  status: 201,
  handler: (request, context) => open(context, request),
});

export const promoteBundle = operation({
  name: 'releases.promotion',
  summary: "Open a release of this live release's very bundle in another environment, under that one's policy",
  route: 'POST /releases/{id}/promotion',
  permission: 'release:run',
  input: ById.extend({ environment: z.string().default('production'), note: OptionalReason, plan: Plan.optional() }),
  output: ReleaseView,
  status: 201,
  async handler({ id, ...request }, context) {
    // A deploy key needs only the environment that it releases into.
    await requireEnvironment(context, request.environment);
    const from = await findRelease(context.db, context.project, id);
    requireState(from, 'live');
    return open(context, { ...request, prompt: from.prompt, from });
  },
});

export const setReleasePlan = operation({
  name: 'releases.plan',
  summary: 'Choose how a release rolls out. A different plan voids the signatures.',
  route: 'PUT /releases/{id}/plan',
  permission: 'release:run',
  input: ById.extend({ ...PlanChoice.shape, base: BaseState }),
  output: ReleaseView,
  async handler({ id, base, ...choice }, context) {
    await changeReviewed(context, id, async (tx, release, review) => {
      requireState(release, 'review');
      const { kind, percent, duration, by }: Partial<PlanChoice> = release.choice ?? {};
      refuseStale(base, { kind, percent, duration, by });
      if (choice.kind === 'direct' && !maySkipCanary(review.policy)) {
        throw new Problem(409, 'canary_required', {
          cause: { en: "This environment's policy requires a canary.", zh: '此环境的规则要求先经过灰度。' },
          fix: {
            en: 'Choose another plan, or ask an admin to change the policy.',
            zh: '请选择其他方案，或请管理员修改规则。',
          },
        });
      }
      await tx.release.update({ where: { id }, data: { choice } });
      const event = { before: release.choice ?? undefined, after: choice };
      await auditRelease(tx, release, { actor: context.actor, action: 'release.plan_changed', ...event });
    });
    return viewRelease(context, id);
  },
});

export const signRelease = operation({
  name: 'releases.sign',
  summary: 'Sign a release, as it was when it had this digest',
  route: 'POST /releases/{id}/signatures',
  permission: 'release:sign',
  input: ById.extend({ as: SignerRole, digest: z.string(), reason: OptionalReason }),
  output: ReleaseView,
  async handler({ id, as: role, digest, reason }, context) {
    await changeReviewed(context, id, async (tx, release, review) => {
      requireState(release, 'review');
      const key = { releaseId: id, digest, userId: context.actor.userId };
      const signed = { role, reason: reason ?? null, at: new Date() };
      if (!acceptsSignature(review, { ...key, ...signed })) return;
      await tx.signature.upsert({
        where: { releaseId_digest_userId: key },
        create: { ...key, ...signed },
        update: signed,
      });
      await auditRelease(tx, release, {
        actor: context.actor,
        action: 'release.signed',
        after: { as: role, digest },
        reason,
      });
    });
    return viewRelease(context, id);
  },
});

export const admitRelease = operation({
  name: 'releases.admit',
  summary: "Admit a release's new prompts on behalf of a committee that has no seats filled",
  route: 'POST /releases/{id}/admission',
  permission: 'release:admit',
  input: ById.extend({ reason: OptionalReason }),
  output: ReleaseView,
  async handler({ id, reason }, context) {
    await changeReviewed(context, id, async (tx, release, review) => {
      requireState(release, 'review');
      const { unadmitted: prompts } = review;
      if (review.hold || (review.seated && awaitsAdmission(review))) {
        throw new Problem(409, 'motion_required', {
          cause: review.hold?.message ?? {
            en: 'The committee has seats, so it admits a prompt by vote.',
            zh: '委员会已安排席位，准入需要通过表决。',
          },
          fix: {
            en: 'Propose a motion for its admission, or vote on the open one.',
            zh: '请提交准入议案，或对已有的议案表决。',
          },
        });
      }
      if (!prompts.length || review.seated) return;
      await tx.release.update({ where: { id }, data: { admittedById: context.actor.userId } });
      await auditRelease(tx, release, { actor: context.actor, action: 'release.admitted', after: { prompts }, reason });
    });
    return viewRelease(context, id);
  },
});

export const pinTesters = operation({
  name: 'releases.testers',
  summary: 'Pin test accounts to a release, so that they meet it before any customer does',
  route: 'PUT /releases/{id}/testers',
  permission: 'release:run',
  input: ById.extend({ users: z.array(z.string().trim().min(1).max(256)).max(20), base: BaseState }),
  output: ReleaseView,
  async handler({ id, users, base }, context) {
    await changeRelease(context, id, async (tx, release) => {
      requireState(release, 'review', 'canary');
      refuseStale(base, { users: release.testers });
      const testers = [...new Set(users)];
      const block = testers.length ? await blockOn(tx, release) : undefined;
      if (block) {
        throw new Problem(409, 'blocked', {
          cause: {
            en: `Nobody may be served this release, not even a test account. ${block.en}`,
            zh: `此发布不能提供给任何人，测试账号也不例外。${block.zh}`,
          },
        });
      }
      await tx.release.update({ where: { id }, data: { testers } });
      // Counts only: the audit log can never forget a user's id.
      const event = { before: { accounts: release.testers.length }, after: { accounts: testers.length } };
      await auditRelease(tx, release, { actor: context.actor, action: 'release.testers_pinned', ...event });
    });
    return viewRelease(context, id);
  },
});
