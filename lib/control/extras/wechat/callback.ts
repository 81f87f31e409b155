import { decryptCallback, readCallback } from '@/lib/adapters/wechat/callback';
import { Problem } from '@/lib/domain/problem';
import { hooks } from '@/lib/serving/platform/hooks';
import type { Services } from '@/lib/serving/platform/services';
import { secretsOf } from './channel';
import { wakeChannels } from './worker';

const notGenuine = () =>
  new Problem(403, 'not_genuine', {
    cause: {
      en: 'This is no callback from WeChat, or the company ID, Token or EncodingAESKey differs from the one in Reins.',
      zh: '这不是微信的回调，或企业 ID、Token、EncodingAESKey 与 Reins 中保存的不一致。',
    },
  });

/** WeChat's check of the address, or with a body an event. Gives what to answer, or nothing unless it is genuine. */
async function takeCallback(services: Services, id: string, query: URLSearchParams, body?: string) {
  const { db } = services;
  const channel = await db.channel.findUnique({ where: { id } });
  if (!channel) return;
  const keys = secretsOf(services, channel);
  const calledAt = new Date();
  if (body === undefined) {
    // Base64 has no spaces, so these were plus signs that somebody on the way decoded twice.
    const echo = decryptCallback(keys, query, (query.get('echostr') ?? '').replaceAll(' ', '+'));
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

/** Callbacks are answered before any message is read. */
export const callbackHooks = hooks({
  callback: {
    path: '/wechat/',
    async answer(services, url, readBody) {
      const [, id, query] = url.match(/^\/wechat\/([\w-]{36})\?(.*)/) ?? [];
      const text = id && (await takeCallback(services, id, new URLSearchParams(query), await readBody?.()));
      if (text === undefined) throw notGenuine();
      return text;
    },
  },
});
