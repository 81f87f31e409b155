import type { Channel } from '@/lib/adapters/database/generated/client';
import type { CallbackKeys } from '@/lib/adapters/wechat/callback';
import { connectWechat, createWechatPool } from '@/lib/adapters/wechat/client';
import { WechatError } from '@/lib/adapters/wechat/errors';
import type { Context } from '@/lib/control/base/operation';
import { visibleTo } from '@/lib/control/core/inbox/inbox';
import { notFound, Problem } from '@/lib/domain/problem';
import { HOUR_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import type { Values } from '@/lib/runtime/turn/request';
import type { Platform } from '@/lib/serving/platform/services';
import { notify } from '@/lib/serving/webhooks/notify';

const QUIET_MS = HOUR_MS;

type ChannelSecrets = { secret: string; token: string; aesKey: string };
export type ChannelValues = { input: Values; facts: Values };

export const bindingOf = ({ id, apiUrl, corpId }: Pick<Channel, 'id' | 'apiUrl' | 'corpId'>) =>
  JSON.stringify(['channel', id, apiUrl, corpId]);

export const secretsOf = ({ secrets }: Platform, channel: Channel): ChannelSecrets & CallbackKeys => ({
  ...JSON.parse(secrets.open(channel.secrets, bindingOf(channel))),
  corpId: channel.corpId,
});

export const wechatOf = (platform: Platform, channel: Channel) =>
  connectWechat(
    platform.instances.of(createWechatPool),
    { ...secretsOf(platform, channel), apiUrl: channel.apiUrl },
    channel.account ?? '',
  );

/** Each customer has one conversation with a channel. */
export const conversationOf = ({ id }: Pick<Channel, 'id'>) => `wechat:${id}`;

export async function requireChannel(context: Context, id: string) {
  const channel = await context.db.channel.findFirst({ where: { ...visibleTo(context), id } });
  if (!channel) throw notFound({ en: 'WeChat account', zh: '微信客服账号' }, id);
  return channel;
}

/** What went wrong, for people. */
export function explainFailure({ log }: Platform, error: unknown): Wording {
  if (error instanceof WechatError) return error.wording;
  if (error instanceof Problem) return error.details.cause;
  log.error({ err: error }, 'A channel failed');
  return { en: "Reins failed. The server's log has the cause.", zh: 'Reins 内部出错，原因见服务器日志。' };
}

/** Shows it in the panel and, at most once an hour, tells those who get alerts. */
export async function reportError({ db }: Platform, channel: Channel, error: Wording, shouldNotify = true) {
  const { id, project, name } = channel;
  const now = new Date();
  await db.$transaction(async (tx) => {
    await tx.channel.updateMany({ where: { id }, data: { error, errorAt: now } });
    const due = { id, OR: [{ toldAt: null }, { toldAt: { lt: new Date(+now - QUIET_MS) } }] };
    if (!shouldNotify || !(await tx.channel.updateMany({ where: due, data: { toldAt: now } })).count) return;
    await notify(tx, {
      project,
      kind: 'alert.channel_failed',
      title: { en: `The WeChat account ${name} has a problem`, zh: `微信客服“${name}”出现问题` },
      body: {
        en: 'Some customers may not be getting answers. The panel has the cause.',
        zh: '部分客户可能收不到回复，请到面板查看原因。',
      },
      link: `/settings/wechat?id=${id}`,
      data: { channel: id },
    });
  });
}
