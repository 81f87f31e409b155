import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import { Arm } from '@/lib/domain/bundle/bundle';
import type { Trace } from '@/lib/domain/conversation/turn';
import { notFound } from '@/lib/domain/problem';
import { Ratio, RatioName } from '@/lib/domain/ratio/ratio';
import { requireEnvironment } from '../access/authorize';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';
import { DIMENSIONS } from '../ratios/rollups';
import { SelectionInput, select } from '../ratios/selection';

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

export const listTurns = operation({
  name: 'turns.list',
  summary: 'Search turns, newest first',
  route: 'GET /turns',
  permission: 'conversation:read',
  input: SelectionInput.extend({
    ...paging,
    cursor: z
      .string()
      .regex(/^\d{1,14} /)
      .optional(),
    requestId: z.string().optional(),
    user: z.string().optional(),
    conversation: z.string().optional(),
    text: z.string().max(200).optional().describe('Part of the question or the reply'),
    guard: z.string().optional().describe('A guard that changed or refused something'),
    ratio: RatioName.optional().describe('A ratio that the turn counted towards, before guards'),
  }),
  output: listOf(TurnSummary),
  async handler({ limit, cursor, requestId, user, conversation, text, guard, ratio, ...input }, context) {
    const selection = await select(context, input);
    const [beforeTime, beforeId] = cursor?.split(' ') ?? [];
    const before = new Date(Number(beforeTime));
    const conditions = [
      Prisma.sql`project = ${context.project} AND "startedAt" >= ${new Date(selection.from)} AND "startedAt" < ${new Date(selection.to)}`,
      ...DIMENSIONS.map((name) => selection[name] && Prisma.sql`${Prisma.raw(name)} = ${selection[name]}`),
      requestId && Prisma.sql`"requestId" = ${requestId}`,
      user && Prisma.sql`"user" = ${user}`,
      conversation && Prisma.sql`conversation = ${conversation}`,
      text && Prisma.sql`strpos(lower(question || ' ' || reply), lower(${text})) > 0`,
      guard && Prisma.sql`strpos(guards, ${` ${guard} `}) > 0`,
      ratio && Prisma.sql`(measures -> ${ratio}::text ->> 'countBeforeGuards')::float8 > 0`,
      cursor && Prisma.sql`"startedAt" <= ${before} AND ("startedAt" < ${before} OR "requestId" < ${beforeId})`,
    ];
    const found = await context.db.$queryRaw<TurnSummary[]>`
      SELECT ${SUMMARY_COLUMNS} FROM "Turn" WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')}
      ORDER BY "startedAt" DESC, "requestId" DESC LIMIT ${limit + 1}`;
    return pageOf(found, limit, (last) => `${last.startedAt.getTime()} ${last.requestId}`);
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
    feedback: z.array(FeedbackView),
  }),
  async handler({ requestId }, context) {
    const { db, project, ports } = context;
    await ports.recorder.flush?.();
    const turn = await db.turn.findFirst({ where: { project, requestId } });
    if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
    await requireEnvironment(context, turn.environment);
    const feedback = await db.feedback.findMany({ where: { requestId }, orderBy: { id: 'asc' } });
    return {
      ...turn,
      arm: turn.arm as Arm,
      measures: turn.measures as TurnSummary['measures'],
      trace: JSON.parse(turn.trace),
      feedback,
    };
  },
});
