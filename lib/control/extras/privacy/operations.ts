import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { announceChange } from '@/lib/adapters/database/changes';
import type { Database, Transaction } from '@/lib/adapters/database/client';
import { customerKey } from '@/lib/adapters/database/erasures';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { blankActions } from '@/lib/serving/actions/blank';
import { isCatchingUp } from '@/lib/serving/bundles/replicas';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { eraseRows } from './corpus-rows';
import { type CustomerFilters, customerFilters, DataSubject, spellings } from './customer';
import { exportCustomer } from './export';
import { blankJudgements } from './judgements';

/** Long enough for the other replicas to write the turns that they hold. */
const SETTLE_MS = 600;
/** Longer than a replica takes to report that its spool is empty. */
const MOST_SETTLES = 5;

const Count = z.int();
const Holdings = z.object({
  turns: Count,
  feedback: Count,
  conversations: Count,
  storedReplies: Count,
  heldReplies: Count,
  channelMessages: Count,
  actions: Count,
  sandboxSamples: Count,
  corpusRows: Count,
  testAccounts: Count,
});

async function countHoldings(db: Database, project: string, customer: DataSubject) {
  const { own: where, origins, conversations, byUser, testers } = await customerFilters(db, project, customer);
  return {
    turns: await db.turn.count({ where }),
    feedback: await db.feedback.count({ where }),
    conversations: await db.conversation.count({ where: conversations }),
    storedReplies: await db.storedReply.count({ where: byUser }),
    heldReplies: await db.heldReply.count({ where }),
    channelMessages: await db.channelMessage.count({ where: byUser }),
    actions: await db.action.count({ where }),
    sandboxSamples: await db.sandboxCase.count({ where }),
    corpusRows: await db.rowOrigin.count({ where: origins }),
    testAccounts: await db.release.count({ where: testers }),
  };
}

async function deleteHoldings(tx: Transaction, project: string, customer: DataSubject, filters: CustomerFilters) {
  const { own: where, conversations, byUser, testers } = filters;
  const ids = spellings(customer.user ?? customer.conversation ?? '').in;
  await tx.conversation.deleteMany({ where: conversations });
  // This write locks the rows, so that nobody confirms one between the check and the blanking.
  await tx.action.updateMany({ where, data: { conversationId: null } });
  await blankActions(tx, { ...where, state: { not: 'running' } });
  if (!customer.user) {
    const turns = (await tx.turn.findMany({ where, select: { requestId: true } })).map(({ requestId }) => requestId);
    await tx.$executeRaw`DELETE FROM "StoredReply" WHERE project = ${project} AND "user" IS NULL
      AND substring(body FROM '"requestId":"([^"]+)"') = ANY(${turns}::text[])`;
  }
  await tx.turn.deleteMany({ where });
  await blankJudgements(tx, where);
  await tx.feedback.deleteMany({ where });
  await tx.storedReply.deleteMany({ where: byUser });
  await tx.heldReply.deleteMany({ where });
  if (customer.user) for (const erase of hooksFor('eraseCustomer')) await erase(tx, { project, user: { in: ids } });
  await tx.sandboxCase.deleteMany({ where });
  if (await tx.release.count({ where: testers }))
    await tx.$executeRaw`UPDATE "Release" SET testers = ARRAY(SELECT tester FROM unnest(testers) AS tester WHERE tester <> ALL(${ids}))
      WHERE project = ${project} AND testers && ${ids}::text[]`;
}

/** Replicas then empty their caches, and store nothing of this customer's from before now. */
async function markErased(tx: Transaction, project: string, customer: DataSubject) {
  const [key, at] = [customerKey({ project, ...customer }), new Date()];
  await tx.erasedCustomer.upsert({ where: { key }, create: { key, project, at }, update: { at } });
}

// These are POSTs, so that a customer's id is in no address and so in no proxy's log.
export const findCustomerData = operation({
  name: 'privacy.find',
  summary: 'How much is held about one customer',
  route: 'POST /privacy/find',
  permission: 'privacy:manage',
  input: DataSubject,
  output: Holdings,
  async handler(customer, { db, project, ports }) {
    await ports.recorder.flush?.();
    return countHoldings(db, project, customer);
  },
});

export const exportCustomerData = operation({
  name: 'privacy.export',
  summary: 'Everything that is held about one customer, as JSON',
  route: 'POST /privacy/export',
  permission: 'privacy:manage',
  input: DataSubject,
  output: z.file(),
  async handler(customer, context) {
    const { db, project, ports, offload } = context;
    await ports.recorder.flush?.();
    const after = await countHoldings(db, project, customer);
    const parts = await offload(exportCustomer, { project, customer });
    await db.$transaction((tx) =>
      audit(tx, context, { action: 'privacy.exported', subject: `request:${randomUUID()}`, after }),
    );
    return new File(parts, 'customer-data.json', { type: 'application/json' });
  },
});

const notYet = (code: string, cause: Wording) =>
  new Problem(409, code, { cause, fix: { en: 'Try again in a minute.', zh: '请一分钟后重试。' } });

const ACTION_RUNNING = {
  en: 'An action for this customer is running. Nothing was erased.',
  zh: '该客户有动作正在执行，本次没有删除任何数据。',
};
const RECORDS_ARRIVING = {
  en: "Records from a database outage are still arriving, and may be this customer's. Nothing was erased.",
  zh: '数据库中断期间的记录仍在补写，其中可能有该客户的数据，本次没有删除任何数据。',
};

export const eraseCustomerData = operation({
  name: 'privacy.erase',
  summary: 'Erase one customer from everywhere, for good',
  route: 'POST /privacy/erase',
  permission: 'privacy:manage',
  input: DataSubject,
  output: z.object({
    erased: Holdings,
    stillLive: z
      .array(z.object({ id: z.string(), number: z.int(), prompt: z.string(), environment: z.string() }))
      .describe('Releases that go on without an erased row. Their corpus is withdrawn, so replace them.'),
  }),
  async handler(customer, context) {
    const { db, project, ports } = context;
    const settle = () => Promise.all([ports.recorder.flush?.(), sleep(SETTLE_MS)]);
    for (let settles = 1; ; settles++) {
      await settle();
      if (!(await isCatchingUp(context))) break;
      if (settles === MOST_SETTLES) throw notYet('records_arriving', RECORDS_ARRIVING);
    }
    const filters = await customerFilters(db, project, customer);
    const erased = await countHoldings(db, project, customer);
    await db.$transaction(async (tx) => {
      await deleteHoldings(tx, project, customer, filters);
      if (await tx.action.count({ where: { ...filters.own, state: 'running' } }))
        throw notYet('action_running', ACTION_RUNNING);
      await markErased(tx, project, customer);
      await audit(tx, context, { action: 'privacy.erased', subject: `request:${randomUUID()}`, after: erased });
    });
    await settle();
    const stillLive = await eraseRows(context, await db.rowOrigin.findMany({ where: filters.origins }), settle);
    // Once more, for what was written before every replica had heard of it, and what they have cached since.
    await db.$transaction(async (tx) => {
      await deleteHoldings(tx, project, customer, filters);
      await markErased(tx, project, customer);
      await announceChange(tx);
    });
    return { erased, stillLive };
  },
});
