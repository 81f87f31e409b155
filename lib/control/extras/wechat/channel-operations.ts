import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import type { Channel } from '@/lib/adapters/database/generated/client';
import { hasCode, RATE_LIMITED } from '@/lib/adapters/wechat/errors';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { ById } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { visibleTo } from '@/lib/control/core/inbox/inbox';
import { Problem } from '@/lib/domain/problem';
import { bindingOf, explainFailure, requireChannel, secretsOf, wechatOf } from './channel';
import { ChannelSettings, OFFICIAL_API, SecretsInput } from './settings';
import { tokenOf } from './sync';
import { ChannelView, channelSettingsOf, viewChannel } from './view';
import { wakeChannels } from './worker';

function audited(channel: Channel) {
  const { apiUrl, secretsVersion: _, ...settings } = channelSettingsOf(channel);
  return { ...settings, host: new URL(apiUrl).host };
}

function explainClash(error: unknown): never {
  if (!(error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002')) throw error;
  throw new Problem(409, 'account_in_use', {
    cause: {
      en: 'This account is connected already, and its customers would be answered twice.',
      zh: '这个客服账号已经接入过，重复接入会让客户收到两份回复。',
    },
    fix: { en: 'Change or remove the other connection.', zh: '请修改或移除已有的接入。' },
  });
}

export const listChannels = operation({
  name: 'channels.list',
  summary: 'The connected WeChat accounts and their state, without their secrets',
  route: 'GET /channels',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(ChannelView),
  async handler(_, context) {
    const channels = await context.db.channel.findMany({ where: visibleTo(context), orderBy: { name: 'asc' } });
    return { items: await Promise.all(channels.map((channel) => viewChannel(context, channel))), next: null };
  },
});

export const getChannel = operation({
  name: 'channels.get',
  summary: 'One WeChat account and its state',
  route: 'GET /channels/{id}',
  permission: 'project:read',
  input: ById,
  output: ChannelView,
  handler: async ({ id }, context) => viewChannel(context, await requireChannel(context, id)),
});

export const createChannel = operation({
  name: 'channels.create',
  summary: 'Connect a WeChat Customer Service account to a prompt',
  route: 'POST /channels',
  permission: 'connection:manage',
  input: ChannelSettings,
  output: ChannelView,
  status: 201,
  async handler({ secret, token, aesKey, input = {}, facts = {}, apiUrl = OFFICIAL_API, ...fields }, context) {
    await requireEnvironment(context, fields.environment);
    const own = { staffed: true, enabled: true, ...fields, id: randomUUID(), project: context.project, apiUrl };
    const secrets = context.secrets.seal(JSON.stringify({ secret, token, aesKey }), bindingOf(own));
    const data = { ...own, secrets, given: JSON.stringify({ input, facts }), since: new Date() };
    const created = await context.db.$transaction(async (tx) => {
      await lockEnvironment(tx, own);
      const channel = await tx.channel.create({ data }).catch(explainClash);
      await audit(tx, context, { action: 'channel.saved', subject: `channel:${own.id}`, after: audited(channel) });
      return channel;
    });
    return viewChannel(context, created);
  },
});

const Changes = ChannelSettings.partial().extend(ById.shape);

/** The columns that change. The Secret never follows to another address or company. */
function changesTo(before: Channel, changes: z.output<typeof Changes>, context: Context) {
  const { id, secret, token, aesKey, input, facts, ...fields } = changes;
  const { apiUrl = before.apiUrl, corpId = before.corpId, enabled } = fields;
  if (!secret && (apiUrl !== before.apiUrl || corpId !== before.corpId)) {
    throw new Problem(422, 'secret_required', {
      cause: {
        en: 'The stored Secret is never sent to another address or company.',
        zh: '已保存的 Secret 不会发往新的接口地址或企业。',
      },
      fix: { en: 'Enter the Secret again.', zh: '请重新填写 Secret。' },
    });
  }
  // With all three given the old ones are not opened, which is the way out after REINS_SECRET has changed.
  const kept = secret && token && aesKey ? undefined : secretsOf(context, before);
  const secrets = SecretsInput.parse({
    secret: secret ?? kept?.secret,
    token: token ?? kept?.token,
    aesKey: aesKey ?? kept?.aesKey,
  });
  const given = JSON.parse(before.given);
  const account = fields.account ?? (corpId === before.corpId ? before.account : null);
  const isOtherAccount = account !== before.account;
  return {
    ...fields,
    account,
    secrets: context.secrets.seal(JSON.stringify(secrets), bindingOf({ id, apiUrl, corpId })),
    given: JSON.stringify({ input: input ?? given.input, facts: facts ?? given.facts }),
    syncDueAt: new Date(),
    ...((isOtherAccount || (enabled && !before.enabled)) && { since: new Date() }),
    ...(isOtherAccount && { cursor: '', syncToken: null, syncedAt: null }),
  };
}

export const changeChannel = operation({
  name: 'channels.change',
  summary: 'Change the fields given. What customers write while it is paused is never answered.',
  route: 'PATCH /channels/{id}',
  permission: 'connection:manage',
  input: Changes.extend({ base: BaseState }),
  output: ChannelView,
  async handler({ base, ...changes }, context) {
    const { id, environment, secret, token, aesKey } = changes;
    await requireChannel(context, id);
    if (environment !== undefined) await requireEnvironment(context, environment);
    const changed = await context.db.$transaction(async (tx) => {
      if (environment !== undefined) await lockEnvironment(tx, { project: context.project, environment });
      // This write locks the row, so that the secrets are sealed to the address that stays.
      const before = await tx.channel.update({ where: { id }, data: { toldAt: null } });
      refuseStale(base, channelSettingsOf(before));
      const after = await tx.channel
        .update({ where: { id }, data: changesTo(before, changes, context) })
        .catch(explainClash);
      const waiting = { channelId: id, state: 'waiting' };
      if (after.account !== before.account)
        await tx.channelMessage.updateMany({ where: waiting, data: { state: 'unanswered' } });
      await audit(tx, context, {
        action: 'channel.saved',
        subject: `channel:${id}`,
        before: audited(before),
        after: { ...audited(after), newSecret: Boolean(secret ?? token ?? aesKey) },
      });
      return after;
    });
    return viewChannel(context, changed);
  },
});

export const checkChannel = operation({
  name: 'channels.check',
  summary: "Call WeChat with the stored Secret, list the company's accounts, and read new messages now",
  route: 'POST /channels/{id}/check',
  permission: 'connection:manage',
  input: ById,
  output: z.object({
    ok: z.boolean(),
    error: z.string().optional(),
    accounts: z.array(z.object({ id: z.string(), name: z.string() })),
  }),
  async handler({ id }, context) {
    const channel = await requireChannel(context, id);
    try {
      const wechat = wechatOf(context, channel);
      const accounts = await wechat.accounts();
      // Listing works even for an account that the app may not manage.
      const refused =
        channel.account &&
        (await wechat.read(channel.cursor, tokenOf(channel)).then(
          () => null,
          (error) => !hasCode(error, ...RATE_LIMITED) && error,
        ));
      if (refused) return { ok: false, error: explainFailure(context, refused)[context.locale], accounts };
      await context.db.channel.updateMany({ where: { id }, data: { syncDueAt: new Date(0) } });
      wakeChannels(context);
      return { ok: true, accounts };
    } catch (error) {
      return { ok: false, error: explainFailure(context, error)[context.locale], accounts: [] };
    }
  },
});

export const removeChannel = operation({
  name: 'channels.remove',
  summary: 'Disconnect an account, with its files and waiting messages. Its turns stay.',
  route: 'DELETE /channels/{id}',
  permission: 'connection:manage',
  input: ById,
  output: ById,
  async handler({ id }, context) {
    const before = audited(await requireChannel(context, id));
    await context.db.$transaction(async (tx) => {
      const { count } = await tx.channel.deleteMany({ where: { id } });
      if (count) await audit(tx, context, { action: 'channel.removed', subject: `channel:${id}`, before });
    });
    return { id };
  },
});
