import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { latestSignals, Signals } from '@/lib/domain/ratio/feedback';
import { countSignals } from '@/lib/domain/ratio/tally';
import type { Services } from '../services';
import { storable } from './batch';
import { countLate } from './rollups';

/** The turn may still be in another replica's queue. */
const WAITS_MS = [0, 300, 700];

const Id = z.string().min(1).max(256).transform(storable).optional();

export const Feedback = Signals.extend({
  requestId: Id,
  conversation: Id,
  user: Id,
  comment: z.string().max(10_000).transform(storable).nullish(),
}).refine(
  ({ requestId, conversation }) => requestId || conversation,
  worded({ en: 'Name a requestId or a conversation.', zh: '请提供 requestId 或 conversation。' }),
);
type Feedback = z.infer<typeof Feedback>;
type Scope = { project: string; environment: string };

/** The turn named, or a conversation's latest. */
async function turnOf(
  { db, ports }: Services,
  { project, environment }: Scope,
  { requestId, conversation, user }: Feedback,
) {
  const where = { project, environment, ...(requestId ? { requestId } : { conversation, user }) };
  for (const wait of WAITS_MS) {
    await sleep(wait);
    await ports.recorder.flush?.();
    const turns = await db.turn.findMany({
      where,
      orderBy: { startedAt: 'desc' },
      take: 20,
      omit: { trace: true, question: true, reply: true },
    });
    if (new Set(turns.map((turn) => turn.user)).size > 1) {
      throw new Problem(400, 'ambiguous_conversation', {
        cause: {
          en: `Several users have a conversation "${conversation}".`,
          zh: `多位用户都有会话“${conversation}”。`,
        },
        fix: { en: 'Add "user", or name the requestId.', zh: '请加上 "user"，或改用 requestId。' },
      });
    }
    if (turns[0]) return turns[0];
  }
  throw requestId
    ? notFound({ en: 'turn', zh: '对话轮次' }, requestId)
    : notFound({ en: 'conversation', zh: '会话' }, conversation ?? '');
}

/** However late it comes, feedback counts in the minute of its turn, and replaces what was said before. */
export async function recordFeedback(services: Services, scope: Scope, feedback: Feedback) {
  const turn = await turnOf(services, scope, feedback);
  const { requestId, startedAt, project, environment, prompt, canary, user, conversation } = turn;
  await services.db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT FROM "Turn" WHERE "requestId" = ${requestId} AND "startedAt" = ${startedAt} FOR UPDATE`;
    const earlier = await tx.feedback.findMany({ where: { requestId }, orderBy: { id: 'asc' } });
    await tx.feedback.create({
      data: { ...feedback, requestId, startedAt, project, environment, prompt, canary, user, conversation },
    });

    await countLate(tx, [turn], (tally) => {
      countSignals(tally, latestSignals(earlier), -1);
      countSignals(tally, latestSignals([...earlier, feedback]), 1);
    });
  });
  return { requestId };
}
