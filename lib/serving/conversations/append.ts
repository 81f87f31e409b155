import type pg from 'pg';
import { type Receipt, takeReceipts } from '@/lib/adapters/database/receipts';
import type { ChatMessage, MessageSource } from '@/lib/domain/conversation/message';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Commit, Conversation, Reservation } from '@/lib/runtime/ports/conversations';
import { storableId } from './columns';

type Speaker = 'customer' | 'bot' | 'tool';
export type LoggedMessage = { speaker: Speaker; source: MessageSource; message: ChatMessage };

/** As the spool stores it. `life` is the column that holds a conversation's generation. */
export type LogEntry = {
  event?: {
    conversation: { address: Conversation['address']; life: number };
    kind: 'turn' | 'action';
    subject: string;
    body: string;
    /** When it happened, if that is not now. */
    at?: number;
  };
  reply?: Reservation & { body: string };
};

const speakerOf = ({ role }: ChatMessage): Speaker => (role === 'user' ? 'customer' : role === 'tool' ? 'tool' : 'bot');

export function logEntryOf({ conversation, messages, requestId, reply }: Commit): LogEntry {
  const logged = messages.map(({ source = 'raw', ...message }) => ({ speaker: speakerOf(message), source, message }));
  return {
    event: conversation && {
      conversation: { address: conversation.address, life: conversation.generation },
      kind: 'turn',
      subject: requestId,
      body: JSON.stringify(logged),
    },
    reply: reply && { ...reply.reservation, body: JSON.stringify(reply.body) },
  };
}

// A conversation's row lock hands out positions, so they follow the order of commits on every replica. Rows are locked
// in one order, so that two replicas' batches cannot deadlock.
const appendWhere = (allowed: string) => `
  incoming AS (
    SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::float8[])
      WITH ORDINALITY AS incoming(key, life, project, environment, "user", name, kind, subject, body, at, arrival) WHERE ${allowed}
  ), heads AS (
    INSERT INTO "Conversation" AS head (key, life, project, environment, "user", name, length, "lastAt")
    SELECT key, life, project, environment, "user", name, count(*), now() FROM incoming GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2
    ON CONFLICT (key, life) DO UPDATE SET length = head.length + excluded.length, "lastAt" = now()
    RETURNING id, key, life, length
  )
  INSERT INTO "ConversationEvent" ("conversationId", position, at, kind, subject, body)
  SELECT id, length + 1 - row_number() OVER (PARTITION BY id ORDER BY arrival DESC), coalesce(to_timestamp(at / 1000), now()), kind, subject, body
  FROM incoming JOIN heads USING (key, life)`;

const APPEND = `WITH ${appendWhere('true')}`;
const APPEND_ONCE = `WITH fresh AS (${takeReceipts('VALUES ($11, $12)')}), ${appendWhere('EXISTS (SELECT FROM fresh)')}`;
const WITH_REPLIES = APPEND_ONCE.replace(
  'WITH fresh',
  () => `WITH replies AS (
    UPDATE "StoredReply" stored SET body = made.body FROM unnest($13::text[], $14::text[], $15::text[]) AS made(key, holder, body)
    WHERE stored.key = made.key AND stored.holder = made.holder
  ), fresh`,
);

const columnsOf = (rows: unknown[][], width: number) =>
  Array.from({ length: width }, (_, column) => rows.map((row) => row[column]));

function eventColumns(entries: LogEntry[]) {
  const events: unknown[][] = [];
  for (const { event } of entries) {
    if (!event) continue;
    const { address, life } = event.conversation;
    const names = [address.project, address.environment, storableId(address.user), storableId(address.conversation)];
    events.push([keyOfAddress(address), life, ...names, event.kind, event.subject, event.body, event.at ?? null]);
  }
  return columnsOf(events, 10);
}

/** Appends the events, within a transaction that has its own guard against repeats. */
export const appendQuery = (entries: LogEntry[]): pg.QueryConfig => ({ text: APPEND, values: eventColumns(entries) });

/** One statement for the whole batch: one round trip, one flush to disk, and all or nothing. */
export function appendOnceQuery(entries: LogEntry[], { id, sequence }: Receipt): pg.QueryConfig {
  const values = [...eventColumns(entries), id, sequence];
  const replies = entries.flatMap(({ reply }) => (reply ? [[reply.key, reply.holder, reply.body]] : []));
  return replies.length
    ? { text: WITH_REPLIES, values: [...values, ...columnsOf(replies, 3)] }
    : { text: APPEND_ONCE, values };
}
