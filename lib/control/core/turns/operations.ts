import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, paging } from '@/lib/control/base/paging';
import { TimeCursor } from '@/lib/control/core/ratios/cursor';
import { Minutes, readSelection, SelectionInput } from '@/lib/control/core/ratios/selection';
import { latestFeedback } from '@/lib/control/core/ratios/topics';
import { Arm } from '@/lib/domain/bundle/bundle';
import type { Trace } from '@/lib/domain/conversation/turn';
import { notFound } from '@/lib/domain/problem';
import { FeedbackKind, WORST_RATINGS_UP_TO } from '@/lib/domain/ratio/feedback';
import { Ratio, RatioName } from '@/lib/domain/ratio/ratio';
import type { Grade } from '@/lib/domain/sandbox/grade';
import { Flag } from '@/lib/domain/scalars';
import { Symptom } from '@/lib/domain/triage/evidence';
import { searchTurns } from './search';

const PREVIEW_CHARACTERS = 300;

const TurnSummary = z.object({
  requestId: z.string(),
  startedAt: Moment,
  environment: z.string(),
  prompt: z.string(),
  bundle: z.string(),
  release: z.string(),
  arm: Arm,
  user: z.string().nullable(),
  conversation: z.string().nullable(),
  channel: z.string(),
  model: z.string(),
  latencyMs: z.number(),
  error: z.string().nullable(),
  measures: z.partialRecord(RatioName, Ratio),
  question: z.string(),
  reply: z.string(),
});
type TurnSummary = z.input<typeof TurnSummary>;

const SUMMARY_COLUMNS = Prisma.raw(
  Object.keys(TurnSummary.shape)
    .map((name) =>
      name === 'question' || name === 'reply' ? `left(${name}, ${PREVIEW_CHARACTERS}) AS ${name}` : `"${name}"`,
    )
    .join(', '),
);

const Length = z.coerce.number<number>().int().min(0).max(1e9).optional();

function countsTowards(symptom: Symptom) {
  if (symptom === 'drift') return Prisma.sql`drift IS NOT NULL`;
  if (symptom === 'quality') return Prisma.sql`grade <> 'null'`;
  if (symptom === 'unsupported') return Prisma.sql`starts_with(grade, '{"unsupported":true')`;
  return Prisma.sql`(measures -> ${symptom}::text ->> 'countBeforeGuards')::float8 > 0`;
}

const latest = (field: string) => latestFeedback(field, '"Turn"');
const HAS_FEEDBACK: Record<FeedbackKind, Prisma.Sql> = {
  bad: Prisma.sql`${latest('rating')} <= ${WORST_RATINGS_UP_TO}`,
  rated: Prisma.sql`${latest('rating')} IS NOT NULL`,
  incomplete: Prisma.sql`NOT ${latest('completed')}`,
  escalated: latest('escalated'),
};

export const listTurns = operation({
  name: 'turns.list',
  summary: 'Search turns, newest first',
  route: 'GET /turns',
  permission: 'conversation:read',
  input: SelectionInput.extend({
    ...paging,
    cursor: TimeCursor,
    minutes: Minutes.optional().describe('By default a day, or for a user or a conversation all that is kept'),
    requestId: z.string().optional().describe('Found whatever the period'),
    user: z.string().optional(),
    conversation: z.string().optional(),
    text: z.string().max(200).optional().describe('Part of the question or the reply'),
    guard: z.string().optional().describe('A guard that changed or refused something'),
    ratio: Symptom.optional().describe('What the turn counted towards, before guards'),
    feedback: FeedbackKind.optional().describe('By the latest word on it'),
    retried: Flag.optional().describe('Whether a model call was tried again'),
    slowerThan: Length.describe('The fewest milliseconds to the whole reply'),
    shortest: Length.describe('The fewest characters in the question'),
    longest: Length,
  }),
  output: listOf(TurnSummary),
  async handler({ limit, cursor, requestId, user, conversation, ...rest }, context) {
    const { text, guard, ratio, feedback, retried, slowerThan, shortest, longest, ...input } = rest;
    const given = (conditions: unknown[]) => conditions.filter(Boolean) as Prisma.Sql[];
    const isTimeless = requestId || ((user || conversation) && !input.minutes && !input.from);
    const period = { minutes: input.minutes ?? 1440, ...(isTimeless && { from: 0 }) };
    return searchTurns<TurnSummary>(context.db, {
      selection: await readSelection(context, { ...input, ...period }),
      columns: SUMMARY_COLUMNS,
      indexed: given([
        requestId && Prisma.sql`"requestId" = ${requestId}`,
        user && Prisma.sql`"user" = ${user}`,
        conversation && Prisma.sql`conversation = ${conversation}`,
      ]),
      unindexed: given([
        text && Prisma.sql`strpos(lower(question || ' ' || reply), lower(${text})) > 0`,
        guard && Prisma.sql`strpos(guards, ${` ${guard} `}) > 0`,
        ratio && countsTowards(ratio),
        feedback && HAS_FEEDBACK[feedback],
        retried !== undefined && Prisma.sql`(strpos(trace, '"retry":true') > 0) = ${retried}`,
        slowerThan && Prisma.sql`"latencyMs" >= ${slowerThan}`,
        shortest && Prisma.sql`length(question) >= ${shortest}`,
        longest !== undefined && Prisma.sql`length(question) <= ${longest}`,
      ]),
      limit,
      cursor,
    });
  },
});

const FeedbackView = z.object({
  at: Moment,
  rating: z.int().nullable(),
  comment: z.string().nullable(),
  completed: z.boolean().nullable(),
  escalated: z.boolean().nullable(),
  clicked: z.boolean().nullable(),
});

/** A turn that the caller may see, with its trace. */
export async function findTurn(context: Context, requestId: string) {
  const { db, project, ports } = context;
  await ports.recorder.flush?.();
  const turn = await db.turn.findFirst({ where: { project, requestId } });
  if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
  await requireEnvironment(context, turn.environment);
  return { ...turn, trace: JSON.parse(turn.trace) as Trace };
}

export const getTurn = operation({
  name: 'turns.get',
  summary: 'The full trace of one turn',
  route: 'GET /turns/{requestId}',
  permission: 'conversation:read',
  input: z.object({ requestId: z.string() }),
  output: TurnSummary.extend({
    scenario: z.string(),
    firstTokenMs: z.number().nullable(),
    inputTokens: z.int().nullable(),
    outputTokens: z.int().nullable(),
    cost: z.number().nullable(),
    trace: z
      .custom<Trace>()
      .describe("The messages sent with their origins, the rows retrieved, each guard's verdict and each try"),
    drift: z.number().nullable(),
    grade: z
      .object({ unsupported: z.boolean(), quality: z.number(), reason: z.string() })
      .nullable()
      .describe("A model judge's opinion, if the turn was sampled"),
    feedback: z.array(FeedbackView),
  }),
  async handler({ requestId }, context) {
    const turn = await findTurn(context, requestId);
    const feedback = await context.db.feedback.findMany({ where: { requestId }, orderBy: { id: 'asc' } });
    return { ...turn, arm: turn.arm as Arm, grade: JSON.parse(turn.grade ?? 'null') as Grade | null, feedback };
  },
});
