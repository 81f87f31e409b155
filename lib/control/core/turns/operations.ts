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
import { worded } from '@/lib/domain/parse';
import { notFound } from '@/lib/domain/problem';
import { FeedbackKind, WORST_RATINGS_UP_TO } from '@/lib/domain/ratio/feedback';
import { type Measures, Ratio } from '@/lib/domain/ratio/ratio';
import type { Grade } from '@/lib/domain/sandbox/grade';
import { Flag } from '@/lib/domain/scalars';
import { countsTowards } from './counted';
import { readRelated } from './related';
import { searchTurns } from './search';

const PREVIEW_CHARACTERS = 300;

const StoredSummary = z.object({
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
  cost: z.number().nullable(),
  traceId: z.string().nullable().describe('From its traceparent header, or else from its tool loop'),
  tools: z.array(z.string()).nullable().describe('The names of the tools that it called'),
  error: z.string().nullable(),
  measures: z.record(z.string(), Ratio).describe('By ratio. Of your own rules and events, only those that it met.'),
  question: z.string(),
  reply: z.string(),
});
type StoredSummary = z.input<typeof StoredSummary> & { startedAt: Date; measures: Measures };

const TurnSummary = StoredSummary.extend({
  releaseNumber: z.int().nullable().describe('None for a turn that was passed through'),
  turnsInTrace: z.int().describe('This one included. Counted up to 1,000.'),
});

const TraceId = z
  .string()
  .refine(
    (id) => /^[\da-f]{32}$/i.test(id),
    worded({ en: 'must be 32 hexadecimal digits', zh: '须为 32 位十六进制数字' }),
  );

const SUMMARY_COLUMNS = Prisma.raw(
  Object.keys(StoredSummary.shape)
    .map((name) =>
      name === 'question' || name === 'reply' ? `left(${name}, ${PREVIEW_CHARACTERS}) AS ${name}` : `"${name}"`,
    )
    .join(', '),
);

const Length = z.coerce.number<number>().int().min(0).max(1e9).optional();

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
    trace: TraceId.optional().describe('The turns of one trace, whatever the period'),
    user: z.string().optional(),
    conversation: z.string().optional(),
    key: z.string().optional().describe('The id of the key that called'),
    provider: z.string().optional().describe('Only turns that were passed through to this provider'),
    text: z.string().max(200).optional().describe('Part of the question or the reply'),
    guard: z.string().optional().describe('A guard that changed or refused something'),
    ratio: z
      .string()
      .optional()
      .describe('The id of a ratio that it counted towards, or drift, unsupported or quality'),
    feedback: FeedbackKind.optional().describe('By the latest word on it'),
    retried: Flag.optional().describe('Whether a model call was tried again'),
    slowerThan: Length.describe('The fewest milliseconds to the whole reply'),
    shortest: Length.describe('The fewest characters in the question'),
    longest: Length,
  }),
  output: listOf(TurnSummary),
  async handler({ limit, cursor, requestId, trace, user, conversation, ...rest }, context) {
    const { key, provider, text, guard, ratio, feedback, retried, slowerThan, shortest, longest, ...input } = rest;
    const given = (conditions: unknown[]) => conditions.filter(Boolean) as Prisma.Sql[];
    const isTimeless = requestId || trace || ((user || conversation) && !input.minutes && !input.from);
    const period = { minutes: input.minutes ?? 1440, ...(isTimeless && { from: 0 }) };
    const page = await searchTurns<StoredSummary>(context.db, {
      selection: await readSelection(context, { ...input, ...period }),
      columns: SUMMARY_COLUMNS,
      indexed: given([
        requestId && Prisma.sql`"requestId" = ${requestId}`,
        trace && Prisma.sql`"traceId" = ${trace.toLowerCase()}`,
        user && Prisma.sql`"user" = ${user}`,
        conversation && Prisma.sql`conversation = ${conversation}`,
      ]),
      unindexed: given([
        key && Prisma.sql`key = ${key}`,
        provider && Prisma.sql`bundle = '' AND starts_with(model, ${`${provider}/`})`,
        text && Prisma.sql`strpos(lower(question || ' ' || reply), lower(${text})) > 0`,
        guard && Prisma.sql`strpos(guards, ${` ${guard} `}) > 0`,
        ratio && (await countsTowards(context, ratio)),
        feedback && HAS_FEEDBACK[feedback],
        retried !== undefined && Prisma.sql`(strpos(trace, '"retry":true') > 0) = ${retried}`,
        slowerThan && Prisma.sql`"latencyMs" >= ${slowerThan}`,
        shortest && Prisma.sql`length(question) >= ${shortest}`,
        longest !== undefined && Prisma.sql`length(question) <= ${longest}`,
      ]),
      limit,
      cursor,
    });
    const related = await readRelated(context, page.items);
    return { ...page, items: page.items.map((turn) => ({ ...turn, ...related(turn) })) };
  },
});

const FeedbackView = z.object({
  at: Moment,
  rating: z.int().nullable(),
  comment: z.string().nullable(),
  completed: z.boolean().nullable(),
  escalated: z.boolean().nullable(),
  clicked: z.boolean().nullable(),
  events: z.record(z.string(), z.boolean()).nullable(),
  scores: z.record(z.string(), z.number()).nullable(),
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
    const grade = JSON.parse(turn.grade ?? 'null') as Grade | null;
    const related = await readRelated(context, [turn]);
    return { ...turn, ...related(turn), arm: turn.arm as Arm, tools: turn.tools as string[] | null, grade, feedback };
  },
});
