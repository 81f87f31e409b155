import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Context } from '@/lib/control/base/operation';
import { lastMinutes, readFigures } from '@/lib/control/core/ratios/figures';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { findPin } from '@/lib/domain/release/changes';
import { requireNoBlockers } from '@/lib/domain/release/review';
import { requireDigest } from '@/lib/domain/release/signing';
import { watchOf } from '@/lib/domain/release/watch';
import { loadBundle } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { changeReviewed, type Reviewed } from './review';
import { type Deployment, deploymentOf, findReachable } from './store';
import { transition } from './transition';

/** Fewer turns give no usable 95th percentile. */
const FEWEST_TURNS = 20;

async function liveP95Of({ db, ports }: Context, deployment: Deployment) {
  await ports.recorder.flush?.();
  const [figures] = await readFigures(db, { ...deploymentOf(deployment), arm: 'live', ...lastMinutes(24 * 60) });
  return figures && figures.turns >= FEWEST_TURNS ? figures.latencyP95Ms : null;
}

type Options = { replace: boolean; reason?: string };

/** Does the slow part before any lock is taken. What it returns starts the release, and checks no blocker. */
export async function prepareStart(context: Context, id: string) {
  const { project, actor } = context;
  const seen = await findReachable(context, id);
  // A bundle that cannot be loaded must fail here, not in front of customers.
  const { prompt } = await loadBundle(context, project, seen.bundle);
  const liveP95Ms = await liveP95Of(context, seen);
  return async (tx: Transaction, release: Release, review: Reviewed, { replace, reason }: Options) => {
    const { digest, policy, plan, changes, baseline } = review;
    const livePin = findPin(baseline?.contents, 'prompt', release.prompt);
    const live = livePin ? await loadPrompt(tx, project, livePin.fingerprint) : prompt;
    const definitions = (await readDefinitions(tx, project)).filter((one) => appliesTo(one, release.prompt));
    const watch = watchOf(prompt, live, liveP95Ms, definitions);
    const terms = { digest, policy, plan, watch, changed: changes.flatMap(({ to }) => to?.fingerprint ?? []) };
    const { percent } = plan.steps[0] ?? {};
    await transition(tx, release, { type: 'start', percent, replace }, { actor, reason, terms });
  };
}

export async function startRollout(context: Context, id: string, options: Options & { digest?: string }) {
  const begin = await prepareStart(context, id);
  await changeReviewed(context, id, async (tx, release, review) => {
    requireDigest(review, options.digest);
    if (release.state === 'review') requireNoBlockers(review, options.reason, context.locale);
    await begin(tx, release, review, options);
  });
}
