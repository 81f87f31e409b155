import { LRUCache } from 'lru-cache';
import type pg from 'pg';
import { Problem } from '@/lib/domain/problem';
import { DAY_MS } from '@/lib/domain/time';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Address, Conversation } from '@/lib/runtime/ports/conversations';
import type { Branch, Scope, StoredResponses } from '@/lib/runtime/ports/responses';
import { isResponseId } from '@/lib/runtime/turn/chain';
import { branchOf, type Link, readBranch } from './branch';
import type { Ask } from './stored-replies';

const CACHE_BYTES = 32_000_000;

const FROM = `FROM "ConversationEvent" JOIN "Conversation" head ON head.id = "conversationId"
  WHERE "responseId" = ANY($1) AND project = $2 AND environment = $3 AND output IS NOT NULL`;
const WHOSE = `"responseId" AS id, key, name, "user"`;
const OUTPUTS = `SELECT ${WHOSE}, CASE WHEN sum(octet_length(output)) OVER () <= $4 THEN output END AS output ${FROM}`;
const GET = `SELECT ${WHOSE}, output, response ${FROM}`;

// Its links stay, for the responses that continue it. A turn of a conversation that the app named stays in that history.
const DELETE = `
  WITH emptied AS (
    UPDATE "ConversationEvent" SET output = NULL, response = NULL, body = CASE WHEN $2 AND kind = 'turn' THEN body ELSE '[]' END
    WHERE "responseId" = $1 RETURNING "conversationId"
  )
  UPDATE "Conversation" SET summary = NULL, "summaryThrough" = 0 FROM emptied WHERE id = "conversationId" AND NOT $2`;

type Found = { id: string; key: string; name: string; output: string; response: string };

/** `spooled` is the number of the spool file that took it, if one did. */
type Recent = Link & { address: Address; generation: number; output: string; response?: string; spooled: number };

const unreachable = () =>
  new Problem(503, 'database_unavailable', {
    cause: {
      en: 'The earlier response cannot be reached while the database is away.',
      zh: '数据库暂时不可用，无法读取之前的响应。',
    },
    fix: { en: 'Try again, or send the whole history as input.', zh: '请重试，或在 input 中发送完整的历史。' },
    retryAfterSeconds: 1,
  });

const owns = (scope: Scope, { key, name }: Pick<Found, 'key' | 'name'>) =>
  scope.anyUser || key === keyOfAddress({ ...scope, conversation: name });

type Around = {
  pool: pg.Pool;
  ask: Ask;
  spool: { catchUp(): unknown; readonly delivered: number };
  recall(address: Address): Conversation;
};

/** Responses in the conversation log. Without the database, those that this replica lately made or read stand in. */
export function createStoredResponses({ pool, ask, spool, recall }: Around) {
  const recent = new LRUCache<string, Recent>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body, output, response = '' }) => body.length + output.length + response.length + 500,
    ttl: DAY_MS,
  });

  function remembered({ project, environment, user, anyUser }: Scope, id: string) {
    const found = recent.get(id);
    const { address } = found ?? {};
    const isOwn = address?.project === project && address.environment === environment;
    return isOwn && (anyUser || address.user === user) && found?.output ? found : undefined;
  }

  const isSpooled = (id: string) => (recent.peek(id)?.spooled ?? 0) > spool.delivered;

  /** Nothing if the database is away. */
  async function find(query: string, scope: Scope, ids: string[], ...more: unknown[]) {
    await spool.catchUp();
    const values = [ids.filter(isResponseId), scope.project, scope.environment, ...more];
    const found = await ask(() => pool.query<Found>(query, values)).catch(() => undefined);
    return found?.rows.filter((row) => owns(scope, row));
  }

  function recallBranch(scope: Scope, id: string, mostBytes: number): Branch | 'too_long' {
    const tip = remembered(scope, id);
    if (!tip) throw unreachable();
    const links: Link[] = [];
    let bytes = 0;
    for (let next: string | null = id; next; next = links.at(-1)?.previous ?? null) {
      const link = recent.get(next);
      if (!link) throw unreachable();
      bytes += link.body.length;
      if (bytes > mostBytes) return 'too_long';
      links.push(link);
    }
    const { address, generation } = tip;
    const root = links.at(-1) as Link;
    const named = recall(address);
    const turns = root.kind === 'turn' ? named.turns.filter(({ at }) => at < root.at) : [];
    return branchOf({ ...named, generation, turns }, links.reverse(), tip.output);
  }

  const port: StoredResponses = {
    async branch(scope, id, mostBytes) {
      if (!isResponseId(id)) return;
      await spool.catchUp();
      const read = isSpooled(id) ? null : await ask(() => readBranch(pool, scope, id, mostBytes)).catch(() => null);
      if (read === null) return recallBranch(scope, id, mostBytes);
      if (!read || read === 'too_long') return read;
      const { head, links, output } = read;
      const { address, generation } = head;
      for (const link of links) {
        const known = recent.peek(link.id);
        if (known?.body !== link.body || (link.id === id && !known.output))
          recent.set(link.id, { ...link, address, generation, output: link.id === id ? output : '', spooled: 0 });
      }
      return branchOf(head, links, output);
    },

    async outputs(scope, ids, mostBytes) {
      const spooled = new Set(ids.filter(isSpooled));
      const rows = await find(OUTPUTS, scope, ids, mostBytes);
      if (rows?.some(({ output }) => !output)) return;
      const outputs = new Map(rows?.map(({ id, output }) => [id, output]));
      for (const id of rows ? spooled : ids.filter(isResponseId)) {
        const output = remembered(scope, id)?.output;
        if (output) outputs.set(id, output);
        else if (!rows) throw unreachable();
      }
      return outputs;
    },

    async get(scope, id) {
      const rows = isSpooled(id) ? undefined : await find(GET, scope, [id]);
      if (rows) return rows[0];
      const { output = '', response } = remembered(scope, id) ?? {};
      if (!response) throw unreachable();
      return { output, response };
    },

    async delete(scope, id) {
      await spool.catchUp();
      const rows = isSpooled(id) ? undefined : await find(GET, scope, [id]);
      if (!rows) throw unreachable();
      const [found] = rows;
      if (!found) return false;
      await ask(() => pool.query(DELETE, [id, !isResponseId(found.name)])).catch(() => Promise.reject(unreachable()));
      recent.delete(id);
      return true;
    },
  };

  return { port, remember: (response: Recent) => recent.set(response.id, response), forgetAll: () => recent.clear() };
}
