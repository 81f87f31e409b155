import { type Database, Prisma } from '@/lib/adapters/database/client';
import { filtersOf } from './figures';
import { ofPrompts } from './of-prompts';

const MOST_SEARCHED = 50_000;

type Choice = { project: string; environment?: string; prompts?: string[] };

/** The condition for a preview's turns. It reaches back only so far, or a quiet environment's would be sought among all. */
export async function amongLatestTurns(db: Database, { project, environment, prompts }: Choice) {
  const indexed = Prisma.sql`project = ${project} ${filtersOf({ prompt: prompts?.length === 1 ? prompts[0] : undefined })}`;
  const [edge] = await db.$queryRaw<{ startedAt: Date }[]>`
    SELECT "startedAt" FROM "Turn" WHERE ${indexed} ORDER BY "startedAt" DESC OFFSET ${MOST_SEARCHED} LIMIT 1`;
  return Prisma.sql`${indexed} AND "startedAt" >= ${edge?.startedAt ?? new Date(0)} ${filtersOf({ environment })}
    AND ${ofPrompts(prompts)}`;
}
