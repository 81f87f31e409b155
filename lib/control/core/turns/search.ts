import { type Database, Prisma } from '@/lib/adapters/database/client';
import { pageOf } from '@/lib/control/base/paging';
import { beforeCursor, cursorOf } from '../ratios/cursor';
import { filtersOf, type Selection } from '../ratios/figures';

const FIRST_SLICE = 1000;
const LARGEST_SLICE = 16_000;
const PATIENCE_MS = 1500;

type Search = {
  selection: Selection;
  columns: Prisma.Sql;
  /** Conditions that an index answers, and those for which each turn must be read. */
  indexed: Prisma.Sql[];
  unindexed: Prisma.Sql[];
  limit: number;
  cursor?: string;
};
type Place = { startedAt: Date; requestId: string };

/**
 * Reads back in slices, so that a search for something rare never holds the database for long. When patience runs
 * out, the page is short and its cursor says where to go on.
 */
export async function searchTurns<Found extends Place>(db: Database, search: Search) {
  const { selection, columns, indexed, unindexed, limit } = search;
  const { project, prompt, from, to } = selection;
  const deadline = Date.now() + PATIENCE_MS;
  const found: Found[] = [];
  let { cursor } = search;

  for (let slice = FIRST_SLICE; ; slice = Math.min(LARGEST_SLICE, 4 * slice)) {
    const ahead = Prisma.sql`project = ${project} AND "startedAt" >= ${new Date(from)} AND "startedAt" < ${new Date(to)}
      AND ${Prisma.join([beforeCursor(cursor), ...indexed], ' AND ')}`;
    const [edge] = await db.$queryRaw<Pick<Place, 'startedAt'>[]>`
      SELECT "startedAt" FROM "Turn" WHERE ${ahead} ${filtersOf({ prompt })} ORDER BY "startedAt" DESC OFFSET ${slice} LIMIT 1`;
    const inSlice = Prisma.sql`"startedAt" >= ${edge?.startedAt ?? new Date(from)}`;
    found.push(
      ...(await db.$queryRaw<Found[]>`
        SELECT ${columns} FROM "Turn" WHERE ${Prisma.join([ahead, inSlice, ...unindexed], ' AND ')} ${filtersOf(selection)}
        ORDER BY "startedAt" DESC, "requestId" DESC LIMIT ${limit + 1 - found.length}`),
    );
    if (!edge || found.length > limit) return pageOf(found, limit, cursorOf);
    cursor = cursorOf({ startedAt: edge.startedAt, requestId: '' });
    if (Date.now() > deadline) return { items: found, next: cursor };
  }
}
