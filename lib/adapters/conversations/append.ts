import type pg from 'pg';
import type { Message, Source } from '@/lib/domain/conversation/message';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Commit, Conversation } from '@/lib/runtime/ports/conversations';
import { label } from './columns';

export type Speaker = 'customer' | 'bot' | 'tool';
export type LoggedMessage = { speaker: Speaker; source: Source; message: Message };

export type Entry = {
  event?: {
    conversation: Pick<Conversation, 'address' | 'life'>;
    kind: 'turn' | 'action';
    subject: string;
    body: string;
  };
  reply?: { key: string; holder: string; body: string };
};

const speakerOf = ({ role }: Message): Speaker => (role === 'user' ? 'customer' : role === 'tool' ? 'tool' : 'bot');

export function entryOf({ conversation, messages, requestId, reply }: Commit): Entry {
  const logged = messages.map(({ source = 'raw', ...message }) => ({ speaker: speakerOf(message), source, message }));
  return {
    event: conversation && { conversation, kind: 'turn', subject: requestId, body: JSON.stringify(logged) },
    reply: reply && { ...reply.reservation, body: JSON.stringify(reply.body) },
  };
}

// A conversation's row lock hands out positions, so they follow the order of commits on every replica. Rows are locked
// in one order, so that two replicas' batches cannot deadlock.
const APPEND = `
  WITH news AS (
    SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[])
      WITH ORDINALITY AS news(key, life, project, environment, "user", name, kind, subject, body, arrival)
  ), heads AS (
    INSERT INTO "Conversation" AS head (key, life, project, environment, "user", name, length, "lastAt")
    SELECT key, life, project, environment, "user", name, count(*), now() FROM news GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2
    ON CONFLICT (key, life) DO UPDATE SET length = head.length + excluded.length, "lastAt" = now()
    RETURNING id, key, life, length
  )
  INSERT INTO "ConversationEvent" ("conversationId", position, at, kind, subject, body)
  SELECT id, length + 1 - row_number() OVER (PARTITION BY id ORDER BY arrival DESC), now(), kind, subject, body
  FROM news JOIN heads USING (key, life)`;

const WITH_REPLIES = APPEND.replace(
  'WITH news',
  `WITH replies AS (
    UPDATE "StoredReply" stored SET body = made.body FROM unnest($10::text[], $11::text[], $12::text[]) AS made(key, holder, body)
    WHERE stored.key = made.key AND stored.holder = made.holder
  ), news`,
);

const columnsOf = (rows: unknown[][], width: number) =>
  Array.from({ length: width }, (_, column) => rows.map((row) => row[column]));

/** One statement for the whole batch: one round trip, one flush to disk, and all or nothing. */
export function appendQuery(entries: Entry[]): pg.QueryConfig {
  const events: unknown[][] = [];
  const replies: unknown[][] = [];
  for (const { event, reply } of entries) {
    if (reply) replies.push([reply.key, reply.holder, reply.body]);
    if (!event) continue;
    const { address, life } = event.conversation;
    const names = [address.project, address.environment, label(address.user), label(address.conversation)];
    events.push([keyOfAddress(address), life, ...names, event.kind, event.subject, event.body]);
  }
  return replies.length
    ? { text: WITH_REPLIES, values: [...columnsOf(events, 9), ...columnsOf(replies, 3)] }
    : { text: APPEND, values: columnsOf(events, 9) };
}
