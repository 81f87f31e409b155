import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Channel } from '@/lib/adapters/database/generated/client';
import { hasCode, RATE_LIMITED, undeliveredReason, WechatError } from '@/lib/adapters/wechat/errors';
import type { IncomingEntry } from '@/lib/adapters/wechat/incoming';
import { DAY_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import type { Platform } from '@/lib/serving/platform/services';
import { explainFailure, reportError, wechatOf } from './channel';
import { type AnswerProgress, answeredBy, BLANK_PROGRESS, fallbackStep, messageId, progressOf } from './progress';

const TOKEN_MS = 9 * 60_000;
const RETRY_MS = 10_000;
/** Between reads without a callback's token. WeChat limits those strictly, and does not say to how many. */
const IDLE_MS = 5 * 60_000;
const THROTTLED_MS = 15 * 60_000;
/** A shorter outage is not worth an alert: the messages wait at WeChat. */
const ALERT_AFTER_MS = IDLE_MS + 5 * 60_000;
/** WeChat forgets a message after this long, and we keep its id at least as long. */
export const REMEMBERED_DAYS = 3;

/** The latest callback's token, while it lasts. */
export const tokenOf = ({ calledAt, syncToken }: Channel, at = Date.now()) =>
  (calledAt && at - +calledAt < TOKEN_MS && syncToken) || undefined;

const waiting = (work: AnswerProgress) => ({ state: 'waiting', content: JSON.stringify(work) });

/** Stores what is new. Returns why a reply was not delivered, if one was not. */
async function store(tx: Transaction, channel: Channel, entries: IncomingEntry[]) {
  const { id: channelId, project, staffed } = channel;
  const data: Prisma.ChannelMessageCreateManyInput[] = [];
  let failure: Wording | undefined;
  for (const entry of entries) {
    const row = { id: messageId(channelId, entry.id), channelId, project, user: entry.user, saidAt: entry.at };
    if (entry.kind === 'customer') {
      data.push({ ...row, speaker: 'customer', ...waiting({ said: [entry.text ?? null], steps: [{ do: 'begin' }] }) });
    } else if (entry.kind === 'staff') data.push({ ...row, speaker: 'staff', state: 'noted', content: BLANK_PROGRESS });
    else {
      const { error, isReachable } = undeliveredReason(entry.type);
      const where = { id: answeredBy(entry.sent), channelId, error: { equals: Prisma.DbNull } };
      const [answered] = await tx.channelMessage.updateManyAndReturn({ where, data: { error } });
      if (answered) failure = error;
      // Only the first failure of a reply to the customer, or a failing apology would be followed by another for ever.
      if (answered?.speaker !== 'customer' || !answered.user || !isReachable) continue;
      const rescue = waiting({ said: [], steps: [fallbackStep(progressOf(answered), staffed)], rescuing: true });
      data.push({ ...row, speaker: 'reins', requestId: answered.requestId, ...rescue });
    }
  }
  await tx.channelMessage.createMany({ data, skipDuplicates: true });
  return failure;
}

async function readAll(platform: Platform, channel: Channel) {
  const { id, account } = channel;
  const wechat = wechatOf(platform, channel);
  const token = tokenOf(channel);
  // WeChat's times are whole seconds.
  const since = Math.max(+channel.since - (+channel.since % 1000), Date.now() - REMEMBERED_DAYS * DAY_MS);
  for (let { cursor } = channel, more = true; more; ) {
    const page = await wechat.read(cursor, token);
    const recent = page.entries.filter(({ at }) => +at >= since);
    // The cursor moves only together with the messages that it passes, and only from where this read began.
    const stored = await platform.db.$transaction(async (tx) => {
      const data = { cursor: page.cursor, syncedAt: new Date() };
      const { count } = await tx.channel.updateMany({ where: { id, account, cursor }, data });
      return count ? { failure: await store(tx, channel, recent) } : undefined;
    });
    if (!stored) return;
    if (stored.failure) await reportError(platform, channel, stored.failure);
    more = page.hasMore && page.cursor !== cursor;
    cursor = page.cursor;
  }
}

/** Reports a failed read, and gives how long to wait if that is not the usual time. */
async function afterFailure(platform: Platform, channel: Channel, error: unknown) {
  const isThrottled = hasCode(error, ...RATE_LIMITED);
  // No fault: nothing says that a message waits, and the next callback brings a token.
  if (isThrottled && !tokenOf(channel)) return THROTTLED_MS;
  const isOverdue = !!channel.syncedAt && Date.now() - +channel.syncedAt > ALERT_AFTER_MS;
  await reportError(platform, channel, explainFailure(platform, error), isOverdue);
  if (isThrottled || (error instanceof WechatError && !error.details.code)) return RETRY_MS;
}

/** Reads all that is new in a channel whose lease this process holds, and ends the lease. */
export async function syncChannel(platform: Platform, channel: Channel) {
  const { db } = platform;
  const { id, holder, syncDueAt } = channel;
  const usual = tokenOf(channel, +syncDueAt) ? undefined : IDLE_MS;
  const wait = (await readAll(platform, channel).catch((error) => afterFailure(platform, channel, error))) ?? usual;
  // Unless a callback came meanwhile, and made it due at once.
  if (wait) await db.channel.updateMany({ where: { id, syncDueAt }, data: { syncDueAt: new Date(Date.now() + wait) } });
  await db.channel.updateMany({ where: { id, holder }, data: { holder: null, leaseUntil: null } });
}
