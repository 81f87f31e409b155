import { type Database, Prisma } from '@/lib/adapters/database/client';
import {
  addTally,
  emptyTally,
  FIGURE_PARTS,
  figuresOf,
  TALLY_SIZE,
  type Tally,
  type TallyPart,
  tallyIndexesOf,
} from '@/lib/domain/metrics/tally';
import { coveringRollups, floorTo, type RollupRange, SPANS } from '@/lib/domain/ratio/rollups';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { MINUTE_MS } from '@/lib/domain/time';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { DIMENSIONS, type Dimension } from '@/lib/serving/recorder/rollups';
import { readOwnSums } from './own-sums';

export type Selection = Partial<Record<Dimension, string>> & { project: string; from: number; to: number };
type Group<By extends Dimension> = Record<By, string> & { start: number; end: number };

/** Sums only these parts, since each number costs the database time on every row. */
function sumsOf(parts: TallyPart[]) {
  const wanted = new Set(parts.flatMap(tallyIndexesOf));
  const sums = Array.from({ length: TALLY_SIZE }, (_, at) => (wanted.has(at) ? `sum(tally[${at + 1}])` : '0'));
  return Prisma.raw(sums.join(', '));
}

/** The own ratios that the selected turns can have. */
export async function definitionsFor(db: Database, { project, prompt }: Pick<Selection, 'project' | 'prompt'>) {
  return (await readDefinitions(db, project)).filter((definition) => !prompt || appliesTo(definition, prompt));
}

/** A condition for each dimension that is chosen, each after an AND. */
export function filtersOf(chosen: Partial<Record<Dimension, string>>) {
  const filters = DIMENSIONS.filter((name) => chosen[name] !== undefined).map(
    (name) => Prisma.sql`AND ${Prisma.raw(name)} = ${chosen[name]}`,
  );
  return Prisma.join([Prisma.empty, ...filters], ' ');
}

/** Bundles that began in the same rollup would otherwise come in any order. */
const LATEST_RELEASE = `(SELECT max(number) FROM "Release" r
  WHERE r.project = "Rollup".project AND r.bundle = "Rollup".bundle AND r."startedAt" IS NOT NULL)`;

const within = ({ minutes, from, to }: RollupRange) =>
  Prisma.sql`(minutes = ${minutes} AND start >= ${new Date(from)} AND start < ${new Date(to)})`;

/**
 * Tallies of the selected turns, grouped, oldest first. With `stepMinutes`, one group for each step that has turns.
 * `start` and `end` bound the rollups that were summed.
 */
export async function readTallies<By extends Dimension = never>(
  db: Database,
  selection: Selection,
  by: readonly By[] = [],
  stepMinutes?: number,
  parts = FIGURE_PARTS,
  own: RatioDefinition[] = [],
): Promise<(Group<By> & { tally: Tally })[]> {
  const spans = SPANS.filter((minutes) => !stepMinutes || stepMinutes % minutes === 0);
  const ownSums = await readOwnSums(db, own);
  const { from, to } = selection;
  const inside = ownSums.edges.filter((edge) => edge > from && edge < to).sort((a, b) => a - b);
  const stretches = [from, ...inside].flatMap((start, at) => coveringRollups(start, inside[at] ?? to, spans));
  if (stretches.length === 0) return [];
  const groups = ['project', ...by, ...(stepMinutes ? [`date_bin('${stepMinutes} minutes', start, 'epoch')`] : [])];

  const summed = (table: string, sums: Prisma.Sql[], rank: string, only = Prisma.empty) => Prisma.sql`
    SELECT ${Prisma.raw(['project', ...by].join(', '))}, min(start) AS start, max(start + minutes * interval '1 minute') AS end,
      to_json(ARRAY[${Prisma.join(sums)}]) AS tally, ${Prisma.raw(`${table === 'OwnRollup'} AS "isOwn", ${rank} AS rank`)}
    FROM ${Prisma.raw(`"${table}"`)} WHERE project = ${selection.project} AND (${Prisma.join(stretches.map(within), ' OR ')})
    ${filtersOf(selection)} ${only} GROUP BY ${Prisma.raw(groups.join(', '))}`;
  const byRelease = !stepMinutes && by.some((dimension) => dimension === 'bundle');
  const tables = [summed('Rollup', [sumsOf(parts), ...ownSums.common], byRelease ? LATEST_RELEASE : '0')];
  if (own.length) tables.push(summed('OwnRollup', ownSums.own, '0', Prisma.sql`AND page = ANY(${ownSums.pages})`));
  // In one statement, so that counts and totals are of the same turns.
  const { text, values } = Prisma.sql`${Prisma.join(tables, ' UNION ALL ')} ORDER BY start, rank`;
  const { rows } = await db.pool.query(text, values);

  const keyOf = (row: (typeof rows)[number]) =>
    JSON.stringify([by.map((name) => row[name]), stepMinutes && floorTo(+row.start, stepMinutes)]);
  const counts = new Map(rows.filter(({ isOwn }) => isOwn).map((row) => [keyOf(row), emptyTally().concat(row.tally)]));
  return rows.flatMap((row) => {
    const { project: _, rank: __, isOwn, start, end, tally, ...group } = row;
    return isOwn ? [] : { ...group, start: +start, end: +end, tally: addTally(tally, counts.get(keyOf(row)) ?? []) };
  });
}

/** The same groups, as figures, with the project's own ratios. */
export async function readFigures<By extends Dimension = never>(
  db: Database,
  selection: Selection,
  by: readonly By[] = [],
  stepMinutes?: number,
) {
  const own = await definitionsFor(db, selection);
  const groups = await readTallies(db, selection, by, stepMinutes, FIGURE_PARTS, own);
  return groups.map(({ tally, ...group }) => ({ ...(group as Group<By>), ...figuresOf(tally, own) }));
}

/** From so many minutes ago until now. */
export function lastMinutes(minutes: number, now = Date.now()) {
  return { from: now - minutes * MINUTE_MS, to: now + 1 };
}

/** The first minute with a selected turn. The longest rollups tell where to look. */
export async function firstTraffic(db: Database, { from, to, ...filters }: Selection) {
  let since = from;
  for (const minutes of [Math.max(...SPANS), 1]) {
    const where = { ...filters, minutes, start: { gte: new Date(floorTo(since, minutes)), lt: new Date(to) } };
    const first = await db.rollup.findFirst({ where, orderBy: { start: 'asc' }, select: { start: true } });
    if (!first) return;
    since = Math.max(since, first.start.getTime());
  }
  return since;
}
