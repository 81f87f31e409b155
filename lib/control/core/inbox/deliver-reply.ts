import type { HeldReply } from '@/lib/adapters/database/generated/client';
import { Problem } from '@/lib/domain/problem';
import { hooksFor } from '@/lib/serving/platform/hooks';
import type { Services } from '@/lib/serving/platform/services';
import { callWebhook, subscribersOf } from '@/lib/serving/webhooks/call';

const TRY_AGAIN = {
  failed: { en: 'The reply is still in the inbox. Try again later.', zh: '这条回复仍在收件箱中，请稍后重试。' },
  unknown: {
    en: 'The reply is still in the inbox, but may have reached the customer. Check before you change or discard it.',
    zh: '这条回复仍在收件箱中，但可能已经发到客户那里。修改或弃用之前请先核实。',
  },
};

/**
 * Offers a reply to each webhook that does not have it yet, and gives those that still lack it. It throws if none took
 * it. The event's id is the reply's, so a receiver whose answer was lost can drop the second try.
 */
export async function deliverReply(services: Services, held: HeldReply, reply: string): Promise<string[]> {
  const isFirst = held.state === 'waiting';
  if (isFirst) for (const send of hooksFor('sendHeldReply')) if (await send(services, held, reply)) return [];
  const { id, project, environment, prompt, requestId, user, conversation } = held;
  const data = { id, reply, project, environment, prompt, requestId, user, conversation };
  const webhooks = (await subscribersOf(services, project, 'replies'))
    .map((webhook) => webhook.id)
    .filter((webhook) => isFirst || held.unreached.includes(webhook));
  const tries = webhooks.map(async (webhook) => {
    const delivery = await callWebhook(services, project, webhook, { id, type: 'reply.approved', data });
    return delivery.state === 'done' ? [] : { webhook, ...delivery };
  });
  const failures = (await Promise.all(tries)).flat();
  const worst = failures.find(({ state }) => state === 'unknown') ?? failures[0];
  if (worst && failures.length === webhooks.length)
    throw new Problem(502, 'webhook_failed', { cause: worst.error, fix: TRY_AGAIN[isFirst ? worst.state : 'failed'] });
  return failures.map(({ webhook }) => webhook);
}
