import { z } from 'zod';
import type { Command } from '@/lib/domain/release/machine';
import { requireNoBlockers } from '@/lib/domain/release/review';
import { type Context, operation } from '../operation';
import { loadBundle } from '../prompts/bundles';
import { ById, OptionalReason, Reason } from './fields';
import { changeReviewed } from './review';
import { changeRelease, findReachable } from './store';
import { transition } from './transition';
import { viewRelease } from './view';
import { ReleaseView } from './view-schema';

const WithReason = ById.extend({ reason: OptionalReason });

async function run(context: Context, { id, reason }: { id: string; reason?: string }, command: Command) {
  await changeRelease(context, id, (tx, release) => transition(tx, release, command, { actor: context.actor, reason }));
  return viewRelease(context, id);
}

export const startRelease = operation({
  name: 'releases.start',
  summary: 'Start a release that has no blockers: as a canary, or live where there is none to run',
  route: 'POST /releases/{id}/start',
  permission: 'release:run',
  input: WithReason.extend({ replace: z.boolean().default(false).describe('Close the canary that is still running') }),
  output: ReleaseView,
  async handler({ id, replace, reason }, context) {
    // A bundle that cannot be loaded must fail here, not in front of customers.
    await loadBundle(context, context.project, (await findReachable(context, id)).bundle);
    await changeReviewed(context, id, (tx, release, review) => {
      if (release.state === 'review') requireNoBlockers(review, reason, context.locale);
      const { digest, policy, plan, changes } = review;
      const terms = { digest, policy, plan, changed: changes.flatMap(({ to }) => to?.fingerprint ?? []) };
      const command = { type: 'start', percent: plan.steps[0]?.percent, replace } as const;
      return transition(tx, release, command, { actor: context.actor, reason, terms });
    });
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
  handler: (input, context) => run(context, input, { type: 'close' }),
});
