import type pg from 'pg';
import { type Receipt, takeReceipts } from '@/lib/adapters/database/receipts';
import type { ChatMessage, MessageSource } from '@/lib/domain/conversation/message';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Commit, Conversation, Reservation } from '@/lib/runtime/ports/conversations';
import type { Described } from '@/lib/runtime/ports/responses';
import { storableId } from './columns';

type Speaker = 'customer' | 'bot' | 'tool';
/** What a response `brought` as its past was not said in that turn. */
export type LoggedMessage = { speaker: Speaker; source: MessageSource; message: ChatMessage; brought?: true };

/** As the spool stores it. `life` is the column that holds a conversation's generation. */
export type LogEntry = {
  event?: {
    conversation: { address: Conversation['address']; life: number };
    kind: 'turn' | 'action' | 'response';
    subject: string;
    body: string;
    /** When it happened, if that is not now. */
    at?: number;
    response?: Described & { id: string; previous?: string };
  };
  reply?: Reservation & { body: string };
};

const speakerOf = ({ role }: ChatMessage): Speaker => (role === 'user' ? 'customer' : role === 'tool' ? 'tool' : 'bot');

const loggedOf = ({ source = 'raw', ...message }: Commit['messages'][number]) => ({
  speaker: speakerOf(message),
  source,
  message,
});

export function logEntryOf({ conversation, messages, requestId, reply, response }: Commit): LogEntry {
  const brought = response?.brought.map((message) => ({ ...loggedOf(message), brought: true })) ?? [];
  return {
    event: conversation && {
      conversation: { address: conversation.address, life: conversation.generation },
      kind: response?.isPassedThrough ? 'response' : 'turn',
      subject: requestId,
      body: JSON.stringify([...brought, ...messages.map(loggedOf)]),
      response: response && {
        id: response.id,
        previous: response.previous,
        output: response.output,
        response: response.response,
      },
    },
    reply: reply && { ...reply.reservation, body: JSON.stringify(reply.body) },
  };
}

// A conversation's row lock hands out positions, so they follow the order of commits on every replica. Rows are locked
// in one order, so that two replicas' batches cannot deadlock.
const appendWhere = (allowed: string) => `
  incoming AS (
    SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::float8[],
      $11::text[], $12::text[], $13::text[], $14::text[])
      WITH ORDINALITY AS incoming(key, life, project, environment, "user", name, kind, subject, body, at, "responseId", "previousId", output, response, arrival)
    WHERE ${allowed}
  ), heads AS (
    INSERT INTO "Conversation" AS head (key, life, project, environment, "user", name, length, "lastAt")
    SELECT key, life, project, environment, "user", name, count(*), now() FROM incoming GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2
    ON CONFLICT (key, life) DO UPDATE SET length = head.length + excluded.length, "lastAt" = now()
    RETURNING id, key, life, length
  )
  INSERT INTO "ConversationEvent" ("conversationId", position, at, kind, subject, body, "responseId", "previousId", output, response)
  SELECT id, length + 1 - row_number() OVER (PARTITION BY id ORDER BY arrival DESC), coalesce(to_timestamp(at / 1000), now()), kind, subject, body,
    "responseId", "previousId", output, response
  FROM incoming JOIN heads USING (key, life)`;

const APPEND = `WITH ${appendWhere('true')}`;
const APPEND_ONCE = `WITH fresh AS (${takeReceipts('VALUES ($15, $16)')}), ${appendWhere('EXISTS (SELECT FROM fresh)')}`;
const WITH_REPLIES = APPEND_ONCE.replace(
  'WITH fresh',
  () => `WITH replies AS (
    UPDATE "StoredReply" stored SET body = made.body FROM unnest($17::text[], $18::text[], $19::text[]) AS made(key, holder, body)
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
    const { id = null, previous = null, output = null, response = null } = event.response ?? {};
    const content = [event.kind, event.subject, event.body, event.at ?? null, id, previous, output, response];
    events.push([keyOfAddress(address), life, ...names, ...content]);
  }
  return columnsOf(events, 14);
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
