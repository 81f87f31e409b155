import type { Transaction } from '@/lib/adapters/database/client';
import { inProject } from '@/lib/domain/access/project-link';
import { topicsOf, type WebhookTopic } from '@/lib/domain/notifications/topics';
import type { Wording } from '@/lib/domain/wording';

export type Notification = {
  project: string;
  /** Such as `release.review_requested`. It decides the topic, and is a signed webhook's `type`. */
  kind: string;
  title: Wording;
  /** Plain text. Never a customer's words: they could not be erased from a chat. */
  body: Wording;
  /** A path in the panel. */
  link: string;
  /** The user ids of members whom it is meant for. They are named in it, and get it by email. */
  to?: string[];
  /** Ids and names for a program that receives it. */
  data?: object;
  /** Notifications of one thread arrive in order. */
  thread?: string;
  /** Subscribers of this topic know already. */
  except?: WebhookTopic;
};

export type NotificationContent = Pick<Notification, 'title' | 'body' | 'link' | 'data'> & {
  names?: string[];
  recipients: string[];
};

/** Puts a message in the outbox for each webhook that should get it, and counts them. They go only if `tx` commits. */
export async function notify(tx: Transaction, { project, kind, thread, except, to = [], ...message }: Notification) {
  const webhooks = await tx.webhook.findMany({ where: { project }, orderBy: { id: 'asc' } });
  if (webhooks.length === 0) return 0;
  const people = to.length ? await tx.user.findMany({ where: { id: { in: to }, members: { some: { project } } } }) : [];
  const link = (await tx.project.count()) > 1 ? inProject(message.link, project) : message.link;
  const mailer = webhooks.find((webhook) => webhook.kind === 'email');
  const data = webhooks.flatMap((webhook) => {
    const knows = except && webhook.topics.includes(except);
    const subscribed = !knows && topicsOf(kind).some((topic) => webhook.topics.includes(topic));
    const recipients = [
      ...((subscribed && webhook.mail?.to) || []),
      ...(webhook === mailer ? people.map(({ email }) => email) : []),
    ];
    if (webhook.kind === 'email' ? recipients.length === 0 : !subscribed) return [];
    const content: NotificationContent = { ...message, link, names: people.map(({ name }) => name), recipients };
    return { project, webhook: webhook.id, kind, thread, content: JSON.stringify(content) };
  });
  return (await tx.notice.createMany({ data })).count;
}
