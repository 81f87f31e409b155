import { z } from 'zod';
import type { HeldReply } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, paging } from '@/lib/control/base/paging';
import { notFound, Problem } from '@/lib/domain/problem';
import { heldContentOf, ReplyState } from '@/lib/serving/actions/held-replies';
import { hooksFor } from '@/lib/serving/platform/hooks';
import type { Services } from '@/lib/serving/platform/services';
import { callWebhook, subscribersOf } from '@/lib/serving/webhooks/call';
import { alreadyDecided, inboxPage, inboxQuery, originFields, REPLY_WAITS, visibleTo } from './inbox';

const ReplyView = z.object({
  ...originFields,
  state: ReplyState,
  reply: z.string(),
  reason: z.string(),
  unreached: z.array(z.string()).describe('The webhooks that lack a reply which another has accepted'),
});
function view(heldReply: HeldReply, { locale }: Context) {
  const content = heldContentOf(heldReply);
  return { ...heldReply, ...content, reason: content.why[locale], state: ReplyState.parse(heldReply.state) };
}

export const listHeldReplies = operation({
  name: 'inbox.replies',
  summary: 'Replies that were kept from the customer for a person to review',
  route: 'GET /inbox/replies',
  permission: 'conversation:read',
  input: z.object({
    ...paging,
    waiting: z.stringbool().optional().describe('Only those that need a person, oldest first'),
  }),
  output: listOf(ReplyView.extend({ viaChannel: z.boolean().describe('Reins itself sends it, to WeChat') })).extend({
    deliverable: z.boolean().describe('Whether a webhook takes approved replies'),
  }),
  async handler({ limit, cursor, waiting }, context) {
    const where = { ...visibleTo(context), ...(waiting && REPLY_WAITS) };
    const found = await context.db.heldReply.findMany({ where, ...inboxQuery(waiting, limit, cursor) });
    const deliverable = (await subscribersOf(context, context.project, 'replies')).length > 0;
    const owners = await Promise.all(hooksFor('ownsHeldReplies').map((read) => read(context.db, context.project)));
    const views = found.map((heldReply) => ({
      ...view(heldReply, context),
      viaChannel: owners.some((owns) => owns(heldReply)),
    }));
    return { ...inboxPage(views, limit), deliverable };
  },
});

const TRY_AGAIN = {
  failed: { en: 'The reply is still in the inbox. Try again later.', zh: '这条回复仍在收件箱中，请稍后重试。' },
  unknown: {
    en: 'The reply is still in the inbox, but may have reached the customer. Check before you change or discard it.',
    zh: '这条回复仍在收件箱中，但可能已经发到客户那里。修改或弃用之前请先核实。',
  },
};

/**
 * Offers a reply to each webhook that does not have it yet, and gives those that still lack it. It throws if none took
 * it. The event's id is the reply's, so a receiver whose answer was lost can drop the second try.
 */
async function deliverReply(services: Services, heldReply: HeldReply, reply: string): Promise<string[]> {
  const isFirst = heldReply.state === 'waiting';
  if (isFirst) for (const send of hooksFor('sendHeldReply')) if (await send(services, heldReply, reply)) return [];
  const { id, project, environment, prompt, requestId, user, conversation } = heldReply;
  const data = { id, reply, project, environment, prompt, requestId, user, conversation };
  const webhooks = (await subscribersOf(services, project, 'replies'))
    .map((webhook) => webhook.id)
    .filter((webhook) => isFirst || heldReply.unreached.includes(webhook));
  const tries = webhooks.map(async (webhook) => {
    const delivery = await callWebhook(services, project, webhook, { id, type: 'reply.approved', data });
    return delivery.state === 'done' ? [] : { webhook, ...delivery };
  });
  const failures = (await Promise.all(tries)).flat();
  const worst = failures.find(({ state }) => state === 'unknown') ?? failures[0];
  if (worst && failures.length === webhooks.length)
    throw new Problem(502, 'webhook_failed', { cause: worst.error, fix: TRY_AGAIN[isFirst ? worst.state : 'failed'] });
  return failures.map(({ webhook }) => webhook);
}

/** The reply is delivered under a lease, since a webhook is never called in a transaction. */
const TAKE = `UPDATE "HeldReply" SET "leaseUntil" = now() + interval '1 minute',
    "decidedBy" = CASE state WHEN 'waiting' THEN $2 ELSE "decidedBy" END
  WHERE id = $1 AND project = $3 AND (state = 'waiting' OR cardinality(unreached) > 0)
    AND ("leaseUntil" IS NULL OR "leaseUntil" < now())`;

export const decideHeldReply = operation({
  name: 'inbox.review',
  summary: 'Send a held reply, edited or not, or discard it. With no webhook for replies, the person has sent it.',
  route: 'POST /inbox/replies/{id}/decision',
  permission: 'action:confirm',
  input: z.object({
    id: z.string(),
    decision: z.enum(['send', 'discard']),
    reply: z.string().trim().min(1).max(100_000).optional(),
  }),
  output: ReplyView,
  async handler({ id, decision, reply: edited }, context) {
    const { db, actor, ports } = context;
    const { rowCount } = await db.pool.query(TAKE, [id, actor.name, context.project]);
    const heldReply = await db.heldReply.findFirst({ where: { id, project: context.project } });
    if (!heldReply) throw notFound({ en: 'held reply', zh: '待审回复' }, id);
    if (!rowCount) throw alreadyDecided(heldReply);
    const content = heldContentOf(heldReply);
    // What one webhook has accepted is sent, in those words. All that is left to decide is whether the others get it.
    const isFirst = heldReply.state === 'waiting';
    const reply = (isFirst && edited) || content.reply;
    const state = isFirst && decision === 'discard' ? 'discarded' : 'sent';
    async function giveBack(error: unknown): Promise<never> {
      await db.heldReply.update({ where: { id }, data: { leaseUntil: null, ...(isFirst && { decidedBy: null }) } });
      throw error;
    }
    const unreached = decision === 'send' ? await deliverReply(context, heldReply, reply).catch(giveBack) : [];
    const decided = await db.$transaction(async (tx) => {
      const updated = await tx.heldReply.update({
        where: { id },
        data: { state, unreached, leaseUntil: null, content: JSON.stringify({ ...content, reply }) },
      });
      await audit(tx, context, {
        action: isFirst ? `reply.${state}` : decision === 'send' ? 'reply.resent' : 'reply.left',
        subject: `reply:${id}`,
        after: { edited: reply !== content.reply, unreached: decision === 'send' ? unreached : heldReply.unreached },
      });
      return updated;
    });
    if (isFirst && state === 'sent' && content.address) {
      const conversation = await ports.conversations.open(content.address);
      await ports.conversations.commit({
        conversation,
        requestId: heldReply.requestId,
        messages: [{ role: 'assistant', content: reply }],
      });
    }
    return view(decided, context);
  },
});
