import { select } from '@/lib/adapters/database/client';
import { createSequentialWriter } from '@/lib/adapters/database/receipts';
import { HOUR_MS } from '@/lib/domain/time';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Address, Conversation, Conversations } from '@/lib/runtime/ports/conversations';
import { isResponseId } from '@/lib/runtime/turn/chain';
import type { Platform } from '../platform/services';
import { appendOnceQuery, type LogEntry, logEntryOf } from './append';
import { batched } from './batch';
import { createOfflineConversations } from './offline';
import { createReader, readArchive } from './read';
import { createStoredResponses } from './responses';
import { deliverSpooledEntries, type SpooledEntries } from './spooled';
import { createStoredReplies } from './stored-replies';

const SUMMARIZE = `UPDATE "Conversation" SET summary = $3, "summaryThrough" = $4 WHERE key = $1 AND life = $2 AND "summaryThrough" < $4`;
const SETTINGS = 'SELECT project, id, "idleHours" FROM "Environment" ORDER BY 1, 2';

type Setting = { project: string; id: string; idleHours: number };

/** Conversations in the database. Without it, they go on from memory, and their turns wait in the spool. */
export async function createConversations(platform: Platform): Promise<Conversations> {
  const { db, link, spool, changes, erasures, log } = platform;
  const { pool } = db;
  const queue = spool.queue<SpooledEntries>({
    name: 'conversations',
    flush: true,
    count: ({ entries }) => entries.length,
    deliver: (records) => deliverSpooledEntries(db, records),
  });

  /** Rejects at once during an outage, and soon if the database is stuck. */
  async function ask<Answer>(query: () => Promise<Answer>): Promise<Answer> {
    if (link.degraded) throw new Error('The database cannot be reached.');
    try {
      return await link.withDeadline(query());
    } catch (error) {
      if (!link.wasRecentlyDegraded) log.error({ err: error }, 'Could not reach the stored conversations');
      link.markDegraded();
      throw error;
    }
  }

  let settings: Setting[] = [];
  const offline = createOfflineConversations(({ project, environment }) => {
    const setting = settings.find(({ id, ...place }) => id === environment && place.project === project);
    return (setting?.idleHours ?? 0) * HOUR_MS;
  });
  const replies = createStoredReplies(pool, ask);
  const responses = createStoredResponses({ pool, ask, spool: queue, recall: offline.recall });
  const readSettings = () => select<Setting>(db, SETTINGS);
  await changes.followWithSnapshot('environments', readSettings, (next) => {
    settings = next;
  });

  let read = createReader(pool);
  // An erased customer's words must not come back from memory.
  erasures.on('change', () => {
    for (const memory of [offline, replies, responses]) memory.forgetAll();
    read = createReader(pool);
  });
  const openedAt = new WeakMap<Conversation, number>();

  const write = createSequentialWriter();

  /** Gives the number of the spool file that took the entries, or 0 if the database did. */
  const append = batched(async (items: { entry: LogEntry; degraded?: boolean }[]) => {
    const entries = items.map(({ entry }) => entry);
    let spooled = 0;
    await write(
      // Only delivery can tell which generation of its conversation a degraded turn belongs to.
      (receipt) =>
        items.some(({ degraded }) => degraded)
          ? Promise.reject()
          : ask(() => pool.query(appendOnceQuery(entries, receipt))),
      async (receipt) => {
        link.markDegraded();
        await queue.add({ receipt, at: Date.now(), entries });
        spooled = queue.added;
        await queue.catchUp();
      },
    );
    return items.map(() => spooled);
  });

  async function open(addresses: Address[]) {
    const now = Date.now();
    await queue.catchUp();
    const stored = await ask(() => read(addresses)).catch(() => undefined);
    const opened = addresses.map((address, index) => {
      const isWhole = queue.delivered === queue.added || !offline.isWaitingFor(address, queue.delivered);
      if (stored?.[index] && isWhole) return stored[index];
      link.markDegraded();
      return offline.recall(address);
    });
    for (const conversation of opened) openedAt.set(conversation, now);
    return opened;
  }

  return {
    open: batched(open),
    async commit(turn) {
      const { conversation, messages, response } = turn;
      if (!conversation && !turn.reply) return;
      const since = response?.startedAt ?? (conversation && openedAt.get(conversation)) ?? Date.now();
      if (conversation && erasures.known.covers(conversation.address, since)) return;
      const entry = logEntryOf(turn);
      const spooled = await append({ entry, degraded: conversation?.degraded });
      if (entry.reply) replies.committed(entry.reply);
      if (!conversation || !entry.event) return;
      const { address, generation } = conversation;
      const { kind, body } = entry.event;
      if (response) {
        const { id, previous = null, output } = response;
        const link = { id, previous, kind, body, position: 0, at: Date.now() };
        responses.remember({ ...link, address, generation, output, response: response.response, spooled });
        if (kind !== 'turn' || isResponseId(address.conversation)) return;
      }
      // Another turn of this conversation may have ended meanwhile.
      const latest = conversation.degraded ? offline.recall(address) : conversation;
      offline.remember(latest, messages, body.length, spooled);
    },
    async summarize({ address, generation }, { text, through }) {
      await pool.query(SUMMARIZE, [keyOfAddress(address), generation, JSON.stringify(text), through]);
    },
    archive: (conversation) => ask(() => readArchive(pool, conversation)).catch(() => []),
    async reserve(call, signal) {
      await queue.catchUp();
      return replies.reserve(call, signal);
    },
    release: replies.release,
    responses: responses.port,
  };
}
