import { z } from 'zod';
import type { Action, ActionAttempt } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, paging } from '@/lib/control/base/paging';
import { alreadyDecided, inboxPage, inboxQuery, originFields, visibleTo } from '@/lib/control/core/inbox/inbox';
import { notFound } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';
import { ActionState, contentOf, NEEDS_A_PERSON } from '@/lib/serving/actions/action';
import type { AttemptState } from '@/lib/serving/actions/decide';

const StepState = z.enum(['pending', 'running', 'done', 'failed', 'unknown']);

const ActionView = z.object({
  ...originFields,
  name: z.string(),
  title: z.string(),
  description: z.string().optional(),
  state: ActionState,
  /** Grows with each try. A decision names it, so that it cannot apply to a later failure. */
  tries: z.int(),
  args: z.record(z.string(), z.unknown()),
  /** What the schema calls each argument. */
  labels: z.record(z.string(), z.string()),
  steps: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      state: StepState,
      tries: z.int(),
      error: z.string().optional(),
      result: z.unknown().optional(),
    }),
  ),
});

const withAttempts = { attempts: { orderBy: { number: 'asc' } } } as const;

function stateOf(last: ActionAttempt | undefined, action: Action): z.infer<typeof StepState> {
  if (!last || last.state === 'cleared') return 'pending';
  if (last.state === 'done') return 'done';
  if (action.state === 'running') return 'running';
  return last.state === 'failed' && action.state !== 'unknown' ? 'failed' : 'unknown';
}

const INTERRUPTED = { en: 'Reins stopped while this step was running.', zh: '执行这一步时 Reins 中断了。' };

function actionView(action: Action & { attempts: ActionAttempt[] }, locale: Locale) {
  const results = new Map(Object.entries(JSON.parse(action.attempts.at(-1)?.snapshot ?? '{}')));
  const steps = action.plan.map(({ name, title = name }, index) => {
    const attempts = action.attempts.filter(({ step }) => step === index);
    const last = attempts.at(-1);
    const state = stateOf(last, action);
    const error = last?.error ? JSON.parse(last.error) : state === 'unknown' ? INTERRUPTED : undefined;
    return { name, title, state, tries: attempts.length, error: error?.[locale], result: results.get(name) };
  });
  return { ...action, ...contentOf(action), tries: action.attempts.length, steps };
}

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
