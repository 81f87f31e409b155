import type { Database, Transaction } from '@/lib/adapters/database/client';
import { readErased } from '@/lib/adapters/database/erasures';
import { type Receipt, writeOnce } from '@/lib/adapters/database/receipts';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import { isResponseId } from '@/lib/runtime/turn/chain';
import { appendQuery, type LogEntry } from './append';

/** Entries that were committed to the spool at the time `at`. */
export type SpooledEntries = { receipt: Receipt; at: number; entries: LogEntry[] };

const GENERATIONS = `
  SELECT wanted.key, head.life + (head."lastAt" < to_timestamp(wanted.at / 1000) - "idleHours" * interval '1 hour')::int AS life
  FROM unnest($1::text[], $2::float8[]) AS wanted(key, at)
  CROSS JOIN LATERAL (SELECT * FROM "Conversation" WHERE key = wanted.key ORDER BY life DESC LIMIT 1) head
  JOIN "Environment" environment ON environment.project = head.project AND environment.id = head.environment`;

const STORE_REPLIES = `
  INSERT INTO "StoredReply" AS stored (key, project, "user", digest, holder, body, "leaseUntil", "createdAt")
  SELECT DISTINCT ON (key) *, now(), now()
  FROM json_to_recordset($1::json) AS made(key text, project text, "user" text, digest text, holder text, body text)
  ORDER BY key
  ON CONFLICT (key) DO UPDATE SET digest = excluded.digest, holder = excluded.holder, body = excluded.body
  WHERE stored.body IS NULL`;

/** A replica without the database cannot tell whether a conversation had ended, so that is decided now. */
async function appendEvents(tx: Transaction, records: SpooledEntries[]) {
  const events = records.flatMap(({ at, entries }) =>
    entries.flatMap(({ event }) => (event ? { ...event, at, key: keyOfAddress(event.conversation.address) } : [])),
  );
  // A chain of responses never ends by being idle.
  const named = events.filter(({ conversation }) => !isResponseId(conversation.address.conversation));
  const firstAt = new Map(named.toReversed().map(({ key, at }) => [key, at]));
  const [keys, times] = [[...firstAt.keys()], [...firstAt.values()]];
  const found = await tx.$queryRawUnsafe<{ key: string; life: number }[]>(GENERATIONS, keys, times);
  const generations = new Map(found.map(({ key, life }) => [key, life]));
  const { text, values = [] } = appendQuery(
    events.map((event) => ({
      event: { ...event, conversation: { address: event.conversation.address, life: generations.get(event.key) ?? 0 } },
    })),
  );
  await tx.$executeRawUnsafe(text, ...values);
}

/** Leaves out the entries of customers who have been erased since. */
export async function deliverSpooledEntries(db: Database, records: SpooledEntries[]) {
  const erased = await readErased(db, Math.min(...records.map(({ at }) => at)));
  const kept = records.map((record) => ({
    ...record,
    entries: record.entries.filter(({ event, reply }) => {
      const whose = event?.conversation.address ?? reply;
      return !whose || !erased.covers(whose, record.at);
    }),
  }));
  await writeOnce(db, kept, async (tx, fresh) => {
    const replies = fresh.flatMap(({ entries }) => entries.flatMap(({ reply }) => reply ?? []));
    if (replies.length) await tx.$executeRawUnsafe(STORE_REPLIES, JSON.stringify(replies));
    await appendEvents(tx, fresh);
  });
}
