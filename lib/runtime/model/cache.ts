import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { ModelReply, ModelRequest } from '../ports/models';

const MOST_CHARACTERS = 16_000_000;
const ENTRY_OVERHEAD = 200;

type Call = (request: ModelRequest) => Promise<ModelReply>;

const keyOf = ({ project, bundle, cacheScope, settings, messages, parameters }: ModelRequest) =>
  hash(
    'sha256',
    JSON.stringify([project, bundle, cacheScope, { ...settings, table: null }, messages, parameters]),
    'base64',
  );

/** Answers an identical request to the same bundle from memory, where the prompt asks for that. */
export function createReplyCache() {
  const replies = new LRUCache<string, ModelReply>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ text, reasoning, extras = '' }) =>
      text.length + reasoning.length + JSON.stringify(extras).length + ENTRY_OVERHEAD,
  });

  return {
    clear: () => replies.clear(),

    async through(request: ModelRequest, call: Call): Promise<ModelReply> {
      const { settings } = request;
      const key = keyOf(request);
      const uncache = () => void replies.delete(key);
      const kept = replies.get(key);
      if (kept) {
        request.attempts?.push({ model: kept.model, ms: 0 });
        request.onDelta?.({ text: kept.text, reasoning: kept.reasoning });
        return { ...kept, toolCalls: [], uncache };
      }
      const reply = await call(request);
      // Never an action, half an answer, or a fallback's reply, which would outlast the outage.
      if (reply.finishReason === 'stop' && reply.model === settings.use)
        replies.set(
          key,
          { ...reply, frames: 1, usage: { input: 0, output: 0 }, cost: 0, cached: true },
          { ttl: settings.cache },
        );
      return { ...reply, uncache };
    },
  };
}
