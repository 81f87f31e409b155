import type { WebhookKind } from '@/lib/domain/notifications/topics';
import type { Item } from '../api';
import { useMessages } from '../i18n';
import { bindFields, FormField, TextInput } from '../ui';
import { webhookMessages } from './messages';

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

export const webhookDraft = (webhook?: Item<'GET /webhooks'>) => ({
  url: webhook && !isChat(webhook.kind) ? webhook.url : '',
  secret: '',
  user: webhook?.mail?.user ?? '',
  from: webhook?.mail?.from ?? '',
  to: webhook?.mail?.to.join(', ') ?? '',
});
type Draft = ReturnType<typeof webhookDraft>;

/** Of a chat service's address only the origin is shown, so it cannot be compared. */
export function webhookBase({ kind, url, topics, locale, mail, updatedAt }: Item<'GET /webhooks'>) {
  return { kind, topics, locale, updatedAt, ...(!isChat(kind) && { url }), ...(mail && { mail }) };
}

export const webhookInput = (kind: WebhookKind, { url, secret, user, from, to }: Draft) => ({
  url: url.trim() || undefined,
  secret: ((kind === 'email' || isSignedRobot(kind)) && secret) || undefined,
  mail: kind === 'email' ? { user: user || undefined, from, to: to.split(/[\s,;，；、]+/).filter(Boolean) } : undefined,
});

type Props = { kind: WebhookKind; isStored: boolean; draft: Draft; onChange(draft: Draft): void };

export function AddressFields({ kind, isStored, draft, onChange }: Props) {
  const t = useMessages(webhookMessages);
  const bind = bindFields(draft, onChange);
  const secret = (label: string) => (
    <FormField label={label} hint={isStored && t.stored} optional>
      <TextInput type="password" autoComplete="new-password" {...bind('secret')} />
    </FormField>
  );
  const hint = kind === 'email' ? t.serverHint : isChat(kind) && (isStored ? t.stored : t.robotHint);
  return (
    <>
      <FormField label={kind === 'email' ? t.server : t.address} hint={hint}>
        <TextInput required={!isStored || !isChat(kind)} type="url" placeholder={EXAMPLES[kind]} {...bind('url')} />
      </FormField>
      {isSignedRobot(kind) && secret(t.robotSecret)}
      {kind === 'email' && (
        <>
          <div className="grid items-start gap-4 sm:grid-cols-2">
            <FormField label={t.user} optional>
              <TextInput autoComplete="off" {...bind('user')} />
            </FormField>
            {secret(t.password)}
          </div>
          <FormField label={t.from}>
            <TextInput required type="email" placeholder="reins@example.com" {...bind('from')} />
          </FormField>
          <FormField label={t.to} hint={t.toHint} optional>
            <TextInput {...bind('to')} />
          </FormField>
        </>
      )}
    </>
  );
}
