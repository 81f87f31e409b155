import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import { ById, OptionalReason, Reason } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { type ReleaseCommand, requireState } from '@/lib/domain/release/machine';
import { closeReleases } from './close';
import { startRollout } from './start';
import { auditRelease, changeRelease } from './store';
import { transition } from './transition';
import { viewRelease } from './view';
import { ReleaseView, startFields } from './view-schema';

const WithReason = ById.extend({ reason: OptionalReason });

async function run(context: Context, { id, reason }: { id: string; reason?: string }, command: ReleaseCommand) {
  await changeRelease(context, id, (tx, release) => transition(tx, release, command, { actor: context.actor, reason }));
  return viewRelease(context, id);
}

export const startRelease = operation({
  name: 'releases.start',
  summary: 'Start a release that has no blockers: as a canary, or live where there is none to run',
  route: 'POST /releases/{id}/start',
  permission: 'release:run',
  input: WithReason.extend(startFields),
  output: ReleaseView,
  async handler({ id, ...options }, context) {
    await startRollout(context, id, options);
    return viewRelease(context, id);
  },
});

export const setReleasePercent = operation({
  name: 'releases.percent',
  summary: "Set a canary's share of customers",
  route: 'POST /releases/{id}/percent',
  permission: 'release:steer',
  input: WithReason.extend({ percent: z.number().min(0).max(100).multipleOf(0.01) }),
  output: ReleaseView,
  handler: (input, context) => run(context, input, { type: 'percent', percent: input.percent }),
});

export const pauseRelease = operation({
  name: 'releases.pause',
  summary: 'Hold a canary at its share. It still rolls back on harm.',
  route: 'POST /releases/{id}/pause',
  permission: 'release:run',
  input: WithReason,
  output: ReleaseView,
  handler: (input, context) => run(context, input, { type: 'pause' }),
});

export const resumeRelease = operation({
  name: 'releases.resume',
  summary: 'Let a paused canary go on',
  route: 'POST /releases/{id}/resume',
  permission: 'release:run',
  input: WithReason,
  output: ReleaseView,
  handler: (input, context) => run(context, input, { type: 'resume' }),
});

export const promoteRelease = operation({
  name: 'releases.promote',
  summary: 'Give a canary to every customer now',
  route: 'POST /releases/{id}/promote',
  permission: 'release:steer',
  input: ById.extend({ reason: Reason }),
  output: ReleaseView,
  handler: (input, context) => run(context, input, { type: 'promote' }),
});

export const rollBackRelease = operation({
  name: 'releases.rollback',
  summary: 'Return to the release before this one. It needs no signature, and repeating it does nothing.',
  route: 'POST /releases/{id}/rollback',
  permission: 'release:run',
  input: WithReason,
  output: ReleaseView,
  handler: (input, context) => run(context, input, { type: 'rollback' }),
});

export const closeRelease = operation({
  name: 'releases.close',
  summary: 'Give up a release in review, or end a canary without blaming it',
  route: 'POST /releases/{id}/close',
  permission: 'release:run',
  input: WithReason,
  output: ReleaseView,
  async handler({ id, reason }, context) {
    await changeRelease(context, id, (tx, release) => closeReleases(tx, [release], { actor: context.actor, reason }));
    return viewRelease(context, id);
  },
});

export const keepRelease = operation({
  name: 'releases.keep',
  summary: 'Answer an alert by keeping the release live',
  route: 'POST /releases/{id}/keep',
  permission: 'release:run',
  input: ById.extend({ reason: Reason }),
  output: ReleaseView,
  async handler({ id, reason }, context) {
    await changeRelease(context, id, async (tx, release) => {
      requireState(release, 'live');
      if (release.verdict?.do !== 'alarm') return;
      await tx.release.update({ where: { id }, data: { verdict: Prisma.DbNull } });
      await auditRelease(tx, release, { actor: context.actor, action: 'release.kept', reason });
    });
    return viewRelease(context, id);
  },
});
