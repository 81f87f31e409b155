import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { ModelReply, ProviderCall } from '@/lib/runtime/ports/models';
import { type Fitted, fitCall } from './fit';
import { readRefusal } from './refusals';
import { mergeQuirks, type Quirks } from './table';

const MOST_TRIES = 8;
/** A server is upgraded without a word, and then deserves another try. */
const REMEMBERED_MS = 3_600_000;

/** These change from call to call, and only their presence is ever refused. */
const VARYING = ['tools', 'seed', 'metadata', 'prompt_cache_key', 'safety_identifier'];

/** A refusal may depend on any of the settings, so what one caller's showed holds only for the same settings. */
function keyOf({ model, parameters, json, stream, onDelta }: ProviderCall): string {
  const settings = Object.entries(parameters).map(([name, value]) => [name, VARYING.includes(name) ? !!value : value]);
  return hash('sha1', JSON.stringify([model, settings, json, Boolean(stream || onDelta)]));
}

/** An app that is passed through chose its settings for this very model, so only a refusal takes one away. */
function forCall(
  quirks: Quirks,
  { original, parameters: { reasoning_effort: effort = 'none' } }: ProviderCall,
): Quirks {
  if (!original) return quirks;
  const omit = quirks.omit?.filter((name) => name !== 'reasoning_effort' || effort === 'none');
  return { ...quirks, sampling: undefined, omit };
}

/**
 * Calls a model as the table says that it must be called. Models change faster than the table, so a call that is
 * refused for something that it can do without is made again at once, and the way that worked is remembered.
 */
export function withLearnedQuirks(fromTable: (model: string) => Quirks, send: (call: Fitted) => Promise<ModelReply>) {
  const listed = new LRUCache<string, Quirks>({ max: 1000, memoMethod: fromTable });
  const learnt = new LRUCache<string, Quirks>({ max: 5000, ttl: REMEMBERED_MS });

  return async (call: ProviderCall): Promise<ModelReply> => {
    let quirks = (learnt.size > 0 && learnt.get(keyOf(call))) || forCall(listed.memo(call.model), call);
    const refused: Quirks[] = [];
    for (;;) {
      const fitted = fitCall(call, quirks);
      try {
        const reply = await send(fitted);
        if (refused.length) learnt.set(keyOf(call), quirks);
        if (fitted.adapted.length) reply.adapted = fitted.adapted;
        return reply;
      } catch (failure) {
        const found =
          failure instanceof ModelFailure && refused.push(quirks) < MOST_TRIES && readRefusal(failure, fitted);
        const next = found && mergeQuirks(quirks, found);
        if (!next || refused.some((tried) => isDeepStrictEqual(tried, next))) throw failure;
        quirks = next;
      }
    }
  };
}
