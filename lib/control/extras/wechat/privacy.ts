import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import { BLANK } from './work';

/** Takes the customer out of these messages. The rows stay while WeChat could deliver them again. */
export async function blankMessages(tx: Transaction, where: Prisma.ChannelMessageWhereInput) {
  await tx.channelMessage.updateMany({
    where: { AND: [where, { user: { not: null } }] },
    data: { user: null, content: BLANK, requestId: null, error: Prisma.DbNull, state: 'noted' },
  });
}
