import { ById, Reason } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { changeReviewed } from '@/lib/control/core/releases/review';
import { prepareStart } from '@/lib/control/core/releases/start';
import { auditRelease, releaseSubject } from '@/lib/control/core/releases/store';
import { viewRelease } from '@/lib/control/core/releases/view';
import { ReleaseView, startFields } from '@/lib/control/core/releases/view-schema';
import { environmentInChinese } from '@/lib/domain/environment';
import { requireState } from '@/lib/domain/release/machine';
import { rolloutPlanOf } from '@/lib/domain/release/plan';
import { awaitsAdmission, blockersOf, requireNoBlockers, withoutChecks } from '@/lib/domain/release/review';
import { requireDigest } from '@/lib/domain/release/signing';
import { notify } from '@/lib/serving/webhooks/notify';
import { checklistFor, openMotion, proposalsOf } from './open';

export const releaseInEmergency = operation({
  name: 'releases.emergency',
  summary: 'Put a release live at once, past its policy. It is announced, and opens a review.',
  route: 'POST /releases/{id}/emergency',
  permission: 'policy:manage',
  input: ById.extend({ reason: Reason, ...startFields }),
  output: ReleaseView,
  async handler({ id, reason, digest, replace }, context) {
    const { project, actor, locale } = context;
    const begin = await prepareStart(context, id);
    await changeReviewed(context, id, async (tx, release, review) => {
      if (release.state === 'live' && release.emergency) return;
      requireState(release, 'review');
      requireDigest(review, digest);
      requireNoBlockers(withoutChecks(review), reason, locale);
      const { number, prompt, environment } = release;
      const blockers = blockersOf(review);
      const waived = blockers.map(({ message }) => message);
      if (review.plan.steps.length) waived.push({ en: 'It had no canary.', zh: '没有经过灰度。' });

      await tx.release.update({ where: { id }, data: { emergency: reason } });
      const after = { number, prompt, environment, waived: blockers.map(({ code }) => code) };
      await auditRelease(tx, release, { actor, action: 'release.emergency', after, reason });
      await notify(tx, {
        project,
        kind: 'release.emergency',
        title: {
          en: `Emergency release: ${prompt} #${number} is live in ${environment}`,
          zh: `紧急发布：${prompt} #${number} 已在${environmentInChinese(environment)}上线`,
        },
        body: { en: `${actor.name} gave this reason: ${reason}`, zh: `${actor.name} 给出的理由：${reason}` },
        link: `/releases/${id}`,
        to: review.members.filter(({ roles }) => roles.some((role) => role !== 'viewer')).map((member) => member.id),
        data: { release: id, ...after, reason },
        thread: releaseSubject(release),
      });
      const proposals = await proposalsOf(tx, release, [release]);
      await begin(tx, release, { ...review, plan: rolloutPlanOf(review.policy, null, false) }, { replace });

      const fresh = awaitsAdmission(review) ? review.unadmitted : [];
      const prompts = [...new Set([prompt, ...fresh])];
      const matter = { environment, prompts, proposals, waived, reason };
      await openMotion(tx, context, { kind: 'review', ...matter, checklist: await checklistFor(tx, release, fresh) });
    });
    return viewRelease(context, id);
  },
});
