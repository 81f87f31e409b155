import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Actor } from '@/lib/domain/access/permissions';
import { type ReleaseCommand, type ReleaseStatus, type Transition, transitionsOf } from '@/lib/domain/release/machine';
import type { Terms } from '@/lib/domain/release/terms';
import type { Wording } from '@/lib/domain/wording';
import { blocksOn } from '@/lib/serving/releases/blocks';
import { auditRelease, deploymentOf } from './store';

export type TransitionCause = {
  /** Absent when Reins acts by itself. */
  actor?: Actor;
  reason?: string;
  /** Why Reins acted, with its numbers. */
  explanation?: Wording;
  terms?: Terms;
};

/** The releases that a command can move: what serves now, and for a rollback what served before. */
export async function readDeployment(tx: Transaction, release: Release, type: ReleaseCommand['type']) {
  const goesBack = type === 'rollback' && release.state === 'live';
  const rows = await tx.release.findMany({
    where: {
      ...deploymentOf(release),
      OR: [{ id: release.id }, { state: { in: goesBack ? ['live', 'canary', 'superseded'] : ['live', 'canary'] } }],
    },
  });
  const blocks = await blocksOn(tx, rows);
  return rows.map((row) => ({ ...row, blocked: blocks.has(row.id) }));
}

function columnsOf({ event, before, after }: Transition, release: Release, terms: Terms | undefined, now: Date) {
  const { state, percent, paused, baselineId } = after;
  const answersAlert = event === 'rolled_back' && before.state === 'live' && release.verdict?.do === 'alarm';
  return {
    state,
    percent,
    paused,
    baselineId,
    // A restored release was watched when it first went live.
    nextLookAt: state === 'canary' || (state === 'live' && baselineId && event !== 'restored') ? now : null,
    // A replaced release keeps its verdict, and so does one that its alert ended. Any other no longer fits.
    ...(event !== 'superseded' && !answersAlert && { verdict: Prisma.DbNull }),
    ...(event === 'resumed' && release.verdict?.do === 'hold' && { mismatchAccepted: true }),
    endedAt: state === 'live' || state === 'canary' ? null : now,
    ...(event === 'started' && { startedAt: now, terms }),
    ...(state === 'live' && event !== 'restored' && { liveAt: now }),
    ...(state === 'canary' && percent !== before.percent && { shares: [...release.shares, { at: +now, percent }] }),
  };
}

const audited = ({ state, percent, paused }: ReleaseStatus) => ({ state, percent, paused });

/** Applies a command, each move with its audit event. The caller holds the environment's lock. */
export async function transition(tx: Transaction, release: Release, command: ReleaseCommand, cause: TransitionCause) {
  const releases = await readDeployment(tx, release, command.type);
  const stage = releases.find(({ id }) => id === release.id) as ReleaseStatus;
  const { actor, explanation, terms, reason = explanation?.en } = cause;
  const now = new Date();
  for (const move of transitionsOf(releases, stage, command)) {
    const { id, number } = move.after;
    const { bundle, ...moved } = await tx.release.update({ where: { id }, data: columnsOf(move, release, terms, now) });
    if (move.before.state === 'canary' && move.after.state !== 'canary')
      await tx.canaryUnit.deleteMany({ where: { releaseId: id } });
    const own = id === release.id;
    const why = own ? { explanation, ...terms } : { because: release.number };
    await auditRelease(tx, moved, {
      actor,
      at: now,
      action: `release.${move.event}`,
      before: audited(move.before),
      after: {
        ...audited(move.after),
        environment: release.environment,
        prompt: release.prompt,
        number,
        bundle,
        ...why,
      },
      reason: own ? reason : undefined,
    });
  }
}
