import { randomUUID } from 'node:crypto';
import { select } from '@/lib/adapters/database/client';
import { createWebhookAgent, type Delivery, deliverEvent, type WebhookEvent } from '@/lib/adapters/webhooks/deliver';
import type { WebhookTopic } from '@/lib/domain/notifications/topics';
import { Problem } from '@/lib/domain/problem';
import type { Webhooks } from '@/lib/runtime/ports/actions';
import type { Platform } from '../platform/services';

export const secretBinding = (project: string, id: string) => JSON.stringify(['webhook', project, id]);

const SIGNED = `SELECT project, id, url, secret FROM "Webhook" WHERE kind = 'signed'`;

type Stored = { project: string; id: string; url: string; secret: string };

async function send(
  { secrets, instances }: Platform,
  id: string,
  webhook: Stored | null | undefined,
  event: WebhookEvent,
  timeoutMs: number,
) {
  const failed = (error: Problem['details']['cause']): Delivery => ({ state: 'failed', error, transient: false });
  if (!webhook) return failed({ en: `No webhook "${id}" is set up.`, zh: `尚未配置 Webhook“${id}”。` });
  try {
    const secret = secrets.open(webhook.secret, secretBinding(webhook.project, id));
    return await deliverEvent(instances.of(createWebhookAgent), { url: webhook.url, secret }, event, timeoutMs);
  } catch (error) {
    if (error instanceof Problem) return failed(error.details.cause);
    throw error;
  }
}

/** Sends one signed event to a webhook that an admin has set up. */
export async function callWebhook(
  platform: Platform,
  project: string,
  id: string,
  event: WebhookEvent,
  timeoutMs = 15_000,
) {
  const webhook = await platform.db.webhook.findFirst({ where: { project, id, kind: 'signed' } });
  return send(platform, id, webhook, event, timeoutMs);
}

export type CallWebhook = (project: string, id: string, event: WebhookEvent, timeoutMs: number) => Promise<Delivery>;

/** The same for the path of a turn, with the addresses held in memory. */
export async function followWebhooks(platform: Platform): Promise<CallWebhook> {
  let webhooks: Stored[] = [];
  const read = () => select<Stored>(platform.db, SIGNED);
  await platform.changes.followWithSnapshot('webhooks', read, (signed) => {
    webhooks = signed;
  });
  return (project, id, event, timeoutMs) => {
    const webhook = webhooks.find((candidate) => candidate.project === project && candidate.id === id);
    return send(platform, id, webhook, event, timeoutMs);
  };
}

export const lookupsThrough = (call: CallWebhook): Webhooks => ({
  async ask(project, id, event, timeoutMs) {
    const delivery = await call(project, id, { id: randomUUID(), ...event }, timeoutMs);
    if (delivery.state !== 'done') throw new Problem(502, 'webhook_failed', { cause: delivery.error });
    return delivery.result;
  },
});

export const subscribersOf = ({ db }: Platform, project: string, topic: WebhookTopic) =>
  db.webhook.findMany({ where: { project, topics: { has: topic } }, select: { id: true }, orderBy: { id: 'asc' } });
