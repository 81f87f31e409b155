import type { Database } from '@/lib/adapters/database/client';

const BATCH = 100;

// The first event stays, emptied, because it tells when the conversation began. A summary is built on the one before
// it, so it holds something of every earlier turn, and goes too. The next turns make a new one from what is left.
const EXPIRE = `
  WITH due AS (
    SELECT id FROM "Conversation" head WHERE project = $1 AND (
      SELECT at FROM "ConversationEvent" WHERE "conversationId" = head.id AND kind <> 'expired' ORDER BY position LIMIT 1
    ) < $2 LIMIT ${BATCH} FOR NO KEY UPDATE SKIP LOCKED
  ), emptied AS (
    UPDATE "ConversationEvent" SET kind = 'expired', subject = '', body = '[]' FROM due
    WHERE "conversationId" = due.id AND position = 1
  ), deleted AS (
    DELETE FROM "ConversationEvent" USING due WHERE "conversationId" = due.id AND position > 1 AND at < $2
  )
  UPDATE "Conversation" head SET summary = NULL, "summaryThrough" = 0 FROM due WHERE head.id = due.id`;

/** A conversation that never goes idle never ends, so its old turns go one by one. */
export async function expireOldTurns(db: Database, project: string, before: Date) {
  while ((await db.pool.query(EXPIRE, [project, before])).rowCount);
}
