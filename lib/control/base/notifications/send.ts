import type { Webhook } from '@/lib/adapters/database/generated/client';
import { sendToChat } from '@/lib/adapters/notifications/chat';
import { sendEmail } from '@/lib/adapters/notifications/email';
import { createWebhookAgent, type Delivery, deliverEvent } from '@/lib/adapters/webhooks/deliver';
import { type Mail, WebhookKind } from '@/lib/domain/notifications/topics';
import { Problem } from '@/lib/domain/problem';
import { localeOf } from '@/lib/domain/wording';
import type { Platform } from '@/lib/serving/platform/services';
import { secretBinding } from '@/lib/serving/webhooks/call';
import type { NotificationContent } from '@/lib/serving/webhooks/notify';

const TIMEOUT_MS = 15_000;
const FOR = { en: 'For: ', zh: '请关注：' };

/** One try, in the webhook's own protocol and language. */
export async function sendNotification(
  { secrets, instances }: Platform,
  webhook: Webhook,
  { id, kind: type, content }: { id: string; kind: string; content: NotificationContent },
): Promise<Delivery> {
  const { project, url } = webhook;
  const [kind, locale] = [WebhookKind.parse(webhook.kind), localeOf(webhook.locale)];
  const { title, body, names = [], recipients, data } = content;
  const link = webhook.origin + content.link;
  let secret: string;
  try {
    secret = secrets.open(webhook.secret, secretBinding(project, webhook.id));
  } catch (error) {
    if (error instanceof Problem) return { state: 'failed', error: error.details.cause, transient: true };
    throw error;
  }
  const agent = instances.of(createWebhookAgent);
  if (kind === 'signed') {
    const event = { id, type, data: { ...data, project, title: title[locale], body: body[locale], link } };
    return deliverEvent(agent, { url, secret }, event, TIMEOUT_MS);
  }
  const message = {
    // The same word in every message, for robots that demand a keyword.
    title: `[Reins${project === 'default' ? '' : ` · ${project}`}] ${title[locale]}`,
    body: body[locale] + (names.length ? `\n${FOR[locale]}${new Intl.ListFormat(locale).format(names)}` : ''),
    link,
  };
  return kind === 'email'
    ? sendEmail(JSON.parse(secret), { ...(webhook.mail as Mail), to: recipients }, { id, ...message }, TIMEOUT_MS)
    : sendToChat(agent, kind, JSON.parse(secret), message, TIMEOUT_MS);
}
