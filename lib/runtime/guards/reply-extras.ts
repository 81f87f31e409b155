import { mapTextValues } from '@/lib/domain/contract/json';
import type { ReplyExtras } from '../ports/models';
import type { VerdictLog } from '../turn/log';
import { filterWhole, type ReplyRules, sideTextFilter } from './filters';

type Cited = { url_citation?: { start_index?: number; end_index?: number } } | null;

/** A citation points into the text, and so must follow its words. Where they are gone, it points at the end. */
function moved(annotation: unknown, before: string, after: string): unknown {
  const citation = (annotation as Cited)?.url_citation;
  if (!citation) return annotation;
  const words = before.slice(citation.start_index, citation.end_index);
  const found = after.indexOf(words);
  const [start_index, end_index] = found < 0 ? [after.length, after.length] : [found, found + words.length];
  return { ...(annotation as object), url_citation: { ...citation, start_index, end_index } };
}

/** What the provider said about its reply, made true of the `text` that is sent, and as safe. */
export function guardExtras(extras: ReplyExtras, text: string, rules: ReplyRules, log: VerdictLog): ReplyExtras {
  const filter = (piece: string) => filterWhole(sideTextFilter(rules), piece);
  const masked = (items?: unknown[]): unknown[] | undefined =>
    items && JSON.parse(mapTextValues(JSON.stringify(items), filter));
  const isChanged = text !== extras.text;
  // They spell out what the model wrote.
  if (isChanged && extras.logprobs) log.addVerdict({ guard: 'logprobs', outcome: 'refuse', reason: 'reply_changed' });
  return {
    text,
    refusal: extras.refusal,
    stopSequence: extras.stopSequence,
    annotations: masked(
      isChanged ? extras.annotations?.map((one) => moved(one, extras.text, text)) : extras.annotations,
    ),
    citations: masked(extras.citations),
    logprobs: isChanged ? undefined : extras.logprobs,
  };
}
