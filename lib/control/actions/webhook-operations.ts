import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Webhook } from '@/lib/adapters/database/generated/client';
import { newSigningSecret } from '@/lib/adapters/webhooks/deliver';
import { worded } from '@/lib/domain/parse';
import { notFound } from '@/lib/domain/problem';
import { WebhookId } from '@/lib/domain/prompt/sections/actions';
import { audit } from '../audit/audit';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';
import { callWebhook, secretBinding, Topic } from './webhooks';

const WEBHOOK = { en: 'webhook', zh: 'Webhook' };

const Address = z
  .url({ protocol: /^https?$/, normalize: true, abort: true })
  .max(2000)
  .refine(
    (url) => !new URL(url).username && !new URL(url).password,
    worded({
      en: 'Leave the user name and password out of the address: each call is signed instead.',
      zh: '网址中请勿包含用户名和密码，每次调用都带有签名。',
    }),
  );

const Secret = z
  .string()
  .refine(
    (secret) => /^whsec_(?=.{32,88}$)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(secret),
    worded({ en: 'Use whsec_ and 24 to 64 bytes in base64.', zh: '格式应为 whsec_ 加上 24 到 64 字节的 base64。' }),
  );

const WebhookView = z.object({ id: z.string(), url: z.string(), topics: z.array(Topic), updatedAt: Moment });
const view = ({ id, url, topics, updatedAt }: Webhook) => ({ id, url, topics: topics as Topic[], updatedAt });

/** A path or a query may hold a token, so the audit log gets only the host. */
const audited = ({ url, topics }: Webhook) => ({ host: new URL(url).host, topics });

export const listWebhooks = operation({
  name: 'webhooks.list',
  summary: 'The webhooks, without their secrets',
  route: 'GET /webhooks',
  permission: 'connection:manage',
  input: z.object(paging),
  output: listOf(WebhookView),
  async handler({ limit, cursor }, { db, project }) {
    const found = await db.webhook.findMany({
      where: { project, id: { gt: cursor } },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    return pageOf(found.map(view), limit, ({ id }) => id);
  },
});

export const saveWebhook = operation({
  name: 'webhooks.save',
  summary: 'Add or change a webhook. A new signing secret is shown once.',
  route: 'PUT /webhooks/{id}',
  permission: 'connection:manage',
  input: z.object({
    id: WebhookId,
    url: Address,
    topics: z.array(Topic).max(10).optional(),
    secret: Secret.optional().describe('Your own signing secret. Otherwise one is made.'),
    rotate: z.boolean().optional().describe('Replace the signing secret'),
  }),
  output: WebhookView.extend({ secret: z.string().optional() }),
  handler: ({ id, url, topics, secret: own, rotate }, context) =>
    context.db.$transaction(async (tx) => {
      const { project, secrets } = context;
      const where = { project_id: { project, id } };
      const before = await tx.webhook.findUnique({ where });
      const secret = own ?? newSigningSecret();
      const sealed = secrets.seal(secret, secretBinding(project, id));
      const saved = await tx.webhook.upsert({
        where,
        create: { project, id, url, topics: topics ?? [], secret: sealed },
        update: { url, topics, ...((own || rotate) && { secret: sealed }) },
      });
      const newSecret = saved.secret === sealed;
      await audit(tx, context, {
        action: 'webhook.saved',
        subject: `webhook:${id}`,
        before: before ? audited(before) : undefined,
        after: { ...audited(saved), newSecret },
      });
      return { ...view(saved), ...(newSecret && !own && { secret }) };
    }),
});

export const testWebhook = operation({
  name: 'webhooks.test',
  summary: 'Send a signed "webhook.test" event',
  route: 'POST /webhooks/{id}/test',
  permission: 'connection:manage',
  input: z.object({ id: WebhookId }),
  output: z.object({ ok: z.boolean(), ms: z.number(), error: z.string().optional() }),
  async handler({ id }, context) {
    const started = Date.now();
    const event = { id: randomUUID(), type: 'webhook.test', data: { webhook: id } };
    const delivery = await callWebhook(context, context.project, id, event);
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
      await audit(tx, context, { action: 'webhook.removed', subject: `webhook:${id}` });
      return { id };
    }),
});
