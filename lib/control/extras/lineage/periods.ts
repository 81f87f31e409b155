import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Prisma, Release } from '@/lib/adapters/database/generated/client';
import { Moment } from '@/lib/control/base/paging';
import { Arm } from '@/lib/domain/bundle/bundle';
import { periodsOf, type ReleaseTransition } from '@/lib/domain/lineage/periods';

export const PeriodView = z.object({
  release: z.string(),
  number: z.int(),
  prompt: z.string(),
  environment: z.string(),
  bundle: z.string(),
  arm: Arm,
  percent: z.number(),
  from: Moment,
  to: Moment.nullable(),
});

/** When these releases served, from the audit log: a release's own row forgets it once a rollback brings it back. */
export async function readPeriods(db: Transaction, project: string, where: Prisma.ReleaseWhereInput) {
  const rows = await db.release.findMany({ where: { ...where, project, startedAt: { not: null } } });
  const releases = new Map(rows.map((row) => [row.id, row]));
  const steps = await db.$queryRaw<ReleaseTransition[]>`
    SELECT id AS release, at, after ->> 'state' AS state, (after ->> 'percent')::float8 AS percent
    FROM unnest(${[...releases.keys()]}::text[]) id JOIN "AuditEvent" ON project = ${project} AND subject = 'release:' || id
    WHERE after ->> 'state' IS NOT NULL ORDER BY sequence`;
  return periodsOf(steps).map((period) => {
    const { number, prompt, environment, bundle, contents } = releases.get(period.release) as Release;
    return { ...period, number, prompt, environment, bundle, contents };
  });
}
