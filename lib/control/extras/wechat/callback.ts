import { readCallback, unseal } from '@/lib/adapters/wechat/callback';
import type { Services } from '@/lib/serving/services';
import { secretsOf } from './channel';
import { wakeChannels } from './worker';

/** WeChat's check of the address, or with a body its news. Gives what to answer, or nothing unless it is genuine. */
export async function takeCallback(services: Services, id: string, query: URLSearchParams, body?: string) {
  const { db } = services;
  const channel = await db.channel.findUnique({ where: { id } });
  if (!channel) return;
  const keys = secretsOf(services, channel);
  const calledAt = new Date();
  if (body === undefined) {
    // Base64 has no spaces, so these were plus signs that somebody on the way decoded twice.
    const echo = unseal(keys, query, (query.get('echostr') ?? '').replaceAll(' ', '+'));
    if (echo !== undefined) await db.channel.updateMany({ where: { id }, data: { calledAt, syncToken: null } });
    return echo;
  }
  const event = readCallback(keys, query, body);
  if (!event?.hasMessages) return event && '';
  // An app has one callback address, however many accounts it manages.
  const { project, corpId } = channel;
  await db.$executeRaw`UPDATE "Channel" SET "calledAt" = ${calledAt}, "syncToken" = ${event.token ?? null},
      "syncDueAt" = now() - interval '1 millisecond'
    WHERE project = ${project} AND "corpId" = ${corpId} AND account = ${event.account ?? channel.account}`;
  wakeChannels(services);
  return '';
}
