import { announceChange } from '@/lib/adapters/database/changes';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import type { Context } from '@/lib/control/base/operation';
import { buildBundle } from '@/lib/control/core/bundles/build';
import { suggestPlan } from '@/lib/domain/release/forecast';
import type { PlanChoice } from '@/lib/domain/release/plan';
import { closeIfOvertaken } from './close';
import { pinsOf } from './contents';
import { auditRelease } from './store';
import { readTraffic } from './traffic';

type Request = { prompt: string; environment: string; note?: string; plan?: PlanChoice | 'suggested'; from?: Release };

async function packSaved(tx: Transaction, project: string, prompt: string) {
  const { fingerprint, lock } = await buildBundle(tx, project, prompt);
  return { bundle: fingerprint, contents: await pinsOf(tx, project, lock) };
}

/** Opens a release of what is saved now, or of the bundle that it comes `from`. If that very bundle is live or on its way, its release is the answer. */
export async function openRelease(context: Context, { prompt, environment, note, plan: requested, from }: Request) {
  const { policy } = await requireEnvironment(context, environment);
  const { project, actor } = context;
  const deployment = { project, environment, prompt };
  const suggest = async () =>
    policy.canary ? suggestPlan(policy, await readTraffic(context.db, deployment)) : undefined;
  const plan = requested === 'suggested' ? await suggest() : requested;
  return context.db.$transaction(async (tx) => {
    await lockEnvironment(tx, deployment);
    const { bundle, contents } = from ?? (await packSaved(tx, project, prompt));
    const existing = await tx.release.findFirst({
      where: { ...deployment, bundle, state: { in: ['review', 'canary', 'live'] } },
      orderBy: { startedAt: { sort: 'desc', nulls: 'last' } },
    });
    if (existing && !(await closeIfOvertaken(tx, context, existing))) return { id: existing.id, isNew: false };

    // Numbers run across environments, so the environment's lock is not enough.
    await announceChange(tx);
    const { _max: last } = await tx.release.aggregate({ where: { project }, _max: { number: true } });
    const number = (last.number ?? 0) + 1;
    const release = await tx.release.create({
      data: {
        ...deployment,
        number,
        bundle,
        contents,
        note,
        choice: plan,
        state: 'review',
        openedById: actor.userId,
        promotedFromId: from?.id,
      },
    });
    const after = { number, prompt, environment, bundle, plan, from: from?.number };
    await auditRelease(tx, release, { actor: context.actor, action: 'release.opened', after, reason: note });
    return { id: release.id, isNew: true };
  });
}
