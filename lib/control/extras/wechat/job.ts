import type { Transaction } from '@/lib/adapters/database/client';
import type { Channel, ChannelMessage } from '@/lib/adapters/database/generated/client';
import { MOST_WECHAT_MESSAGES } from '@/lib/adapters/wechat/split';
import type { Wording } from '@/lib/domain/wording';
import type { Services } from '@/lib/serving/platform/services';
import { reportError } from './channel';
import type { AnswerProgress } from './progress';

/** A message that this process holds. Steps change `message` and `work`, and `saveProgress` makes that durable. */
export type MessageJob = {
  services: Services;
  channel: Channel;
  message: ChannelMessage;
  user: string;
  work: AnswerProgress;
};

/** The lease ran out, or the customer was erased or the channel removed meanwhile. */
export class LeaseLost extends Error {}

export const leasedRow = ({ message: { id, holder } }: MessageJob) => ({ id, holder, state: 'waiting' });

/** With no steps left, the message is finished. */
export async function saveProgress(job: MessageJob, db: Transaction = job.services.db) {
  const { work, message } = job;
  const { sends, requestId, tries } = message;
  const outcome = message.speaker === 'reins' && work.rescuing ? 'noted' : work.outcome;
  const state = work.steps.length ? 'waiting' : (outcome ?? (work.rest ? 'partial' : 'answered'));
  const data = { content: JSON.stringify(work), sends, requestId, state, tries };
  if (!(await db.channelMessage.updateMany({ where: leasedRow(job), data })).count) throw new LeaseLost();
}

/** Marks the message as failed. Its first error is the one that explains the rest. Every member sees the `summary`. */
export async function noteFailure({ services, channel, message }: MessageJob, error: Wording, summary = error) {
  await services.db.$executeRaw`UPDATE "ChannelMessage" SET error = coalesce(error, ${JSON.stringify(error)}::jsonb)
    WHERE id = ${message.id}`;
  await reportError(services, channel, summary);
}

/** The same for every try of one send, so that WeChat takes it once. */
export const nextReplyId = ({ message }: MessageJob) => `${message.id}-${message.sends.length}`;

const ALLOWANCE_USED = `WITH own AS (SELECT speaker, "saidAt", sends FROM "ChannelMessage"
    WHERE "user" = $1 AND "channelId" = $2 ORDER BY position DESC LIMIT 200)
  SELECT count(*)::int FROM own, unnest(sends) AS sent WHERE sent >= (SELECT max("saidAt") FROM own WHERE speaker = 'customer')`;

/** How many more messages WeChat should take before the customer writes again. */
export async function allowanceOf({ services, channel, user }: MessageJob): Promise<number> {
  const { rows } = await services.db.pool.query(ALLOWANCE_USED, [user, channel.id]);
  return MOST_WECHAT_MESSAGES - rows[0].count;
}
