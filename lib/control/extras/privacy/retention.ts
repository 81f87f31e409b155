import { z } from 'zod';
import type { Database, Transaction } from '@/lib/adapters/database/client';
import { daysAgo, deleteBefore, EXPIRY_BATCH } from '@/lib/adapters/database/expiry';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { worded } from '@/lib/domain/parse';
import { SPANS } from '@/lib/domain/ratio/rollups';
import { HOUR_MS } from '@/lib/domain/time';
import { NEEDS_A_PERSON } from '@/lib/serving/actions/action';
import { blankActions } from '@/lib/serving/actions/blank';
import { job, routine } from '@/lib/serving/platform/background';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { expireJudgements } from './judgements';

const DEFAULTS = { textDays: 30, figureDays: 400 };
const NOTIFICATION_DAYS = 30;
const CONVERSATIONS_AT_ONCE = 100;

const Days = z.int().min(1).max(3650);
const Retention = z.object({
  textDays: Days.describe("How long customers' words are kept"),
  figureDays: Days.describe('How long the figures behind the charts are kept'),
});

const retentionOf = async (db: Transaction, project: string) =>
  Retention.parse((await db.retention.findUnique({ where: { project } })) ?? DEFAULTS);

async function dropTurnsBefore(db: Database, before: Date) {
  const { rows } = await db.pool.query(
    `SELECT relname AS name FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = '"Turn"'::regclass`,
  );
  for (const { name } of rows) {
    if (!/^Turn_[\d-]{10}$/.test(name) || new Date(name.slice(5)) >= before) continue;
    // Waiting long for the lock would hold up every query behind it. The next run tries again.
    await db.pool.query(`DO $$ BEGIN SET LOCAL lock_timeout = '2s'; DROP TABLE IF EXISTS "${name}";
      EXCEPTION WHEN lock_not_available THEN NULL; END $$`);
  }
}

// The first event stays, emptied, because it tells when the conversation began. A summary is built on the one before
// it, so it holds something of every earlier turn, and goes too. The next turns make a new one from what is left.
const EXPIRE_OLD_TURNS = `
  WITH due AS (
    SELECT id FROM "Conversation" head WHERE project = $1 AND (length > 1 OR "lastAt" < $2) AND (
      SELECT at FROM "ConversationEvent" WHERE "conversationId" = head.id AND kind <> 'expired' ORDER BY position LIMIT 1
    ) < $2 LIMIT ${CONVERSATIONS_AT_ONCE} FOR NO KEY UPDATE SKIP LOCKED
  ), emptied AS (
    UPDATE "ConversationEvent" SET kind = 'expired', subject = '', body = '[]',
      "responseId" = NULL, "previousId" = NULL, output = NULL, response = NULL
    FROM due WHERE "conversationId" = due.id AND position = 1
  ), deleted AS (
    DELETE FROM "ConversationEvent" USING due WHERE "conversationId" = due.id AND position > 1 AND at < $2
  )
  UPDATE "Conversation" head SET summary = NULL, "summaryThrough" = 0 FROM due WHERE head.id = due.id`;

/** A conversation that never goes idle never ends, so its old turns go one by one. */
async function expireOldTurns(db: Database, project: string, before: Date) {
  while ((await db.pool.query(EXPIRE_OLD_TURNS, [project, before])).rowCount);
}

async function expire(db: Database) {
  const projects = [];
  for (const { id } of await db.project.findMany()) projects.push({ id, ...(await retentionOf(db, id)) });
  // All projects share a day's table, so it goes when the last of them is done with it.
  await dropTurnsBefore(db, daysAgo(Math.max(1, ...projects.map(({ textDays }) => textDays))));
  for (const { id: project, textDays, figureDays } of projects) {
    const [text, figures] = [daysAgo(textDays), daysAgo(figureDays)];
    const ofItsDefinitions = 'number = ANY(ARRAY(SELECT number FROM "RatioDefinition" WHERE project = $1))';
    const ended = `"lastAt" < now() - interval '1 hour' * (SELECT max("idleHours") FROM "Environment" WHERE project = $1)`;
    await deleteBefore(db, project, 'Turn', 'startedAt', text);
    await deleteBefore(db, project, 'Feedback', 'startedAt', text);
    await deleteBefore(db, project, 'LateMeasure', 'startedAt', text, ofItsDefinitions);
    await expireJudgements(db, project, text, figures);
    await deleteBefore(db, project, 'Conversation', 'lastAt', text, ended);
    await expireOldTurns(db, project, text);
    await deleteBefore(db, project, 'HeldReply', 'createdAt', text, `state <> 'waiting'`);
    await deleteBefore(db, project, 'SandboxCase', 'saidAt', text);
    for (const expireText of hooksFor('expireText')) await expireText(db, project, textDays);
    const settled = { project, createdAt: { lt: text }, state: { notIn: ['running' as const, ...NEEDS_A_PERSON] } };
    while (await db.$transaction((tx) => blankActions(tx, settled, EXPIRY_BATCH)));
    for (const table of ['Rollup', 'OwnRollup'])
      await deleteBefore(db, project, table, 'start', figures, `minutes IN (${SPANS})`);
    await deleteBefore(db, project, 'ErasedCustomer', 'at', figures);
    await deleteBefore(db, project, 'Alert', 'recoveredAt', figures);
    await deleteBefore(db, project, 'Notice', 'createdAt', daysAgo(NOTIFICATION_DAYS));
  }
}

export const expireHourly = routine({ name: 'privacy.expire', everyMs: HOUR_MS, run: ({ db }) => expire(db) });
export const expireNow = job<null>({
  name: 'privacy.expire-now',
  timeoutSeconds: 3600,
  run: (_, { db }) => expire(db),
});

export const getRetention = operation({
  name: 'privacy.retention',
  summary: 'How long text and figures are kept',
  route: 'GET /privacy',
  permission: 'project:read',
  input: z.object({}),
  output: Retention,
  handler: (_, { db, project }) => retentionOf(db, project),
});

export const setRetention = operation({
  name: 'privacy.retain',
  summary: 'Change how long text and figures are kept. What is older is deleted at once.',
  route: 'PUT /privacy',
  permission: 'privacy:manage',
  input: Retention.extend({ base: BaseState }).refine(
    ({ textDays, figureDays }) => textDays <= figureDays,
    worded({ en: 'Keep the figures at least as long as the text.', zh: '统计数据的保留时间不能短于对话内容。' }),
  ),
  output: Retention,
  async handler({ base, ...after }, context) {
    const { db, project } = context;
    await db.$transaction(async (tx) => {
      await lockSettings(tx, project);
      const before = await retentionOf(tx, project);
      refuseStale(base, before);
      await tx.retention.upsert({ where: { project }, create: { project, ...after }, update: after });
      await audit(tx, context, { action: 'privacy.retention_changed', subject: `project:${project}`, before, after });
    });
    await context.enqueue(expireNow, null);
    return after;
  },
});
