import type { Incoming } from '@/lib/adapters/channels/wechat/incoming';
import { undelivered, WechatError } from '@/lib/adapters/channels/wechat/refusals';
import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Channel } from '@/lib/adapters/database/generated/client';
import { DAY_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import type { Core } from '../services';
import { explain, reportError, wechatOf } from './channel';
import { answeredBy, BLANK, messageId, rescueOf, type Work, workOf } from './work';

const TOKEN_MS = 9 * 60_000;
const RETRY_MS = 10_000;
/** A shorter outage is not worth an alert: the messages wait at WeChat. */
const PATIENCE_MS = 5 * 60_000;
/** WeChat forgets a message after this long, and we keep its id at least as long. */
export const REMEMBERED_DAYS = 3;

const waiting = (work: Work) => ({ state: 'waiting', content: JSON.stringify(work) });

/** Stores what is new. Returns why a reply was not delivered, if one was not. */
async function store(tx: Transaction, channel: Channel, entries: Incoming[]) {
  const { id: channelId, project, staffed } = channel;
  const data: Prisma.ChannelMessageCreateManyInput[] = [];
  let failure: Wording | undefined;
  for (const entry of entries) {
    const row = { id: messageId(channelId, entry.id), channelId, project, user: entry.user, saidAt: entry.at };
    if (entry.kind === 'customer') {
      data.push({ ...row, speaker: 'customer', ...waiting({ said: [entry.text ?? null], steps: [{ do: 'begin' }] }) });
    } else if (entry.kind === 'staff') data.push({ ...row, speaker: 'staff', state: 'noted', content: BLANK });
    else {
      const { error, isReachable } = undelivered(entry.type);
      const where = { id: answeredBy(entry.sent), channelId, error: { equals: Prisma.DbNull } };
      const [answered] = await tx.channelMessage.updateManyAndReturn({ where, data: { error } });
      if (answered) failure = error;
      // Only the first failure of a reply to the customer, or a failing apology would be followed by another for ever.
      if (answered?.speaker !== 'customer' || !answered.user || !isReachable) continue;
      const rescue = waiting({ said: [], steps: [rescueOf(workOf(answered), staffed)], rescuing: true });
      data.push({ ...row, speaker: 'reins', requestId: answered.requestId, ...rescue });
    }
  }
  await tx.channelMessage.createMany({ data, skipDuplicates: true });
  return failure;
}

async function readAll(core: Core, channel: Channel) {
  const { id, account, calledAt, syncToken } = channel;
  const wechat = wechatOf(core, channel);
  const token = calledAt && Date.now() - +calledAt < TOKEN_MS ? (syncToken ?? undefined) : undefined;
  // WeChat's times are whole seconds.
  const since = Math.max(+channel.since - (+channel.since % 1000), Date.now() - REMEMBERED_DAYS * DAY_MS);
  for (let { cursor } = channel, more = true; more; ) {
    const page = await wechat.read(cursor, token);
    const news = page.entries.filter(({ at }) => +at >= since);
    // The cursor moves only together with the messages that it passes, and only from where this read began.
    const stored = await core.db.$transaction(async (tx) => {
      const data = { cursor: page.cursor, syncedAt: new Date() };
      const { count } = await tx.channel.updateMany({ where: { id, account, cursor }, data });
      return count ? { failure: await store(tx, channel, news) } : undefined;
    });
    if (!stored) return;
    if (stored.failure) await reportError(core, channel, stored.failure);
    more = page.hasMore && page.cursor !== cursor;
    cursor = page.cursor;
  }
}

/** Reads all that is new in a channel whose lease this process holds, and ends the lease. */
export async function syncChannel(core: Core, channel: Channel) {
  const { id, holder, syncedAt } = channel;
  let syncDueAt: Date | undefined;
  try {
    await readAll(core, channel);
  } catch (error) {
    if (error instanceof WechatError && !error.details.code) syncDueAt = new Date(Date.now() + RETRY_MS);
    await reportError(core, channel, explain(core, error), !!syncedAt && Date.now() - +syncedAt > PATIENCE_MS);
  }
  await core.db.channel.updateMany({ where: { id, holder }, data: { holder: null, leaseUntil: null, syncDueAt } });
}
