import { z } from 'zod';

/** What a webhook can subscribe to. `inbox` is whatever needs a person, and `replies` are those that one approved. */
export const WebhookTopic = z.enum(['alerts', 'releases', 'reports', 'inbox', 'replies']);
export type WebhookTopic = z.infer<typeof WebhookTopic>;

export const WebhookKind = z.enum(['signed', 'feishu', 'dingtalk', 'wecom', 'slack', 'email']);
export type WebhookKind = z.infer<typeof WebhookKind>;
export type ChatKind = Exclude<WebhookKind, 'signed' | 'email'>;

export const Mail = z.object({
  user: z.string().max(320).optional().describe('For the SMTP server'),
  from: z.email(),
  to: z.array(z.email()).max(50).default([]).describe('They get its topics. Members also get what is meant for them.'),
});
export type Mail = z.infer<typeof Mail>;

/** A message in one language, as plain text. */
export type NotificationText = { title: string; body: string; link: string };

export const defaultTopics = (kind: WebhookKind): WebhookTopic[] =>
  kind === 'signed' ? [] : ['alerts', 'releases', 'reports'];

/** The topics that carry a kind of notification, such as `release.started`. */
export function topicsOf(kind: string): WebhookTopic[] {
  if (/^release\.(rolled_back|alarmed|emergency)$/.test(kind)) return ['alerts', 'releases'];
  if (kind.startsWith('alert.')) return ['alerts'];
  if (kind.startsWith('report.')) return ['reports'];
  if (kind === 'action.alert' || kind === 'reply.alert') return ['inbox', 'alerts'];
  return /^(action|reply)\./.test(kind) ? ['inbox'] : ['releases'];
}
