import { z } from 'zod';
import { type Database, Prisma } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { WORST_RATINGS_UP_TO } from '@/lib/domain/ratio/feedback';
import { clusterTopics } from '@/lib/domain/ratio/topics/cluster';
import { task } from '@/lib/serving/platform/background';
import { beforeCursor, cursorOf, TimeCursor } from './cursor';
import { filtersOf, type Selection } from './figures';
import { readSelection, SelectionInput } from './selection';

const MOST_CLUSTERED = 500;
const SHOWN_IN_TOPIC = 20;
const PREVIEW_CHARACTERS = 300;

const Rated = z.object({
  requestId: z.string(),
  startedAt: Moment,
  prompt: z.string(),
  rating: z.int().nullable(),
  comment: z.string().nullable(),
  question: z.string(),
});
type Rated = z.input<typeof Rated>;

/** The latest word on one field of feedback, for the turn that the outer query calls `turn`. */
export const latestFeedback = (field: string, turn: string) =>
  Prisma.raw(`(SELECT ${field} FROM "Feedback" WHERE "requestId" = ${turn}."requestId" AND ${field} IS NOT NULL
    ORDER BY id DESC LIMIT 1)`);

/** Turns with feedback that meets the condition, newest first, each with its latest rating and comment. */
function readRated(db: Database, selection: Selection, condition: Prisma.Sql, limit: number) {
  const { project, from, to, prompt, environment } = selection;
  // OFFSET 0 keeps each a look-up by key, where the planner might otherwise read every turn.
  return db.$queryRaw<Rated[]>`
    SELECT f."requestId", f."startedAt", f.prompt, t.question, ${latestFeedback('rating', 'f')} AS rating,
      left(${latestFeedback('comment', 'f')}, ${PREVIEW_CHARACTERS}::int) AS comment
    FROM (
      SELECT DISTINCT ON ("startedAt", "requestId") "startedAt", "requestId", prompt FROM "Feedback" f
      WHERE project = ${project} AND "startedAt" >= ${new Date(from)} AND "startedAt" < ${new Date(to)}
        ${filtersOf({ prompt, environment })} AND ${condition}
      ORDER BY "startedAt" DESC, "requestId" DESC
    ) f, LATERAL (
      SELECT left(question, ${PREVIEW_CHARACTERS}::int) AS question FROM "Turn"
      WHERE "requestId" = f."requestId" AND "startedAt" = f."startedAt" ${filtersOf(selection)} OFFSET 0
    ) t
    ORDER BY f."startedAt" DESC, f."requestId" DESC LIMIT ${limit}`;
}

export const listFeedback = operation({
  name: 'feedback.list',
  summary: 'Turns that have a rating or a comment, newest first',
  route: 'GET /feedback',
  permission: 'conversation:read',
  input: SelectionInput.extend({ ...paging, cursor: TimeCursor }),
  output: listOf(Rated),
  async handler({ limit, cursor, ...input }, context) {
    const condition = Prisma.sql`(rating IS NOT NULL OR comment <> '') AND ${beforeCursor(cursor)}`;
    const found = await readRated(context.db, await readSelection(context, input), condition, limit + 1);
    return pageOf(found, limit, cursorOf);
  },
});

export const clusterFeedback = task({ name: 'feedback.cluster', run: clusterTopics });

export const listTopics = operation({
  name: 'feedback.topics',
  summary: `The latest ${MOST_CLUSTERED} bad ratings, in named topics`,
  route: 'GET /feedback/topics',
  permission: 'conversation:read',
  input: SelectionInput,
  output: listOf(z.object({ name: z.string(), count: z.int(), turns: z.array(Rated).describe('The latest of them') })),
  async handler(input, context) {
    const everBad = Prisma.sql`rating <= ${WORST_RATINGS_UP_TO}`;
    const rated = await readRated(context.db, await readSelection(context, input), everBad, MOST_CLUSTERED);
    const bad = rated.filter(({ rating }) => rating && rating <= WORST_RATINGS_UP_TO);
    // Most who rate badly write nothing. What they asked is then the best clue.
    const texts = bad.map(({ comment, question }) => comment?.trim() || question);
    const topics = bad.length ? await context.offload(clusterFeedback, texts) : [];
    const items = topics.map(({ name, members }) => ({
      name: name[context.locale],
      count: members.length,
      turns: members.slice(0, SHOWN_IN_TOPIC).flatMap((at) => bad[at] ?? []),
    }));
    return { items, next: null };
  },
});
