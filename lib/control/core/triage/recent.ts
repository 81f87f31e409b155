import type { Database } from '@/lib/adapters/database/client';
import type { Selection } from '@/lib/control/core/ratios/figures';
import type { Trace } from '@/lib/domain/conversation/turn';
import type { Count } from '@/lib/domain/triage/evidence';

const LATEST_TURNS = 500;
const TRACES_READ = 20;
/** How long replicas may take to follow a release. */
export const HANDOVER_MS = 2000;

/** A customer who hangs up says nothing about the bundle. */
export const hasFailed = ({ error }: { error: string | null }) => Boolean(error) && error !== 'client_closed';

const countEach = (names: string[]): Count[] =>
  [...new Set(names)]
    .map((name) => ({ name, count: names.filter((other) => other === name).length }))
    .sort((a, b) => b.count - a.count);

/** What rollups do not hold, from the latest turns alone. */
export async function readRecent(db: Database, { from, to, ...filters }: Selection, bundle: string) {
  const turns = await db.turn.findMany({
    where: { ...filters, startedAt: { gte: new Date(from), lt: new Date(to) } },
    select: { requestId: true, startedAt: true, release: true, bundle: true, guards: true, error: true, model: true },
    orderBy: { startedAt: 'desc' },
    take: LATEST_TURNS,
  });
  const releases = await db.release.findMany({
    where: { id: { in: [...new Set(turns.map(({ release }) => release))] } },
    select: { id: true, endedAt: true },
  });
  const endedAt = new Map(releases.map(({ id, endedAt }) => [id, endedAt?.getTime()]));
  const own = turns.filter((turn) => turn.bundle === bundle);
  const failed = own.filter(hasFailed);
  const refused = own.filter(({ guards }) => guards.includes(' actions ')).slice(0, TRACES_READ);
  const traces = refused.length
    ? await db.turn.findMany({
        where: { OR: refused.map(({ requestId, startedAt }) => ({ requestId, startedAt })) },
        select: { trace: true },
      })
    : [];
  const refusals = traces
    .flatMap(({ trace }) => (JSON.parse(trace) as Trace).verdicts)
    .flatMap(({ guard, outcome, reason }) => (guard === 'actions' && outcome === 'refuse' && reason) || []);

  return {
    staleTurns: turns.filter(
      ({ release, startedAt }) => startedAt.getTime() > (endedAt.get(release) ?? Infinity) + HANDOVER_MS,
    ).length,
    failingSince: failed.at(-1)?.startedAt,
    models: [...new Set(own.flatMap(({ model }) => model || []))],
    recent: {
      turns: own.length,
      contextCut: own.filter(({ guards }) => / (budget|context) /.test(guards)).length,
      errors: countEach(failed.flatMap(({ error }) => error ?? [])),
      refusals: countEach(refusals),
    },
  };
}
