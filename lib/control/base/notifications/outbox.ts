import { Prisma } from '@/lib/adapters/database/client';
import type { Notice, Webhook } from '@/lib/adapters/database/generated/client';
import { CHAT_SERVICES } from '@/lib/adapters/notifications/chat';
import type { ChatKind } from '@/lib/domain/notifications/topics';
import { DAY_MS } from '@/lib/domain/time';
import { routine } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';
import { sendNotification } from './send';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 600_000;
const GIVE_UP_MS = DAY_MS;

const DUE = `SELECT DISTINCT project, webhook FROM "Notice" WHERE state = 'waiting' AND "dueAt" <= now()`;

const TAKE_TURN = `UPDATE "Webhook" SET "restUntil" = now() + $3 * interval '1 millisecond'
  WHERE project = $1 AND id = $2 AND "restUntil" <= now()`;

/** The new `dueAt` is a lease: if this process dies, another tries again then. Alerts go before the rest. */
const CLAIM = `UPDATE "Notice" SET tries = tries + 1, "dueAt" = now() + interval '1 minute' WHERE id = (
    SELECT id FROM "Notice" AS notification WHERE state = 'waiting' AND project = $1 AND webhook = $2 AND "dueAt" <= now()
      AND NOT EXISTS (SELECT FROM "Notice" WHERE state = 'waiting' AND project = $1 AND webhook = $2
        AND thread = notification.thread AND position < notification.position)
    ORDER BY kind LIKE 'alert.%' DESC, position LIMIT 1 FOR UPDATE SKIP LOCKED
  ) RETURNING *`;

/** Sends the next message that is due, and says whether it is worth going on. */
async function sendNext(platform: Platform, webhook: Webhook) {
  const { pool, notice: notifications } = platform.db;
  const key = [webhook.project, webhook.id];
  const gapMs = CHAT_SERVICES[webhook.kind as ChatKind]?.gapMs;
  if (gapMs && !(await pool.query(TAKE_TURN, [...key, gapMs])).rowCount) return false;
  const [notification] = (await pool.query<Notice>(CLAIM, key)).rows;
  if (!notification) return false;

  const where = { id: notification.id };
  const delivery = await sendNotification(platform, webhook, {
    ...notification,
    content: JSON.parse(notification.content),
  });
  if (delivery.state === 'done') {
    await notifications.updateMany({ where, data: { state: 'sent', error: Prisma.DbNull } });
    return true;
  }
  const { error, transient, retryAfterMs = 0 } = delivery;
  const wait = Math.min(LONGEST_RETRY_MS, Math.max(retryAfterMs, FIRST_RETRY_MS * 2 ** (notification.tries - 1)));
  const state = transient && Date.now() - +notification.createdAt < GIVE_UP_MS ? 'waiting' : 'failed';
  await notifications.updateMany({ where, data: { state, error, dueAt: new Date(Date.now() + wait) } });
  if (state === 'failed')
    platform.log.warn({ webhook: webhook.id, kind: notification.kind }, 'A message could not be delivered');
  return false;
}

async function drain(platform: Platform, project: string, id: string) {
  // Read afresh for each message, so that a new address takes effect at once.
  for (;;) {
    const webhook = await platform.db.webhook.findFirst({ where: { project, id } });
    if (!webhook) return platform.db.notice.deleteMany({ where: { project, webhook: id } });
    if (!(await sendNext(platform, webhook))) return;
  }
}

const drainingWebhooks = () => new Set<string>();

export const sendNotifications = routine({
  name: 'alerts.send',
  everyMs: 500,
  async run(platform) {
    const draining = platform.instances.of(drainingWebhooks);
    for (const { project, webhook } of (await platform.db.pool.query(DUE)).rows) {
      const key = JSON.stringify([project, webhook]);
      if (draining.has(key)) continue;
      draining.add(key);
      // Not awaited, so that one slow receiver holds up no other.
      void drain(platform, project, webhook)
        .catch((error) => platform.log.warn({ err: error, webhook }, 'Could not work through the outbox'))
        .finally(() => draining.delete(key));
    }
  },
});
