import { LRUCache } from 'lru-cache';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Address, Commit, Conversation, PastTurn } from '@/lib/runtime/ports/conversations';
import { type SizedTurn, trimHistory } from './read';

const CACHE_BYTES = 32_000_000;

/** `spooled` is the number of the spool file with its latest turn, if that went to the spool. */
type Cached = { conversation: Conversation; spooled: number };

/** Conversations as this replica last left them, for turns that must do without the database. */
export function createOfflineConversations(idleMsOf: (address: Address) => number) {
  const cache = new LRUCache<string, Cached>({ maxSize: CACHE_BYTES });

  return {
    recall(address: Address): Conversation {
      const { conversation } = cache.get(keyOfAddress(address)) ?? {};
      const isOver = (conversation?.turns.at(-1)?.at ?? 0) < Date.now() - idleMsOf(address);
      return { ...(conversation && !isOver ? conversation : { address, generation: 0, turns: [] }), degraded: true };
    },

    isWaitingFor: (address: Address, delivered: number) =>
      (cache.peek(keyOfAddress(address))?.spooled ?? 0) > delivered,

    remember(conversation: Conversation, messages: Commit['messages'], bytes: number, spooled: number) {
      const at = Date.now();
      const position = (conversation.turns.at(-1)?.position ?? 0) + 1;
      const turn: PastTurn = { position, at, messages: messages.map(({ source: _, ...message }) => message) };
      const kept = trimHistory([...(conversation.turns as SizedTurn[]), { ...turn, bytes }]);
      const now = { ...conversation, turns: kept.turns, startedAt: conversation.startedAt ?? at };
      const size = kept.bytes + 300 * (kept.turns.length + 2);
      cache.set(keyOfAddress(conversation.address), { conversation: now, spooled }, { size });
    },

    forgetAll: () => cache.clear(),
  };
}
