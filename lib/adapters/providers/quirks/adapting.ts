import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { ModelReply, ProviderCall } from '@/lib/runtime/ports/models';
import { type Fitted, fitCall } from './fit';
import { readRefusal } from './refusals';
import { mergeQuirks, type Quirks } from './table';

const MOST_FINDINGS = 8;
/** A server is upgraded without a word, and then deserves another try. */
const REMEMBERED_MS = 3_600_000;

type Known = { quirks: Quirks; bySetting: LRUCache<string, Quirks> };
type Send = (call: Fitted) => Promise<ModelReply>;

const keyOf = ({ parameters }: Fitted, setting: string) =>
  `${setting} ${hash('sha1', JSON.stringify(parameters[setting] ?? null))}`;

function recall(call: ProviderCall, { quirks, bySetting }: Known): Fitted {
  let fitted = fitCall(call, quirks);
  for (let step = 0; bySetting.size && step < MOST_FINDINGS; step++) {
    const before = fitted;
    const [found] = Object.keys(before.parameters)
      .filter((setting) => setting !== 'tools' && before.parameters[setting] !== undefined)
      .flatMap((setting) => bySetting.get(keyOf(before, setting)) ?? []);
    if (!found) break;
    fitted = fitCall(call, mergeQuirks(before.quirks, found));
  }
  return fitted;
}

/**
 * Calls a model as the table says that it must be called. Models change faster than the table, so a call that is
 * refused for something that it can do without is made again at once, and the way that worked is remembered.
 */
export function adapting(fromTable: (model: string) => Quirks, send: Send) {
  const models = new LRUCache<string, Known>({
    max: 1000,
    ttl: REMEMBERED_MS,
    memoMethod: (model) => ({ quirks: fromTable(model), bySetting: new LRUCache({ max: 200 }) }),
  });

  async function attempt(call: ProviderCall, fitted: Fitted, known: Known, triesLeft: number): Promise<ModelReply> {
    try {
      const reply = await send(fitted);
      if (fitted.adapted.length) reply.adapted = fitted.adapted;
      return reply;
    } catch (failure) {
      const finding = failure instanceof ModelFailure && triesLeft > 0 && readRefusal(failure, fitted);
      const quirks = finding && mergeQuirks(fitted.quirks, finding.quirks);
      if (!finding || !quirks || isDeepStrictEqual(quirks, fitted.quirks)) throw failure;
      const reply = await attempt(call, fitCall(call, quirks), known, triesLeft - 1);
      if (finding.setting) known.bySetting.set(keyOf(fitted, finding.setting), finding.quirks);
      else known.quirks = mergeQuirks(known.quirks, finding.quirks);
      return reply;
    }
  }

  return (call: ProviderCall): Promise<ModelReply> => {
    const known = models.memo(call.model);
    return attempt(call, recall(call, known), known, MOST_FINDINGS);
  };
}
