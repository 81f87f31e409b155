import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Delivery, deliver, type Event } from '@/lib/adapters/webhooks/deliver';
import { Problem } from '@/lib/domain/problem';
import type { Webhooks } from '@/lib/runtime/actions/ports';
import { job } from '../background';
import type { Core } from '../services';

/** What a webhook can subscribe to. `inbox` is whatever needs a person, and `replies` are those that one approved. */
export const Topic = z.enum(['inbox', 'replies']);
export type Topic = z.infer<typeof Topic>;

export const secretBinding = (project: string, id: string) => JSON.stringify(['webhook', project, id]);

type Stored = { project: string; id: string; url: string; secret: string };

async function send(
  { secrets }: Core,
  id: string,
  webhook: Stored | null | undefined,
  event: Event,
  timeoutMs: number,
) {
  const failed = (error: Problem['details']['cause']): Delivery => ({ state: 'failed', error, transient: false });
  if (!webhook) return failed({ en: `No webhook "${id}" is set up.`, zh: `尚未配置 Webhook“${id}”。` });
  try {
    const secret = secrets.open(webhook.secret, secretBinding(webhook.project, id));
    return await deliver({ url: webhook.url, secret }, event, timeoutMs);
  } catch (error) {
    if (error instanceof Problem) return failed(error.details.cause);
    throw error;
  }
}

/** Sends one signed event to a webhook that an admin has set up. */
export async function callWebhook(core: Core, project: string, id: string, event: Event, timeoutMs = 15_000) {
  const webhook = await core.db.webhook.findUnique({ where: { project_id: { project, id } } });
  return send(core, id, webhook, event, timeoutMs);
}

export type CallWebhook = (project: string, id: string, event: Event, timeoutMs: number) => Promise<Delivery>;

/** The same for the path of a turn, with the addresses held in memory. */
export async function followWebhooks(core: Core): Promise<CallWebhook> {
  let webhooks: Stored[] = [];
  await core.changes.follow(async () => {
    webhooks = await core.db.webhook.findMany();
  });
  return (project, id, event, timeoutMs) => {
    const webhook = webhooks.find((candidate) => candidate.project === project && candidate.id === id);
    return send(core, id, webhook, event, timeoutMs);
  };
}

export const lookupsThrough = (call: CallWebhook): Webhooks => ({
  async ask(project, id, event, timeoutMs) {
    const delivery = await call(project, id, { id: randomUUID(), ...event }, timeoutMs);
    if (delivery.state !== 'done') throw new Problem(502, 'webhook_failed', { cause: delivery.error });
    return delivery.result;
  },
});

export const deliverNotice = job<{ project: string; webhook: string; event: Event }>({
  name: 'webhooks.notice',
  timeoutSeconds: 30,
  async run({ project, webhook, event }, services) {
    const delivery = await callWebhook(services, project, webhook, event);
    if (delivery.state !== 'done' && delivery.transient) throw new Error(delivery.error.en);
  },
});

export const subscribersOf = ({ db }: Core, project: string, topic: Topic) =>
  db.webhook.findMany({ where: { project, topics: { has: topic } }, select: { id: true }, orderBy: { id: 'asc' } });

/** Tells the topic's subscribers, with retries. `data` waits in the queue, so it holds ids and no customer's words. */
export async function notify(core: Core, project: string, topic: Topic, type: string, data: object) {
  try {
    for (const { id } of await subscribersOf(core, project, topic))
      await core.enqueue(deliverNotice, { project, webhook: id, event: { id: randomUUID(), type, data } });
  } catch (error) {
    core.log.error({ err: error, type }, 'Could not queue a notice');
  }
}
