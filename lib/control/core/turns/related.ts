import type { Context } from '@/lib/control/base/operation';
import type { Measures } from '@/lib/domain/ratio/ratio';
import { filtersOf } from '../ratios/figures';
import { readMeasures } from './counted';

/** An app that sends one header for ever makes a trace without end. */
const MOST_COUNTED = 1000;

type Turn = { requestId: string; release: string; traceId: string | null; measures: Measures };

/** Looks up, for some turns at once, each one's measures, its release number and how many turns its trace has. */
export async function readRelated(context: Context, turns: Turn[]) {
  const { db, project, actor } = context;
  const distinct = (field: 'release' | 'traceId') => [...new Set(turns.flatMap((turn) => turn[field] || []))];
  const [measuresOf, releases, traces] = await Promise.all([
    readMeasures(context, turns),
    db.release.findMany({ where: { project, id: { in: distinct('release') } }, select: { id: true, number: true } }),
    db.$queryRaw<{ id: string; turns: number }[]>`
      SELECT id, (SELECT count(*)::int FROM (
        SELECT FROM "Turn" WHERE "traceId" = id AND project = ${project} ${filtersOf({ environment: actor.key?.environment })}
        LIMIT ${MOST_COUNTED}) AS counted) AS turns
      FROM unnest(${distinct('traceId')}::text[]) AS id`,
  ]);
  const numbers = new Map(releases.map(({ id, number }) => [id, number]));
  const sizes = new Map(traces.map(({ id, turns }) => [id, turns]));
  return (turn: Turn) => ({
    measures: measuresOf(turn),
    releaseNumber: numbers.get(turn.release) ?? null,
    turnsInTrace: sizes.get(turn.traceId ?? '') ?? 1,
  });
}
