import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { readErased } from '@/lib/adapters/database/erasures';
import { databaseUnavailable } from '@/lib/adapters/database/link';
import { newReceipt, type Receipt, writeOnce } from '@/lib/adapters/database/receipts';
import type { SpoolQueue } from '@/lib/adapters/outage/spool-queue';
import { countSignals } from '@/lib/domain/metrics/tally';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { latestSignals, NamedSignals, Signals } from '@/lib/domain/ratio/feedback';
import type { Services } from '../platform/services';
import { HOLD_CLOCK, readMeasuredDefinitions } from '../ratios/definitions';
import { storable } from './batch';
import { replaceLateMeasures } from './late-measures';
import { reportedMeasures } from './reported-measures';
import { addToRollups, RollupAdditions } from './rollups';

/** The turn may still be in another replica's queue. */
const WAITS_MS = [0, 300, 700];

/** How long feedback from an outage waits for its turn, which may be in the spool of a replica that is not back. */
const LONGEST_WAIT_MS = 3_600_000;

const Id = z.string().min(1).max(256).transform(storable).optional();

export const FeedbackInput = Signals.extend({
  ...NamedSignals.shape,
  requestId: Id,
  conversation: Id,
  user: Id,
  comment: z.string().max(10_000).transform(storable).nullish(),
}).refine(
  ({ requestId, conversation }) => requestId || conversation,
  worded({ en: 'Name a requestId or a conversation.', zh: '请提供 requestId 或 conversation。' }),
);
type FeedbackInput = z.infer<typeof FeedbackInput>;
type Scope = { project: string; environment: string };

/** `waitsUntil` is set once delivery has looked for its turn in vain. */
type Submission = { receipt: Receipt; scope: Scope; feedback: FeedbackInput; at: number; waitsUntil?: number };

/** The turn named, or a conversation's latest when the feedback was given. */
async function findTurn({ db }: Services, { scope, feedback }: Submission, before?: Date) {
  const { requestId, conversation, user } = feedback;
  const turns = await db.turn.findMany({
    where: { ...scope, ...(requestId ? { requestId } : { conversation, user, startedAt: { lte: before } }) },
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
  return turns[0];
}
type Found = NonNullable<Awaited<ReturnType<typeof findTurn>>>;

/** However late it comes, feedback counts in the minute of its turn, and replaces what was said before. */
function store({ db }: Services, submission: Submission, turn: Found) {
  const { feedback } = submission;
  const { requestId, startedAt, project, environment, prompt, canary, user, conversation } = turn;
  return writeOnce(db, [submission], async (tx) => {
    const [clock] = await tx.$queryRawUnsafe<{ number: number }[]>(HOLD_CLOCK);
    const definitions = clock?.number ? await readMeasuredDefinitions(tx, project) : [];
    await tx.$executeRaw`SELECT FROM "Turn" WHERE "requestId" = ${requestId} AND "startedAt" = ${startedAt} FOR UPDATE`;
    const earlier = await tx.feedback.findMany({ where: { requestId }, orderBy: { id: 'asc' } });
    const at = new Date(submission.at);
    const stored = await tx.feedback.create({
      data: { ...feedback, at, requestId, startedAt, project, environment, prompt, canary, user, conversation },
    });

    const additions = new RollupAdditions();
    const tally = additions.tallyFor(turn, +startedAt);
    countSignals(tally, latestSignals(earlier), -1);
    countSignals(tally, latestSignals([...earlier, feedback]), 1);
    await replaceLateMeasures(tx, additions, reportedMeasures(definitions, turn, [stored]));
    await addToRollups(tx, additions);
  });
}

async function storeNow(services: Services, submission: Submission) {
  for (const wait of WAITS_MS) {
    await sleep(wait);
    await services.ports.recorder.flush?.();
    const turn = await findTurn(services, submission);
    if (!turn) continue;
    await store(services, submission, turn);
    return { requestId: turn.requestId };
  }
  const { requestId, conversation = '' } = submission.feedback;
  throw requestId
    ? notFound({ en: 'turn', zh: '对话轮次' }, requestId)
    : notFound({ en: 'conversation', zh: '会话' }, conversation);
}

async function deliver(services: Services, waiting: Submission[]) {
  await services.spool.after('batches', 'turns');
  const erased = await readErased(services.db, Math.min(...waiting.map(({ at }) => at)));
  for (const submission of waiting) {
    if (erased.covers({ ...submission.scope, ...submission.feedback }, submission.at)) continue;
    const turn = await findTurn(services, submission, new Date(submission.at)).catch((error) => {
      if (!(error instanceof Problem)) throw error;
    });
    const { waitsUntil = Date.now() + LONGEST_WAIT_MS } = submission;
    // Without a turn that names its customer, the comment may be an erased one's.
    const mayBeErased = submission.at <= erased.latest && !turn?.user && !turn?.conversation;
    const kept = mayBeErased ? { ...submission, feedback: { ...submission.feedback, comment: undefined } } : submission;
    if (turn) await store(services, kept, turn);
    else if (Date.now() < waitsUntil) void spooledFeedback(services).add({ ...kept, waitsUntil });
    else services.log.warn('Feedback from an outage was dropped, because it names no one turn');
  }
  await spooledFeedback(services).written();
}

/** Feedback that waits for the database. */
export const spooledFeedback = (services: Services): SpoolQueue<Submission> =>
  services.spool.queue<Submission>({
    name: 'feedback',
    flush: true,
    mayWaitLong: true,
    deliver: (waiting) => deliver(services, waiting),
  });

/** Without the database it is `queued`, and its turn is looked for later. */
export async function recordFeedback(services: Services, { project, environment }: Scope, feedback: FeedbackInput) {
  const submission = { receipt: newReceipt(), scope: { project, environment }, feedback, at: Date.now() };
  async function queue() {
    if (!(await spooledFeedback(services).add(submission))) throw databaseUnavailable();
    return { requestId: feedback.requestId, queued: true };
  }
  return services.link.degraded ? queue() : services.link.withFallback(() => storeNow(services, submission), queue);
}
