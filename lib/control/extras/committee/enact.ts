import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { findRelease, releaseSubject } from '@/lib/control/core/releases/store';
import { readDeployment, transition } from '@/lib/control/core/releases/transition';
import { stopBlockedReleases, withdrawVersions } from '@/lib/control/core/releases/withdraw';
import type { Motion } from '@/lib/domain/committee/motion';
import { fallbackOf } from '@/lib/domain/release/machine';
import { changePolicy } from '@/lib/domain/release/policy';

const because = ({ number }: Motion) => ({
  en: `Decided by the committee, in motion ${number}.`,
  zh: `依据委员会第 ${number} 号议案。`,
});

async function admit(tx: Transaction, motion: Motion) {
  const { project, prompts, proposals, id } = motion;
  const event = { action: 'release.admitted', after: { prompts, motion: id }, reason: because(motion) };
  for (const release of proposals) await audit(tx, { project }, { ...event, subject: releaseSubject(release) });
}

async function closeLosers(tx: Transaction, motion: Motion) {
  const { project, environment, proposals, chosenId } = motion;
  const lost = proposals.filter(({ id }) => id !== chosenId).map(({ bundle }) => bundle);
  const losers = await tx.release.findMany({ where: { project, environment, state: 'review', bundle: { in: lost } } });
  for (const release of losers) await transition(tx, release, { type: 'close' }, { explanation: because(motion) });
}

async function applyPolicy(tx: Transaction, motion: Motion) {
  const { project, environment: id } = motion;
  const where = { project_id: { project, id } };
  const found = await tx.environment.findUnique({ where });
  if (!found || !motion.policy) return;
  const { change } = motion.policy;
  const before = found.policy;
  const policy = changePolicy(before, change);
  await tx.environment.update({ where, data: { policy } });
  await tx.motion.update({ where: { id: motion.id }, data: { policy: { change, before } } });
  const event = { before: { id, policy: before }, after: { id, policy }, reason: because(motion) };
  await audit(tx, { project }, { action: 'environment.changed', subject: `environment:${id}`, ...event });
}

async function ratify(tx: Transaction, { proposals }: Motion) {
  await tx.release.updateMany({
    where: { id: { in: proposals.map(({ id }) => id) } },
    data: { ratifiedAt: new Date() },
  });
}

/**
 * Undoes it, and every release since that carried its versions on. Withdrawn as well as rolled back, or a later
 * rollback could bring one back.
 */
async function undoEmergency(tx: Transaction, motion: Motion) {
  const { project, environment, proposals } = motion;
  const explanation = because(motion);
  for (const { id, versions = [] } of proposals) {
    const { startedAt } = await findRelease(tx, project, id);
    const carrying = versions.map(({ fingerprint }) => ({ contents: { array_contains: [{ fingerprint }] } }));
    const where = { project, environment, startedAt: { gte: startedAt ?? undefined }, OR: [{ id }, ...carrying] };
    const bundles = (await tx.release.findMany({ where })).map(({ bundle }) => bundle);
    await withdrawVersions(tx, { project }, bundles, explanation);
    for (const release of await tx.release.findMany({ where: { ...where, state: 'live' } })) {
      const canReturn = !release.baselineId || fallbackOf(await readDeployment(tx, release, 'rollback'), release);
      if (canReturn) await transition(tx, release, { type: 'rollback' }, { explanation });
    }
  }
}

/** What a decided motion changes. Its hold on a bundle and its versions needs no writing: the review reads the motion itself. */
export async function enact(tx: Transaction, motion: Motion) {
  const { project, environment, state, kind } = motion;
  if (state === 'passed')
    await { admission: admit, choice: closeLosers, policy: applyPolicy, review: ratify }[kind](tx, motion);
  else if (kind === 'review') await undoEmergency(tx, motion);
  await stopBlockedReleases(tx, { project, environment }, { explanation: because(motion) });
}
