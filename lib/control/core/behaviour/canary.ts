import { Prisma } from '@/lib/adapters/database/client';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { findReachable } from '@/lib/control/core/releases/store';
import { may } from '@/lib/domain/access/permissions';
import { requireState } from '@/lib/domain/release/machine';
import { task } from '@/lib/serving/platform/background';
import { compareOnce } from './cache';
import { drawTurns, stampOfTurns } from './sample';
import { BehaviourChanges } from './schema';
import { compareTurns, latestBundle, readReplies } from './turns';
import { viewComparison } from './view';

/** Only turns whose arm was drawn name the canary, so test accounts and nameless callers are in neither arm. */
const turnsOf = (id: string) => Prisma.sql`canary = ${id}`;

type Canary = { id: string; project: string; bundle: string; mayQuoteTurns: boolean };

export const compareCanaryReplies = task({
  name: 'behaviour.canary',
  async run({ id, bundle, ...setting }: Canary, db) {
    const [onLive = [], onCanary = []] = await drawTurns(db, { indexed: turnsOf(id) }, [
      ({ arm }) => arm === 'live',
      ({ arm }) => arm === 'canary',
    ]);
    const [live, candidate] = [await readReplies(db, onLive), await readReplies(db, onCanary)];
    return compareTurns(
      db,
      { live, candidate },
      { ...setting, bundles: { live: latestBundle(live), candidate: bundle } },
    );
  },
});

export const getCanaryChanges = operation({
  name: 'behaviour.canary',
  summary: "How the real replies of a canary's two arms differ. It only informs. Phrases need conversation:read.",
  route: 'GET /releases/{id}/canary/behaviour-changes',
  permission: 'project:read',
  input: ById,
  output: BehaviourChanges,
  async handler({ id }, context) {
    const { db, project, actor, ports } = context;
    const release = await findReachable(context, id);
    if (!release.shares.length) requireState(release, 'canary');
    await ports.recorder.flush?.();
    const canary = { id, project, bundle: release.bundle, mayQuoteTurns: may(actor, 'conversation:read') };
    const key = [canary, await stampOfTurns(db, project, turnsOf(id))];
    return viewComparison(context, release.prompt, await compareOnce(context, compareCanaryReplies, canary, key));
  },
});
