import type { WebhookKind } from '@/lib/domain/notifications/topics';
import type { Item } from '../api';
import { useMessages } from '../i18n';
import { Field, Input } from '../ui';
import { messages } from './messages';

const EXAMPLES: Record<WebhookKind, string> = {
  signed: 'https://crm.example.com/reins',
  feishu: 'https://open.feishu.cn/open-apis/bot/v2/hook/…',
  dingtalk: 'https://oapi.dingtalk.com/robot/send?access_token=…',
  wecom: 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…',
  slack: 'https://hooks.slack.com/services/…',
  email: 'smtps://smtp.example.com:465',
};

const isChat = (kind: WebhookKind) => kind !== 'signed' && kind !== 'email';
const isSignedRobot = (kind: WebhookKind) => kind === 'feishu' || kind === 'dingtalk';

export const draftOf = (webhook?: Item<'GET /webhooks'>) => ({
  url: webhook && !isChat(webhook.kind) ? webhook.url : '',
  secret: '',
  user: webhook?.mail?.user ?? '',
  from: webhook?.mail?.from ?? '',
  to: webhook?.mail?.to.join(', ') ?? '',
});
type Draft = ReturnType<typeof draftOf>;

/** Of a chat service's address only the origin is shown, so it cannot be compared. */
export function baseOf({ kind, url, topics, locale, mail, updatedAt }: Item<'GET /webhooks'>) {
  return { kind, topics, locale, updatedAt, ...(!isChat(kind) && { url }), ...(mail && { mail }) };
}

export const inputOf = (kind: WebhookKind, { url, secret, user, from, to }: Draft) => ({
  url: url.trim() || undefined,
  secret: ((kind === 'email' || isSignedRobot(kind)) && secret) || undefined,
  mail: kind === 'email' ? { user: user || undefined, from, to: to.split(/[\s,;，；、]+/).filter(Boolean) } : undefined,
});

type Props = { kind: WebhookKind; isStored: boolean; draft: Draft; onChange(draft: Draft): void };

export function AddressFields({ kind, isStored, draft, onChange }: Props) {
  const t = useMessages(messages);
  const bind = (name: keyof Draft) => ({
    value: draft[name],
    onValue: (value: string) => onChange({ ...draft, [name]: value }),
  });
  const secret = (label: string) => (
    <Field label={label} hint={isStored && t.stored} optional>
      <Input type="password" autoComplete="new-password" {...bind('secret')} />
    </Field>
  );
  const hint = kind === 'email' ? t.serverHint : isChat(kind) && (isStored ? t.stored : t.robotHint);
  return (
    <>
      <Field label={kind === 'email' ? t.server : t.address} hint={hint}>
        <Input required={!isStored || !isChat(kind)} type="url" placeholder={EXAMPLES[kind]} {...bind('url')} />
      </Field>
      {isSignedRobot(kind) && secret(t.robotSecret)}
      {kind === 'email' && (
        <>
          <div className="grid items-start gap-4 sm:grid-cols-2">
            <Field label={t.user} optional>
              <Input autoComplete="off" {...bind('user')} />
            </Field>
            {secret(t.password)}
          </div>
          <Field label={t.from}>
            <Input required type="email" placeholder="reins@example.com" {...bind('from')} />
          </Field>
          <Field label={t.to} hint={t.toHint} optional>
            <Input {...bind('to')} />
          </Field>
        </>
      )}
    </>
  );
}
