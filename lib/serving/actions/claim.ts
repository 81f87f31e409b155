import { randomUUID } from 'node:crypto';
import type { Transaction } from '@/lib/adapters/database/client';
import { DAY_MS } from '@/lib/domain/time';
import { hashKey, keyOfAddress } from '@/lib/runtime/actions/keys';
import { checkLimits, rateLimitKey, windowsOf } from '@/lib/runtime/actions/limits';
import type { ActionRequest, Denial } from '@/lib/runtime/ports/actions';
import type { Conversation } from '@/lib/runtime/ports/conversations';
import { appendQuery } from '../conversations/append';
import { storableId } from '../conversations/columns';
import type { Platform } from '../platform/services';
import type { ActionContent, ActionState } from './action';
import { raiseAlert } from './alerts';
import { notifyOfInboxItem } from './notifications';

const DENIALS: Partial<Record<string, Denial>> = {
  waiting: 'already_waiting',
  unknown: 'outcome_unknown',
  failed: 'failed_before',
};

/** How long the same words from nobody in particular are taken for a retry of a turn that got no answer. */
const RETRIED_WITHIN_MS = 10 * 60_000;

/** Held until commit. The embedded database ignores it, but there transactions take turns anyway. */
const lock = (tx: Transaction, key: string) =>
  tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;

/** Marks the conversation as active. Its row's id is never reused, so claims made under it end with it. */
async function touch(tx: Transaction, { address, generation }: Conversation) {
  const [head] = await tx.$queryRaw<{ id: string }[]>`
    INSERT INTO "Conversation" (key, life, project, environment, "user", name, length, "lastAt")
    VALUES (${keyOfAddress(address)}, ${generation}, ${address.project}, ${address.environment}, ${storableId(address.user)}, ${storableId(address.conversation)}, 0, now())
    ON CONFLICT (key, life) DO UPDATE SET "lastAt" = now() RETURNING id::text`;
  return head?.id;
}

const within = (ms: number) => ({ createdAt: { gt: new Date(Date.now() - ms) }, state: { not: 'released' as const } });

function contentFor({ turnContext, action, args }: ActionRequest): ActionContent {
  const fields = Object.entries((action.parameters?.json.properties ?? {}) as Record<string, Record<string, string>>);
  const labels = fields.map(([name, field]) => [name, String(field.title ?? field.label ?? field.description ?? name)]);
  return {
    args,
    question: turnContext.question,
    title: action.title ?? action.name,
    description: action.description,
    labels: Object.fromEntries(labels),
  };
}

type Decision = ({ id: string } | { denied: Denial }) & { total?: number };

async function decide(tx: Transaction, request: ActionRequest): Promise<Decision> {
  const { turnContext, action, once } = request;
  const { project, environment, requestId, conversation, reservation } = turnContext;
  const { name, limits } = action;
  const subject = rateLimitKey(request);

  // Always in this order, so that no two claims deadlock: the conversation, the customer, then the action.
  const scoped = once.conversation ?? conversation;
  const head = scoped && (await touch(tx, scoped));
  if (windowsOf(limits).length) await lock(tx, subject);
  if (limits.total_per_day) await lock(tx, hashKey(project, environment, name));

  // Two strangers may open with the same words, so a mark is never unique, and only a later turn is refused by it.
  const claim = hashKey(project, environment, name, once.values, once.marks ? requestId : once.conversation && head);
  const markKey = (mark: string) => hashKey(project, environment, name, once.values, mark);
  const historyKey = once.marks && markKey(once.marks.now);
  const earlierKeys = once.marks?.earlier.map(markKey);
  const marked = earlierKeys ? [{ historyKey: { in: earlierKeys }, claim: { not: null }, ...within(DAY_MS) }] : [];
  // A retried request may word its arguments differently, and is still the same request.
  // With no key, a mark stands in for one until the turn has been answered.
  const byMark = action.steps.length ? historyKey : undefined;
  const retryKey = reservation ? hashKey(reservation.key, name, turnContext.user) : byMark;
  const recently = within(reservation ? DAY_MS : RETRIED_WITHIN_MS);
  const retried = retryKey ? [{ retryKey, requestId: { not: requestId }, ...recently }] : [];
  const earlier = await tx.action.findFirst({
    where: { OR: [{ claim }, ...marked, ...retried] },
    select: { state: true },
  });
  if (earlier) return { denied: DENIALS[earlier.state] ?? 'already_done' };

  const { denied, total } = await checkLimits(action, {
    ofCustomer: (ms) => tx.action.count({ where: { subject, ...within(ms) } }),
    ofAll: (ms) => tx.action.count({ where: { project, environment, name, ...within(ms) } }),
  });
  if (denied) return { denied, total };

  const id = randomUUID();
  const state: ActionState = action.confirm ? 'waiting' : action.steps.length ? 'running' : 'handed';
  const { count } = await tx.action.createMany({
    skipDuplicates: true,
    data: {
      ...{ id, claim, project, environment, name, requestId, subject, retryKey, historyKey, state },
      prompt: turnContext.prompt,
      bundle: turnContext.bundle,
      user: storableId(turnContext.user),
      conversation: storableId(conversation?.address.conversation),
      conversationId: head && action.steps.length ? BigInt(head) : null,
      plan: request.plan,
      content: JSON.stringify(contentFor(request)),
    },
  });
  if (!count) return { denied: 'already_done' };
  if (conversation) {
    const stored = { address: conversation.address, life: conversation.generation };
    const event = { conversation: stored, kind: 'action', subject: id, body: JSON.stringify({ name }) } as const;
    const { text, values = [] } = appendQuery([{ event }]);
    await tx.$executeRawUnsafe(text, ...values);
  }
  return { id, total: total + 1 };
}

/** The claim is a unique insert, committed before anything runs. So a crash can lose an action, but never repeat one. */
export async function claimAction(platform: Platform, request: ActionRequest): Promise<Decision> {
  const { turnContext, action } = request;
  const { project, environment } = turnContext;
  const decision = await platform.db.$transaction((tx) => decide(tx, request));
  const alert = { project, environment, name: action.name, count: decision.total ?? 0 };
  if ('denied' in decision) {
    if (decision.denied === 'total_limit') await raiseAlert(platform, { ...alert, kind: 'total_limit' });
    return decision;
  }
  if (alert.count >= (action.limits.alert_at ?? Infinity)) await raiseAlert(platform, { ...alert, kind: 'alert_at' });
  if (action.confirm)
    await notifyOfInboxItem(platform, project, 'action.waiting', { id: decision.id, environment, action: action.name });
  return decision;
}
