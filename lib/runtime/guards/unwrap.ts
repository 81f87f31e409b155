import { extractJson } from '@/lib/domain/contract/json';
import type { Verdict } from '@/lib/domain/conversation/turn';
import { JsonUnwrapper } from '../stream/json-unwrapper';
import { MarkupStripper } from '../weave/markup-stripper';
import type { Tag } from '../weave/tags';
import { isOurTag, type WovenMessages } from '../weave/woven';
import { filterWhole } from './filters';
import type { StreamFilter } from './types';

const UNFENCED: Verdict = { guard: 'contract', outcome: 'change', reason: 'unfenced' };
export const MARKUP_REMOVED: Verdict = { guard: 'contract', outcome: 'change', reason: 'markup_removed' };

/** Takes away what a model wrote around its reply. It comes before the reply guards, which must read JSON as JSON. */
export function unwrapStream(isJson: boolean, sent: WovenMessages): StreamFilter {
  const known: Partial<Record<Tag, boolean>> = {};
  const filter = isJson ? new JsonUnwrapper() : new MarkupStripper((name) => (known[name] ??= isOurTag(sent, name)));
  const verdict = isJson ? UNFENCED : MARKUP_REMOVED;
  return { filter, verdict: () => (filter.found ? verdict : undefined) };
}

/** The same for a whole reply, in which words may also follow the JSON. */
export function unwrapWhole(isJson: boolean, sent: WovenMessages, reply: string): { text: string; verdict?: Verdict } {
  if (isJson) {
    const text = extractJson(reply);
    return { text, verdict: text === reply ? undefined : UNFENCED };
  }
  const { filter, verdict } = unwrapStream(false, sent);
  return { text: filterWhole(filter, reply), verdict: verdict() };
}
