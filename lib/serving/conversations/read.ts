import { LRUCache } from 'lru-cache';
import type pg from 'pg';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Address, Conversation, PastTurn } from '@/lib/runtime/ports/conversations';
import type { LoggedMessage } from './append';

const RECENT = { turns: 200, bytes: 8_000_000 };
const ARCHIVE = { turns: 500, bytes: 1_000_000 };
const CACHE_BYTES = 32_000_000;

export type SizedTurn = PastTurn & { bytes: number };
type Known = { id: string; length: number; turns: SizedTurn[] };
export type Head = {
  index: number;
  id: string;
  life: number;
  length: number;
  ended: boolean;
  startedAt: Date | null;
  /** Set once its oldest turns have expired: the position of the first that is left. */
  keptFrom: number | null;
  decided: { name: string; state: string; content: string }[] | null;
  summary: string | null;
  summaryThrough: number;
  unseen: string | null;
};

/** The newest of some events that fit a budget, as one JSON text. The turn that crosses the budget is the last one in. */
const newest = (events: string, order: string, { turns, bytes }: typeof RECENT) => `
  SELECT '[' || string_agg(concat('[', position, ',', floor(extract(epoch FROM at) * 1000), ',', bytes, ',', body, ']'), ',' ORDER BY age DESC) || ']'
  FROM (
    SELECT position, at, body, octet_length(body) AS bytes, row_number() OVER back AS age, sum(octet_length(body)) OVER back AS total
    FROM (SELECT position, at, body FROM ${events} AND kind = 'turn' ORDER BY ${order} LIMIT ${turns}) latest
    WINDOW back AS (ORDER BY ${order})
  ) sized WHERE total - bytes < ${bytes}`;

const UNSEEN = `"ConversationEvent" WHERE "conversationId" = head.id AND position > CASE WHEN head.id = wanted.id THEN wanted.length ELSE 0 END`;

export const DECIDED = `SELECT json_agg(latest) FROM (
  SELECT name, state, content FROM "Action" WHERE "conversationId" = head.id AND "decidedBy" IS NOT NULL ORDER BY "createdAt" DESC LIMIT 5) latest`;

const KEPT_FROM = `SELECT coalesce(min(position), head.length + 1) FROM "ConversationEvent" WHERE "conversationId" = head.id AND position > 1`;

const READ = `
  SELECT wanted.index::int - 1 AS index, head.id, head.life, head.length, head.summary, head."summaryThrough",
    head."lastAt" < now() - environment."idleHours" * interval '1 hour' AS ended,
    first.at AS "startedAt", CASE WHEN first.kind = 'expired' THEN (${KEPT_FROM}) END AS "keptFrom",
    (${DECIDED}) AS decided,
    (${newest(UNSEEN, 'position DESC', RECENT)}) AS unseen
  FROM unnest($1::text[], $2::bigint[], $3::int[]) WITH ORDINALITY AS wanted(key, id, length, index)
  CROSS JOIN LATERAL (SELECT * FROM "Conversation" WHERE key = wanted.key ORDER BY life DESC LIMIT 1) head
  LEFT JOIN LATERAL (SELECT at, kind FROM "ConversationEvent" WHERE "conversationId" = head.id AND position = 1 LIMIT 1) first ON true
  JOIN "Environment" environment ON environment.project = head.project AND environment.id = head.environment`;

const OTHER_CONVERSATIONS = `"ConversationEvent" WHERE "conversationId" IN (
  SELECT id FROM "Conversation" WHERE project = $1 AND environment = $2 AND "user" = $3 AND (key, life) <> ($4, $5)
    AND EXISTS (SELECT FROM "ConversationEvent" WHERE "conversationId" = id AND kind = 'turn')
  ORDER BY "lastAt" DESC LIMIT 100)`;
const READ_ARCHIVE = `SELECT (${newest(OTHER_CONVERSATIONS, 'at DESC, position DESC', ARCHIVE)}) AS turns`;
const BEFORE = '"ConversationEvent" WHERE "conversationId" = $1 AND position < $2';
const READ_BEFORE = `SELECT (${newest(BEFORE, 'position DESC', RECENT)}) AS turns`;

const parseTurns = (json: string | null): SizedTurn[] =>
  (JSON.parse(json ?? '[]') as [number, number, number, LoggedMessage[]][]).map(([position, at, bytes, logged]) => ({
    position,
    at,
    bytes,
    messages: logged.flatMap(({ message, brought }) => (brought ? [] : message)),
  }));

export const summaryOf = ({ summary, summaryThrough }: Head) =>
  summary ? { text: JSON.parse(summary), through: summaryThrough } : undefined;

export const decidedOf = ({ decided }: Head) =>
  decided?.map(({ name, state, content }) => ({ action: name, args: JSON.parse(content).args, state }));

/** The same cut as the query's, so that a replica with a warm cache sees what a cold one does. */
export function trimHistory(turns: SizedTurn[]) {
  let [first, bytes] = [turns.length, 0];
  while (first > 0 && bytes < RECENT.bytes && turns.length - first < RECENT.turns) bytes += turns[--first]?.bytes ?? 0;
  return { turns: turns.slice(first), bytes };
}

/** Every read asks the database, which sends only the turns that this replica has not seen. So it is never stale. */
export function createReader(pool: pg.Pool) {
  const cache = new LRUCache<string, Known>({ maxSize: CACHE_BYTES });

  return async (addresses: Address[]): Promise<Conversation[]> => {
    const keys = addresses.map(keyOfAddress);
    const known = keys.map((key) => cache.get(key));
    const { rows } = await pool.query<Head>(READ, [keys, known.map((it) => it?.id), known.map((it) => it?.length)]);
    const heads = new Map(rows.map((head) => [head.index, head]));

    return addresses.map((address, index) => {
      const head = heads.get(index);
      if (!head || head.ended) return { address, generation: head ? head.life + 1 : 0, turns: [] };
      const cached = known[index]?.id === head.id ? known[index].turns : [];
      const { keptFrom } = head;
      const seen = keptFrom ? cached.filter(({ position }) => position >= keptFrom) : cached;
      const { turns, bytes } = trimHistory(seen.concat(parseTurns(head.unseen)));
      const size = bytes + 300 * (turns.length + 1);
      cache.set(keys[index] as string, { id: head.id, length: head.length, turns }, { size });
      const [summary, decided] = [summaryOf(head), decidedOf(head)];
      const isFull = turns.length === RECENT.turns || bytes >= RECENT.bytes;
      const isCut = isFull && (turns[0]?.position ?? 0) > Math.max(head.summaryThrough + 1, keptFrom ?? 0);
      return { address, generation: head.life, turns, isCut, decided, startedAt: head.startedAt?.getTime(), summary };
    });
  };
}

export const readTurnsBefore = async (pool: pg.Pool, conversationId: string, position: number): Promise<PastTurn[]> =>
  parseTurns((await pool.query(READ_BEFORE, [conversationId, position])).rows[0].turns);

export async function readArchive(pool: pg.Pool, { address, generation }: Conversation): Promise<PastTurn[]> {
  // A user whose id had to be altered for storage could be mistaken for another.
  if (!address.user || /[\0\p{Cs}\uFFFD]/u.test(address.user)) return [];
  const { project, environment, user } = address;
  const { rows } = await pool.query(READ_ARCHIVE, [project, environment, user, keyOfAddress(address), generation]);
  return parseTurns(rows[0].turns);
}
