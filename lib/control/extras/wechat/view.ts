import { hash } from 'node:crypto';
import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import type { Channel } from '@/lib/adapters/database/generated/client';
import type { Context } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { DAY_MS } from '@/lib/domain/time';
import { bindingOf, type ChannelValues } from './channel';

export const ChannelView = z.object({
  id: z.string(),
  name: z.string(),
  environment: z.string(),
  prompt: z.string(),
  input: z.record(z.string(), z.unknown()),
  facts: z.record(z.string(), z.unknown()),
  staffed: z.boolean(),
  enabled: z.boolean(),
  apiUrl: z.string(),
  corpId: z.string(),
  account: z.string().nullable(),
  secretsVersion: z.string().describe('Changes when a secret may have'),
  needsKey: z.boolean().describe('Its three secrets were stored under another REINS_SECRET'),
  callbackUrl: z.string(),
  isLive: z.boolean().describe('Whether its prompt is live in its environment'),
  calledAt: Moment.nullable().describe("WeChat's latest genuine callback"),
  syncedAt: Moment.nullable(),
  error: z.string().nullable().describe('The latest one'),
  errorAt: Moment.nullable(),
  waiting: z.int(),
  received: z.int().describe('In the last 24 hours'),
  failed: z.int().describe('In the last 24 hours'),
});

/** What people set, without the secrets. */
export function channelSettingsOf(channel: Channel) {
  const { name, environment, prompt, staffed, enabled, apiUrl, corpId, account } = channel;
  // Of the sealed text, so that it says nothing about them.
  const secretsVersion = hash('sha256', channel.secrets).slice(0, 16);
  const given = JSON.parse(channel.given) as ChannelValues;
  return { name, environment, prompt, ...given, staffed, enabled, apiUrl, corpId, account, secretsVersion };
}

export async function viewChannel({ db, origin, locale, ports, secrets }: Context, channel: Channel) {
  const count = (where: Prisma.ChannelMessageWhereInput) =>
    db.channelMessage.count({ where: { channelId: channel.id, ...where } });
  const saidAt = { gt: new Date(Date.now() - DAY_MS) };
  return {
    ...channel,
    ...channelSettingsOf(channel),
    needsKey: !secrets.opens(channel.secrets, bindingOf(channel)),
    callbackUrl: `${origin}/wechat/${channel.id}`,
    isLive: ports.bundles.has(channel, channel.prompt),
    error: channel.error?.[locale] ?? null,
    waiting: await count({ state: 'waiting' }),
    received: await count({ saidAt, speaker: 'customer' }),
    failed: await count({ saidAt, error: { not: Prisma.DbNull }, state: { not: 'noted' } }),
  };
}
