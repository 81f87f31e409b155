import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import { daysAgo, deleteBefore } from '@/lib/adapters/database/expiry';
import { Problem } from '@/lib/domain/problem';
import { hooks } from '@/lib/serving/platform/hooks';
import { channelsOfReplies, sendApprovedReply } from './approved-reply';
import { BLANK_PROGRESS } from './progress';
import { REMEMBERED_DAYS } from './sync';

/** Takes the customer out of these messages. The rows stay while WeChat could deliver them again. */
async function blankMessages(tx: Transaction, where: Prisma.ChannelMessageWhereInput) {
  await tx.channelMessage.updateMany({
    where: { AND: [where, { user: { not: null } }] },
    data: { user: null, content: BLANK_PROGRESS, requestId: null, error: Prisma.DbNull, state: 'noted' },
  });
}

export const wechatHooks = hooks({
  async ownsHeldReplies(db, project) {
    const channelOf = await channelsOfReplies(db, project);
    return (reply) => Boolean(channelOf(reply));
  },
  sendHeldReply: sendApprovedReply,

  eraseCustomer: blankMessages,
  async expireText(db, project, days) {
    await deleteBefore(db, project, 'ChannelMessage', 'saidAt', daysAgo(Math.max(days, REMEMBERED_DAYS)));
    await blankMessages(db, { project, saidAt: { lt: daysAgo(days) } });
  },

  async removingEnvironment(tx, where) {
    const id = where.environment;
    const channels = (await tx.channel.findMany({ where, orderBy: { name: 'asc' } })).map(({ name }) => name);
    if (channels.length) {
      throw new Problem(409, 'environment_in_use', {
        cause: {
          en: `WeChat accounts are connected to "${id}": ${channels.join(', ')}.`,
          zh: `以下微信客服账号接入了“${id}”：${channels.join('、')}。`,
        },
        fix: {
          en: 'Move them to another environment, or disconnect them.',
          zh: '请先把它们改到其他环境，或移除这些接入。',
        },
      });
    }
  },
});
