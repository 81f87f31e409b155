import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import { WechatError } from '@/lib/adapters/wechat/errors';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { Problem } from '@/lib/domain/problem';
import { requireChannel, wechatOf } from './channel';
import { MessageState, progressOf } from './progress';

export const listChannelMessages = operation({
  name: 'channels.messages',
  summary: 'What customers wrote and what became of it, newest first',
  route: 'GET /channels/{id}/messages',
  permission: 'conversation:read',
  input: z.object({
    id: z.string(),
    failed: z.stringbool().optional(),
    ...paging,
    cursor: z
      .string()
      .regex(/^\d{1,18}$/)
      .optional(),
  }),
  output: listOf(
    z.object({
      id: z.string(),
      user: z.string().nullable(),
      saidAt: Moment,
      said: z.array(z.string().nullable()).describe('Null for a message without text. Empty for an approved reply.'),
      state: MessageState,
      error: z.string().optional(),
      requestId: z.string().nullable(),
    }),
  ),
  async handler({ id, failed, limit, cursor }, context) {
    await requireChannel(context, id);
    const found = await context.db.channelMessage.findMany({
      where: {
        channelId: id,
        state: { in: MessageState.options },
        ...(cursor && { position: { lt: BigInt(cursor) } }),
        ...(failed && { error: { not: Prisma.DbNull } }),
      },
      orderBy: { position: 'desc' },
      take: limit + 1,
    });
    const views = found.map((message) => ({
      ...message,
      said: progressOf(message).said,
      state: MessageState.parse(message.state),
      error: message.error?.[context.locale],
    }));
    return pageOf(views, limit, ({ position }) => String(position));
  },
});

const stillQueued = () =>
  new Problem(409, 'still_queued', {
    cause: {
      en: 'The customer is still in the queue, and WeChat lets nobody end a conversation there.',
      zh: '客户还在排队，微信不允许结束排队中的会话。',
    },
    fix: { en: 'Somebody has to pick it up in WeCom first.', zh: '请先由接待人员在企业微信中接入。' },
  });

export const handBack = operation({
  name: 'channels.hand-back',
  summary: "End a person's conversation with a customer, so that the bot answers their next message",
  route: 'POST /channels/{id}/hand-back',
  permission: 'action:confirm',
  input: z.object({ id: z.string(), user: z.string().min(1).max(256) }),
  output: z.object({ id: z.string() }),
  async handler({ id, user }, context) {
    const channel = await requireChannel(context, id);
    const wechat = wechatOf(context, channel);
    try {
      const state = await wechat.stateOf(user);
      if (state === 'queued') throw stillQueued();
      if (state !== 'person') return { id };
      await wechat.move(user, 'ended');
    } catch (error) {
      throw error instanceof WechatError ? new Problem(502, 'wechat_failed', { cause: error.wording }) : error;
    }
    const after = { name: channel.name };
    await context.db.$transaction((tx) =>
      audit(tx, context, { action: 'channel.handed_back', subject: `channel:${id}`, after }),
    );
    return { id };
  },
});
