import { z } from 'zod';
import type { HeldReply } from '@/lib/adapters/database/generated/client';
import { notFound, Problem } from '@/lib/domain/problem';
import { audit } from '../audit/audit';
import { channelsOfReplies, sendApprovedReply } from '../channels/approved-reply';
import { type Context, operation } from '../operation';
import { listOf, paging } from '../paging';
import { provenance } from './action-view';
import { heldContentOf, ReplyState } from './held-replies';
import { alreadyDecided, listing, pageFrom, visibleTo } from './inbox';
import { callWebhook, subscribersOf } from './webhooks';

const ReplyView = z.object({ ...provenance, state: ReplyState, reply: z.string(), reason: z.string() });
function view(held: HeldReply, { locale }: Context) {
  const content = heldContentOf(held);
  return { ...held, ...content, reason: content.why[locale], state: ReplyState.parse(held.state) };
}

export const listHeldReplies = operation({
  name: 'inbox.replies',
  summary: 'Replies that were kept from the customer for a person to review',
  route: 'GET /inbox/replies',
  permission: 'conversation:read',
  input: z.object({ ...paging, waiting: z.stringbool().optional().describe('Only undecided ones, oldest first') }),
  output: listOf(ReplyView.extend({ viaChannel: z.boolean().describe('Reins itself sends it, to WeChat') })).extend({
    deliverable: z.boolean().describe('Whether a webhook takes approved replies'),
  }),
  async handler({ limit, cursor, waiting }, context) {
    const where = { ...visibleTo(context), state: waiting ? 'waiting' : undefined };
    const found = await context.db.heldReply.findMany({ where, ...listing(waiting, limit, cursor) });
    const deliverable = (await subscribersOf(context, context.project, 'replies')).length > 0;
    const channelOf = await channelsOfReplies(context, context.project);
    return {
      ...pageFrom(
        found.map((held) => ({ ...view(held, context), viaChannel: Boolean(channelOf(held)) })),
        limit,
      ),
      deliverable,
    };
  },
});

/** The event's id is the reply's, so a receiver drops it if a person has to send it again. */
async function deliverReply(context: Context, held: HeldReply, reply: string) {
  if (await sendApprovedReply(context, held, reply)) return;
  const { id, project, environment, prompt, requestId, user, conversation } = held;
  const event = {
    id,
    type: 'reply.approved',
    data: { id, reply, project, environment, prompt, requestId, user, conversation },
  };
  for (const webhook of await subscribersOf(context, project, 'replies')) {
    const delivery = await callWebhook(context, project, webhook.id, event);
    if (delivery.state === 'done') continue;
    throw new Problem(502, 'webhook_failed', {
      cause: delivery.error,
      fix: { en: 'The reply is still in the inbox. Try again later.', zh: '这条回复仍在收件箱中，请稍后重试。' },
    });
  }
}

/** The reply is delivered under a lease, since a webhook is never called in a transaction. */
const TAKE = `UPDATE "HeldReply" SET "leaseUntil" = now() + interval '1 minute', "decidedBy" = $2
  WHERE id = $1 AND project = $3 AND state = 'waiting' AND ("leaseUntil" IS NULL OR "leaseUntil" < now())`;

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
    const held = await db.heldReply.findFirst({ where: { id, project: context.project } });
    if (!held) throw notFound({ en: 'held reply', zh: '待审回复' }, id);
    if (!rowCount) throw alreadyDecided(held);
    const content = heldContentOf(held);
    const reply = edited ?? content.reply;
    const state = decision === 'send' ? 'sent' : 'discarded';

    if (state === 'sent') {
      await deliverReply(context, held, reply).catch(async (error) => {
        await db.heldReply.update({ where: { id }, data: { leaseUntil: null, decidedBy: null } });
        throw error;
      });
    }
    const decided = await db.$transaction(async (tx) => {
      const updated = await tx.heldReply.update({
        where: { id },
        data: { state, content: JSON.stringify({ ...content, reply }) },
      });
      await audit(tx, context, {
        action: `reply.${state}`,
        subject: `reply:${id}`,
        after: { edited: reply !== content.reply },
      });
      return updated;
    });
    if (state === 'sent' && content.address) {
      const conversation = await ports.conversations.open(content.address);
      await ports.conversations.commit({
        conversation,
        requestId: held.requestId,
        messages: [{ role: 'assistant', content: reply }],
      });
    }
    return view(decided, context);
  },
});
