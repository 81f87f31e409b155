import type { Context } from '@/lib/control/base/operation';
import { filtersOf } from '../ratios/figures';

/** An app that sends one header for ever makes a trace without end. */
const MOST_COUNTED = 1000;

type Turn = { release: string; traceId: string | null };

/** Looks up, for some turns at once, each one's release number and how many turns its trace has. */
export async function readRelated({ db, project, actor }: Context, turns: Turn[]) {
  const distinct = (field: keyof Turn) => [...new Set(turns.flatMap((turn) => turn[field] || []))];
  const [releases, traces] = await Promise.all([
    db.release.findMany({ where: { project, id: { in: distinct('release') } }, select: { id: true, number: true } }),
    db.$queryRaw<{ id: string; turns: number }[]>`
      SELECT id, (SELECT count(*)::int FROM (
        SELECT FROM "Turn" WHERE "traceId" = id AND project = ${project} ${filtersOf({ environment: actor.key?.environment })}
        LIMIT ${MOST_COUNTED}) AS counted) AS turns
      FROM unnest(${distinct('traceId')}::text[]) AS id`,
  ]);
  const numbers = new Map(releases.map(({ id, number }) => [id, number]));
  const sizes = new Map(traces.map(({ id, turns }) => [id, turns]));
  return ({ release, traceId }: Turn) => ({
    releaseNumber: numbers.get(release) ?? null,
    turnsInTrace: sizes.get(traceId ?? '') ?? 1,
  });
}
