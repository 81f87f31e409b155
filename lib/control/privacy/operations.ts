import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { audit } from '../audit/audit';
import { blankMessages } from '../channels/privacy';
import { operation } from '../operation';
import { isCatchingUp } from '../serving/replicas';
import { blankActions } from './actions';
import { eraseRows } from './corpus-rows';
import { Customer, rowsOf } from './customer';
import { exportCustomer } from './export';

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

async function countHoldings(db: Database, project: string, customer: Customer) {
  const { own: where, conversations, storedReplies, channelMessages, testers } = rowsOf(project, customer);
  return {
    turns: await db.turn.count({ where }),
    feedback: await db.feedback.count({ where }),
    conversations: await db.conversation.count({ where: conversations }),
    storedReplies: await db.storedReply.count({ where: storedReplies }),
    heldReplies: await db.heldReply.count({ where }),
    channelMessages: await db.channelMessage.count({ where: channelMessages }),
    actions: await db.action.count({ where }),
    sandboxSamples: await db.sandboxCase.count({ where }),
    corpusRows: await db.rowOrigin.count({ where }),
    testAccounts: await db.release.count({ where: testers }),
  };
}

// These are POSTs, so that a customer's id is in no address and so in no proxy's log.
export const findCustomerData = operation({
  name: 'privacy.find',
  summary: 'How much is held about one customer',
  route: 'POST /privacy/find',
  permission: 'privacy:manage',
  input: Customer,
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
  input: Customer,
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

const stillRunning = () =>
  new Problem(409, 'action_running', {
    cause: {
      en: 'An action for this customer is running. Nothing was erased.',
      zh: '该客户有动作正在执行，本次没有删除任何数据。',
    },
    fix: { en: 'Try again in a minute.', zh: '请一分钟后重试。' },
  });

const stillArriving = () =>
  new Problem(409, 'records_arriving', {
    cause: {
      en: "Records from a database outage are still arriving, and may be this customer's. Nothing was erased.",
      zh: '数据库中断期间的记录仍在补写，其中可能有该客户的数据，本次没有删除任何数据。',
    },
    fix: { en: 'Try again in a minute.', zh: '请一分钟后重试。' },
  });

export const eraseCustomerData = operation({
  name: 'privacy.erase',
  summary: 'Erase one customer from everywhere, for good',
  route: 'POST /privacy/erase',
  permission: 'privacy:manage',
  input: Customer,
  output: z.object({
    erased: Holdings,
    stillLive: z
      .array(z.object({ id: z.string(), number: z.int(), prompt: z.string(), environment: z.string() }))
      .describe('Releases that may hold an erased row in memory until they are replaced'),
  }),
  async handler(customer, context) {
    const { db, project, ports } = context;
    const { own: where, conversations, storedReplies, channelMessages, testers } = rowsOf(project, customer);
    for (let settles = 1; ; settles++) {
      await Promise.all([ports.recorder.flush?.(), sleep(SETTLE_MS)]);
      if (!(await isCatchingUp(context))) break;
      if (settles === MOST_SETTLES) throw stillArriving();
    }
    const erased = await countHoldings(db, project, customer);
    await db.$transaction(async (tx) => {
      await tx.conversation.deleteMany({ where: conversations });
      // This write locks the rows, so that nobody confirms one between the check and the blanking.
      await tx.action.updateMany({ where, data: { conversationId: null } });
      if (await tx.action.count({ where: { ...where, state: 'running' } })) throw stillRunning();
      await blankActions(tx, where);
      await tx.turn.deleteMany({ where });
      await tx.feedback.deleteMany({ where });
      await tx.storedReply.deleteMany({ where: storedReplies });
      await tx.heldReply.deleteMany({ where });
      await blankMessages(tx, channelMessages);
      await tx.sandboxCase.deleteMany({ where });
      if (await tx.release.count({ where: testers }))
        await tx.$executeRaw`UPDATE "Release" SET testers = array_remove(testers, ${customer.user})
          WHERE project = ${project} AND ${customer.user} = ANY(testers)`;
      await audit(tx, context, { action: 'privacy.erased', subject: `request:${randomUUID()}`, after: erased });
    });
    return { erased, stillLive: await eraseRows(context, await db.rowOrigin.findMany({ where })) };
  },
});
