import { Prisma } from '@/lib/adapters/database/client';
import type { Notice, Webhook } from '@/lib/adapters/database/generated/client';
import { CHAT_SERVICES } from '@/lib/adapters/notifications/chat';
import type { ChatKind } from '@/lib/domain/notifications/topics';
import { DAY_MS } from '@/lib/domain/time';
import { routine } from '@/lib/serving/platform/background';
import type { Core } from '@/lib/serving/platform/services';
import { sendNotice } from './send';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 600_000;
const GIVE_UP_MS = DAY_MS;

const DUE = `SELECT DISTINCT project, webhook FROM "Notice" WHERE state = 'waiting' AND "dueAt" <= now()`;

const TAKE_TURN = `UPDATE "Webhook" SET "restUntil" = now() + $3 * interval '1 millisecond'
  WHERE project = $1 AND id = $2 AND "restUntil" <= now()`;

/** The new `dueAt` is a lease: if this process dies, another tries again then. Alerts go before the rest. */
const CLAIM = `UPDATE "Notice" SET tries = tries + 1, "dueAt" = now() + interval '1 minute' WHERE id = (
    SELECT id FROM "Notice" AS notice WHERE state = 'waiting' AND project = $1 AND webhook = $2 AND "dueAt" <= now()
      AND NOT EXISTS (SELECT FROM "Notice" WHERE state = 'waiting' AND project = $1 AND webhook = $2
        AND thread = notice.thread AND position < notice.position)
    ORDER BY kind LIKE 'alert.%' DESC, position LIMIT 1 FOR UPDATE SKIP LOCKED
  ) RETURNING *`;

/** Sends the next message that is due, and says whether it is worth going on. */
async function sendNext(core: Core, webhook: Webhook) {
  const { pool, notice: notices } = core.db;
  const key = [webhook.project, webhook.id];
  const gapMs = CHAT_SERVICES[webhook.kind as ChatKind]?.gapMs;
  if (gapMs && !(await pool.query(TAKE_TURN, [...key, gapMs])).rowCount) return false;
  const [notice] = (await pool.query<Notice>(CLAIM, key)).rows;
  if (!notice) return false;

  const where = { id: notice.id };
  const delivery = await sendNotice(core, webhook, { ...notice, content: JSON.parse(notice.content) });
  if (delivery.state === 'done') {
    await notices.updateMany({ where, data: { state: 'sent', error: Prisma.DbNull } });
    return true;
  }
  const { error, transient, retryAfterMs = 0 } = delivery;
  const wait = Math.min(LONGEST_RETRY_MS, Math.max(retryAfterMs, FIRST_RETRY_MS * 2 ** (notice.tries - 1)));
  const state = transient && Date.now() - +notice.createdAt < GIVE_UP_MS ? 'waiting' : 'failed';
  await notices.updateMany({ where, data: { state, error, dueAt: new Date(Date.now() + wait) } });
  if (state === 'failed') core.log.warn({ webhook: webhook.id, kind: notice.kind }, 'A message could not be delivered');
  return false;
}

async function drain(core: Core, project: string, id: string) {
  // Read afresh for each message, so that a new address takes effect at once.
  for (;;) {
    const webhook = await core.db.webhook.findFirst({ where: { project, id } });
    if (!webhook) return core.db.notice.deleteMany({ where: { project, webhook: id } });
    if (!(await sendNext(core, webhook))) return;
  }
}

const drainingWebhooks = () => new Set<string>();

export const sendNotices = routine({
  name: 'alerts.send',
  everyMs: 500,
  async run(core) {
    const draining = core.instances.of(drainingWebhooks);
    for (const { project, webhook } of (await core.db.pool.query(DUE)).rows) {
      const key = JSON.stringify([project, webhook]);
      if (draining.has(key)) continue;
      draining.add(key);
      // Not awaited, so that one slow receiver holds up no other.
      void drain(core, project, webhook)
        .catch((error) => core.log.warn({ err: error, webhook }, 'Could not work through the outbox'))
        .finally(() => draining.delete(key));
    }
  },
});
