import type pg from 'pg';
import { type ChatMessage, isInstruction } from '@/lib/domain/conversation/message';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Conversation } from '@/lib/runtime/ports/conversations';
import type { Branch, Scope } from '@/lib/runtime/ports/responses';
import { isResponseId, startOfResponse } from '@/lib/runtime/turn/chain';
import { MOST_REQUEST_MESSAGES } from '@/lib/runtime/turn/request-fields';
import { pairToolCalls } from '@/lib/runtime/weave/pair-tool-calls';
import type { LoggedMessage } from './append';
import { DECIDED, decidedOf, type Head, readTurnsBefore, summaryOf } from './read';

/** One response of a branch. `body` is its logged messages. */
export type Link = { id: string; previous: string | null; kind: string; position: number; at: number; body: string };

const TIP = `
  SELECT head.id, key, name, life, summary, "summaryThrough", output, (${DECIDED}) AS decided,
    (SELECT at FROM "ConversationEvent" WHERE "conversationId" = head.id AND position = 1) AS "startedAt"
  FROM "ConversationEvent" JOIN "Conversation" head ON head.id = "conversationId"
  WHERE "responseId" = $1 AND project = $2 AND environment = $3 AND output IS NOT NULL`;

const LINK = `"responseId" AS id, "previousId" AS previous, "conversationId", kind, position,
  floor(extract(epoch FROM at) * 1000)::float8 AS at, body`;

// The LIMIT makes each step one look in the index, whatever the planner believes of the table's size.
const LINKS = `
  WITH RECURSIVE link AS (
    SELECT ${LINK}, 1 AS depth, octet_length(body) AS bytes FROM "ConversationEvent" WHERE "responseId" = $1
    UNION ALL
    SELECT earlier.*, depth + 1, bytes + octet_length(earlier.body)
    FROM link, LATERAL (SELECT ${LINK} FROM "ConversationEvent" WHERE "responseId" = link.previous LIMIT 1) earlier
    WHERE depth <= ${MOST_REQUEST_MESSAGES} AND bytes <= $2
  ) SELECT * FROM link ORDER BY depth DESC`;

type Tip = Head & { key: string; name: string; output: string };
type Row = Link & { conversationId: string; depth: number; bytes: number };

/** `head.turns` are those that a conversation with a name had before the branch's first response. */
export async function readBranch(pool: pg.Pool, { project, environment, user }: Scope, id: string, mostBytes: number) {
  const [tip] = (await pool.query<Tip>(TIP, [id, project, environment])).rows;
  const address = { project, environment, user, conversation: tip?.name ?? '' };
  if (tip?.key !== keyOfAddress(address)) return;
  const links = (await pool.query<Row>(LINKS, [id, mostBytes])).rows;
  const [root] = links;
  if (!root) return;
  if (root.bytes > mostBytes || root.depth > MOST_REQUEST_MESSAGES) return 'too_long' as const;
  const hasEarlier = !isResponseId(tip.name) && root.kind === 'turn' && !root.previous;
  const head: Conversation = {
    address,
    generation: tip.life,
    turns: hasEarlier ? await readTurnsBefore(pool, root.conversationId, root.position) : [],
    startedAt: tip.startedAt?.getTime(),
    summary: root.conversationId === tip.id ? summaryOf(tip) : undefined,
    decided: decidedOf(tip),
  };
  return { head, links, output: tip.output };
}

/** An expired or deleted response leaves calls without results, and results without calls. The last calls still wait. */
function mended(messages: ChatMessage[]): ChatMessage[] {
  const waiting = messages.at(-1)?.tool_calls ? messages.slice(-1) : [];
  return pairToolCalls(messages.slice(0, messages.length - waiting.length)).concat(waiting);
}

export function branchOf(head: Conversation, links: Link[], output: string): Branch {
  const linked = links.map(({ position, at, body }) => {
    const messages: ChatMessage[] = JSON.parse(body).map(({ message }: LoggedMessage) => message);
    return { position, at, messages };
  });
  const all = [...head.turns, ...linked];
  const said = all.flatMap(({ messages }) => messages);
  const hasGaps = links[0]?.previous || linked.some(({ messages }) => !messages.length);
  const turns = all.map((turn) => ({ ...turn, messages: turn.messages.filter((message) => !isInstruction(message)) }));
  const { address, summary } = head;
  const isNamed = !isResponseId(address.conversation);
  return {
    id: (links.at(-1) as Link).id,
    output,
    messages: hasGaps ? mended(said) : said,
    isNamed,
    conversation: {
      ...head,
      turns,
      // Only one path leads to a turn, so a summary that ends at one of this branch's tells of no other branch.
      summary: turns.some(({ position }) => position === summary?.through) ? summary : undefined,
      startedAt: isNamed ? head.startedAt : startOfResponse(address.conversation),
    },
  };
}
