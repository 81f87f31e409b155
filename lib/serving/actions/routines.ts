import { deleteOldReceipts } from '@/lib/adapters/database/receipts';
import { deleteExpiredReplies } from '../conversations/stored-replies';
import { routine } from '../platform/background';

const ABANDONED = `SELECT id FROM "Action" WHERE state = 'running'
  AND coalesce("leaseUntil", "createdAt" + interval '6 seconds') < now() ORDER BY "createdAt" LIMIT 50`;

export const resumeActions = routine({
  name: 'actions.resume',
  everyMs: 1000,
  async run({ db, ports }) {
    for (const { id } of (await db.pool.query(ABANDONED)).rows) void ports.actions.run(id);
  },
});

export const expireStoredReplies = routine({
  name: 'conversations.expire-replies',
  everyMs: 60_000,
  run: async ({ db }) => void (await Promise.all([deleteExpiredReplies(db.pool), deleteOldReceipts(db)])),
});
