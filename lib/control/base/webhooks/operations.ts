import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Webhook } from '@/lib/adapters/database/generated/client';
import { sendNotification } from '@/lib/control/base/notifications/send';
import { defaultTopics, Mail, WebhookKind, WebhookTopic } from '@/lib/domain/notifications/topics';
import { notFound } from '@/lib/domain/problem';
import { WebhookId } from '@/lib/domain/prompt/sections/actions';
import { LOCALES } from '@/lib/domain/wording';
import { secretBinding } from '@/lib/serving/webhooks/call';
import { audit } from '../audit/audit';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';
import { BaseState, lockSettings, refuseStale } from '../stale';
import { destinationOf, WebhookInput } from './address';

const WEBHOOK = { en: 'webhook', zh: 'Webhook' };
const TEST = {
  title: { en: 'A test message', zh: '测试消息' },
  body: { en: 'Messages from Reins arrive here.', zh: 'Reins 的消息会发送到这里。' },
};

const WebhookView = z.object({
  id: z.string(),
  kind: WebhookKind,
  url: z.string().describe('Of a chat service only the origin, since the rest is a credential'),
  topics: z.array(WebhookTopic),
  locale: z.enum(LOCALES),
  mail: Mail.nullable(),
  updatedAt: Moment,
});
const view = ({ id, kind, url, topics, locale, mail, updatedAt }: Webhook) =>
  ({ id, kind, url, topics, locale, mail, updatedAt }) as z.input<typeof WebhookView>;

/** A path or a query may hold a token, so the audit log gets only the host. */
const audited = ({ kind, url, topics }: Webhook) => ({ kind, host: new URL(url).host, topics });

export const listWebhooks = operation({
  name: 'webhooks.list',
  summary: 'The webhooks, without their secrets',
  route: 'GET /webhooks',
  permission: 'connection:manage',
  input: z.object({ kind: WebhookKind.optional(), ...paging }),
  output: listOf(WebhookView.extend({ needsKey: z.boolean().describe('It was stored under another secret') })),
  async handler({ kind, limit, cursor }, { db, project, secrets }) {
    const found = await db.webhook.findMany({
      where: { project, kind, id: { gt: cursor } },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    const items = found.map((one) => ({
      ...view(one),
      needsKey: !secrets.opens(one.secret, secretBinding(project, one.id)),
    }));
    return pageOf(items, limit, ({ id }) => id);
  },
});

export const saveWebhook = operation({
  name: 'webhooks.save',
  summary: 'Add or change a webhook. A new signing secret is shown once.',
  route: 'PUT /webhooks/{id}',
  permission: 'connection:manage',
  input: WebhookInput.extend({ base: BaseState }),
  output: WebhookView.extend({ secret: z.string().optional() }),
  handler: ({ base, ...input }, context) =>
    context.db.$transaction(async (tx) => {
      const { project, origin } = context;
      const { id, topics, locale } = input;
      const where = { project_id: { project, id } };
      await lockSettings(tx, project);
      const before = await tx.webhook.findUnique({ where });
      refuseStale(base, before && view(before));
      const { madeSecret, ...address } = destinationOf(input, before, context);
      const saved = await tx.webhook.upsert({
        where,
        create: {
          project,
          id,
          origin,
          topics: topics ?? defaultTopics(address.kind),
          locale: locale ?? context.locale,
          ...address,
        },
        update: { origin, topics, locale, ...address },
      });
      const newSecret = saved.secret !== before?.secret;
      await audit(tx, context, {
        action: 'webhook.saved',
        subject: `webhook:${id}`,
        before: before ? audited(before) : undefined,
        after: { ...audited(saved), newSecret },
      });
      return { ...view(saved), secret: madeSecret };
    }),
});

export const testWebhook = operation({
  name: 'webhooks.test',
  summary: 'Send a "webhook.test" message',
  route: 'POST /webhooks/{id}/test',
  permission: 'connection:manage',
  input: z.object({ id: WebhookId }),
  output: z.object({ ok: z.boolean(), ms: z.number(), error: z.string().optional() }),
  async handler({ id }, context) {
    const webhook = await context.db.webhook.findFirst({ where: { project: context.project, id } });
    if (!webhook) throw notFound(WEBHOOK, id);
    const started = Date.now();
    const { email } = await context.db.user.findUniqueOrThrow({ where: { id: context.actor.userId } });
    const recipients = [...(webhook.mail?.to ?? []), email];
    const content = { ...TEST, link: '/settings/alerts', data: { webhook: id }, recipients };
    const delivery = await sendNotification(context, webhook, { id: randomUUID(), kind: 'webhook.test', content });
    const ms = Date.now() - started;
    return delivery.state === 'done' ? { ok: true, ms } : { ok: false, ms, error: delivery.error[context.locale] };
  },
});

export const removeWebhook = operation({
  name: 'webhooks.remove',
  summary: 'Remove a webhook. Actions that still name it fail, and go to the inbox.',
  route: 'DELETE /webhooks/{id}',
  permission: 'connection:manage',
  input: z.object({ id: WebhookId }),
  output: z.object({ id: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const { count } = await tx.webhook.deleteMany({ where: { project: context.project, id } });
      if (!count) throw notFound(WEBHOOK, id);
      await tx.notice.deleteMany({ where: { project: context.project, webhook: id } });
      await audit(tx, context, { action: 'webhook.removed', subject: `webhook:${id}` });
      return { id };
    }),
});
