import { type Database, Prisma } from '@/lib/adapters/database/client';
import { cover, MINUTE_MS, SPANS, type Stretch } from '@/lib/domain/ratio/spans';
import { type Figures, figuresOf, TALLY_SIZE } from '@/lib/domain/ratio/tally';
import { DIMENSIONS, type Dimension } from './rollups';

export type Selection = Partial<Record<Dimension, string>> & { project: string; from: number; to: number };
type Group<By extends Dimension> = Record<By, string> & Figures & { start: number; end: number };

const SUMS = Prisma.raw(
  `ARRAY[${Array.from({ length: TALLY_SIZE }, (_, at) => `coalesce(sum(tally[${at + 1}]), 0)`).join(', ')}]`,
);

const within = ({ minutes, from, to }: Stretch) =>
  Prisma.sql`(minutes = ${minutes} AND start >= ${new Date(from)} AND start < ${new Date(to)})`;

/**
 * Figures for the selected turns, grouped, oldest first. With `stepMinutes`, one group for each step that has turns.
 * `start` and `end` bound the rollups that were summed.
 */
export async function readFigures<By extends Dimension = never>(
  db: Database,
  selection: Selection,
  by: readonly By[] = [],
  stepMinutes?: number,
): Promise<Group<By>[]> {
  const spans = SPANS.filter((minutes) => !stepMinutes || stepMinutes % minutes === 0);
  const stretches = cover(selection.from, selection.to, spans);
  if (stretches.length === 0) return [];
  const filters = DIMENSIONS.filter((name) => selection[name] !== undefined).map(
    (name) => Prisma.sql`AND ${Prisma.raw(name)} = ${selection[name]}`,
  );
  const groups = ['project', ...by, ...(stepMinutes ? [`date_bin('${stepMinutes} minutes', start, 'epoch')`] : [])];

  const { text, values } = Prisma.sql`
    SELECT ${Prisma.raw(['project', ...by].join(', '))}, min(start) AS start, max(start + minutes * interval '1 minute') AS end, to_json(${SUMS}) AS tally
    FROM "Rollup" WHERE project = ${selection.project} AND (${Prisma.join(stretches.map(within), ' OR ')})
    ${Prisma.join([Prisma.empty, ...filters], ' ')}
    GROUP BY ${Prisma.raw(groups.join(', '))} ORDER BY min(start)`;
  const { rows } = await db.pool.query(text, values);
  return rows.map(({ project: _, tally, start, end, ...group }) => ({
    ...group,
    start: start.getTime(),
    end: end.getTime(),
    ...figuresOf(tally),
  }));
}

/** From so many minutes ago until now. */
export function lastMinutes(minutes: number, now = Date.now()) {
  return { from: now - minutes * MINUTE_MS, to: now + 1 };
}

/** The first minute with a selected turn, looking from `since`. */
export async function firstTraffic(db: Database, { from: _, to: __, ...filters }: Selection, since: number) {
  const where = { ...filters, minutes: 1, start: { gte: new Date(since) } };
  return (await db.rollup.findFirst({ where, orderBy: { start: 'asc' }, select: { start: true } }))?.start.getTime();
}
