import { Prisma } from '@/lib/adapters/database/client';
import type { Context } from '@/lib/control/base/operation';
import { findRatio } from '@/lib/control/core/ratios/known';
import { keyOfNumber, type Measures, type Ratio } from '@/lib/domain/ratio/ratio';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { readDefinitions } from '@/lib/serving/ratios/definitions';

const SAMPLED = new Map([
  ['drift', Prisma.sql`drift IS NOT NULL`],
  ['quality', Prisma.sql`grade <> 'null'`],
  ['unsupported', Prisma.sql`starts_with(grade, '{"unsupported":true')`],
]);

/** The condition for the turns behind a figure. Behind a score are all that were scored. */
export async function countsTowards({ db, project }: Context, id: string) {
  const sampled = SAMPLED.get(id);
  if (sampled) return sampled;
  const { key, kind } = findRatio(ratiosOf(await readDefinitions(db, project)), id, [...SAMPLED.keys()]);
  if (kind === 'builtIn') return Prisma.sql`(measures -> ${key}::text ->> 'countBeforeGuards')::float8 > 0`;
  return Prisma.sql`(strpos(measures::text, ${`"${key}"`}) > 0 OR (
    SELECT ${kind === 'score'} OR count > 0 OR "countBeforeGuards" > 0 FROM "LateMeasure" AS late
    WHERE late."requestId" = "Turn"."requestId" AND number = ${Number(key.slice(1))}))`;
}

type Measured = { requestId: string; measures: Measures };

/** Gives each of some turns its measures by the ratios' ids, with those that became known later. */
export async function readMeasures({ db, project }: Context, turns: Measured[]) {
  const definitions = await readDefinitions(db, project);
  const where = { requestId: { in: turns.map(({ requestId }) => requestId) } };
  const rows = definitions.length ? await db.lateMeasure.findMany({ where }) : [];
  const late = new Map<string, Ratio>(rows.map((row) => [row.requestId + keyOfNumber(row.number), row]));
  const ratios = ratiosOf(definitions);
  return ({ requestId, measures }: Measured): Record<string, Ratio> =>
    Object.fromEntries(
      ratios.flatMap(({ id, key, kind }) => {
        const ratio = measures[key] ?? late.get(requestId + key);
        if (!ratio) return [];
        // An event is stored without a total, since the rollups count every turn already.
        return [[id, kind === 'event' ? { ...ratio, total: 1 } : ratio]];
      }),
    );
}
