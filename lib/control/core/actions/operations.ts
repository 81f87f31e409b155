import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, paging } from '@/lib/control/base/paging';
import { alreadyDecided, inboxPage, inboxQuery, visibleTo } from '@/lib/control/core/inbox/inbox';
import { notFound } from '@/lib/domain/problem';
import { ActionState, NEEDS_A_PERSON } from '@/lib/serving/actions/action';
import type { AttemptState } from '@/lib/serving/actions/decide';
import { ActionView, actionView, withAttempts } from './view';

async function findAction(context: Context, id: string) {
  const action = await context.db.action.findFirst({ where: { id, ...visibleTo(context) }, include: withAttempts });
  if (!action) throw notFound({ en: 'action', zh: '动作' }, id);
  return action;
}

export const listActions = operation({
  name: 'actions.list',
  summary: 'Actions that passed their gates, each with its steps',
  route: 'GET /actions',
  permission: 'conversation:read',
  input: z.object({
    ...paging,
    waiting: z.stringbool().optional().describe('Only those that need a person, oldest first'),
    state: ActionState.optional(),
    name: z.string().optional(),
    user: z.string().optional(),
    conversation: z.string().optional(),
  }),
  output: listOf(ActionView),
  async handler({ limit, cursor, waiting, ...filter }, context) {
    const found = await context.db.action.findMany({
      where: { ...visibleTo(context), ...filter, AND: waiting ? { state: { in: NEEDS_A_PERSON } } : undefined },
      include: withAttempts,
      ...inboxQuery(waiting, limit, cursor),
    });
    const views = found.map((action) => actionView(action, context.locale));
    return inboxPage(views, limit);
  },
});

export const getAction = operation({
  name: 'actions.get',
  summary: 'An action with its steps',
  route: 'GET /actions/{id}',
  permission: 'conversation:read',
  input: z.object({ id: z.string() }),
  output: ActionView,
  handler: async ({ id }, context) => actionView(await findAction(context, id), context.locale),
});

const Decision = z.enum(['confirm', 'reject', 'happened', 'retry', 'dismiss']);
const STUCK: ActionState[] = ['failed', 'unknown'];

/** `logs` is the person's word on the step at which the run stopped. */
const DECISIONS: Record<
  z.infer<typeof Decision>,
  { from: ActionState[]; to: ActionState; logs?: AttemptState; event: string }
> = {
  confirm: { from: ['waiting'], to: 'running', event: 'confirmed' },
  reject: { from: ['waiting'], to: 'rejected', event: 'rejected' },
  happened: { from: STUCK, to: 'running', logs: 'done', event: 'marked_done' },
  retry: { from: STUCK, to: 'running', logs: 'cleared', event: 'retried' },
  dismiss: { from: STUCK, to: 'dismissed', event: 'dismissed' },
};

export const decideAction = operation({
  name: 'actions.decide',
  summary: 'Confirm or reject an action, or say how one that failed or has an unknown outcome goes on',
  route: 'POST /actions/{id}/decision',
  permission: 'action:confirm',
  input: z.object({
    id: z.string(),
    decision: Decision,
    tries: z.int().optional().describe('As last seen. If it has been tried since, the answer is 409.'),
  }),
  output: ActionView,
  async handler({ id, decision, tries }, context) {
    const { from, to, logs, event } = DECISIONS[decision];
    await findAction(context, id);
    await context.db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT 1 FROM "Action" WHERE id = ${id} FOR UPDATE`;
      const { attempts, ...action } = await tx.action.findUniqueOrThrow({ where: { id }, include: withAttempts });
      if (!from.includes(action.state) || (tries ?? attempts.length) !== attempts.length) throw alreadyDecided(action);
      const last = attempts.at(-1);
      if (logs && last) {
        const { step, snapshot } = last;
        await tx.actionAttempt.create({ data: { actionId: id, number: attempts.length, step, snapshot, state: logs } });
      }
      // Only if nothing at all can have happened may the customer ask for it again.
      const frees = to !== 'running' && attempts.every(({ state }) => state === 'failed' || state === 'cleared');
      await tx.action.update({
        where: { id },
        data: { state: to, decidedBy: context.actor.name, ...(frees && { claim: null }) },
      });
      const [before, after] = [{ state: action.state }, { name: action.name, state: to }];
      await audit(tx, context, { action: `action.${event}`, subject: `action:${id}`, before, after });
    });
    if (to === 'running') await context.ports.actions.run(id);
    return actionView(await findAction(context, id), context.locale);
  },
});
