import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { rulingOn } from '@/lib/domain/committee/ruling';
import { Problem } from '@/lib/domain/problem';
import { hooks } from '@/lib/serving/platform/hooks';
import { settleMotion } from './decide';
import { ballotOf, motionsOn, readCommittee } from './store';

/**
 * Forgets who was named for a seat that they may no longer hold, so that only an admin's choice gives it back. The
 * caller holds the change counter.
 */
async function vacateSeats(tx: Transaction, context: Pick<Context, 'project' | 'actor'>) {
  const { project } = context;
  const named = (await tx.committee.findUnique({ where: { project } }))?.seats ?? {};
  const after = await readCommittee(tx, project);
  if (after.holders.length === Object.keys(named).length) return;
  const seats = Object.fromEntries(after.holders.map(({ seat, id }) => [seat, id]));
  await tx.committee.update({ where: { project }, data: { seats } });
  const before = { seats: named };
  await audit(tx, context, { action: 'committee.changed', subject: `committee:${project}`, before, after });
}

export const committeeHooks = hooks({
  async ruleOnRelease(db, release, live) {
    const { project, bundle, terms } = release;
    const motions = await motionsOn(db, release);
    const { admitted, hold } = rulingOn(release, live, motions);
    const own = motions.filter(({ proposals }) => proposals.some((proposal) => proposal.bundle === bundle));
    const holding = terms ? [] : motions.filter((motion) => motion.id === hold?.motion);
    const seated = !terms && (await readCommittee(db, project)).holders.length > 0;
    return { admitted, hold, seated, motions: [...new Set([...holding, ...own])] };
  },

  releasesInVoteWith: async (db, release) => (await ballotOf(db, release))?.proposals.map(({ id }) => id) ?? [],

  async releasesClosed(tx, releases) {
    for (const release of releases) {
      const motion = await ballotOf(tx, release);
      if (motion) await settleMotion(tx, motion, (await readCommittee(tx, release.project)).holders);
    }
  },

  membersChanged: vacateSeats,

  async removingEnvironment(tx, where) {
    const id = where.environment;
    const motion = await tx.motion.findFirst({ where: { ...where, state: 'open' } });
    if (motion) {
      throw new Problem(409, 'environment_in_use', {
        cause: {
          en: `The committee is voting on the policy of "${id}", in motion ${motion.number}.`,
          zh: `委员会正在第 ${motion.number} 号议案中表决“${id}”的规则。`,
        },
        fix: { en: 'Wait for the outcome, or withdraw that motion.', zh: '请等待表决结果，或先撤回该议案。' },
      });
    }
  },
});
