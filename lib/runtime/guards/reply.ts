import { Truncator } from '@/lib/domain/contract';
import { bareJson, mapPieces, piecesOf } from '@/lib/domain/contract/json';
import { EmojiStripper, stripEmoji, type TextFilter } from '@/lib/domain/detectors';
import { note, type Run } from '../run';
import { isOurTag } from '../stages/weave';
import { JsonUnwrapper } from '../stream/json-unwrapper';
import { MarkupStripper } from '../weave/markup-stripper';
import type { Tag } from '../weave/tags';

/** Several filters as one. `onEnd` lets each say what it did. */
function chain(filters: TextFilter[], onEnd?: () => void): TextFilter {
  return {
    push(text) {
      let safe = text;
      for (const filter of filters) safe &&= filter.push(safe);
      return safe;
    },
    end() {
      let rest = '';
      for (const filter of filters) rest = (rest && filter.push(rest)) + filter.end();
      onEnd?.();
      return rest;
    },
  };
}

/** Takes away what a model wrote around its reply. It comes before the guards, which must read JSON as JSON. */
function unwrapper(run: Run): TextFilter {
  const known: Partial<Record<Tag, boolean>> = {};
  const isOurs = (name: Tag) => (known[name] ??= isOurTag(run, name));
  const [filter, reason] = wantsJson(run)
    ? [new JsonUnwrapper(), 'unfenced']
    : [new MarkupStripper(isOurs), 'markup_removed'];
  return chain([filter], () => {
    if (filter.found) note(run, 'contract', 'change', reason);
  });
}

/** The same for a whole reply, in which words may also follow the JSON. */
export function unwrapped(run: Run, reply: string): string {
  if (!wantsJson(run)) {
    const filter = unwrapper(run);
    return filter.push(reply) + filter.end();
  }
  const bare = bareJson(reply);
  if (bare !== reply) note(run, 'contract', 'change', 'unfenced');
  return bare;
}

/** The guards that can work on a stream. Words come after emoji, since taking an emoji out can join a word up. */
export function streamFilter(run: Run): TextFilter {
  const stripper = run.plain ? new EmojiStripper() : undefined;
  const words = run.outputLists.map(({ list }) => list.filter());
  const { truncate_on_overflow, max_length } = run.prompt.output_contract ?? {};
  const truncator = truncate_on_overflow && max_length ? new Truncator(max_length) : undefined;
  const filters = [unwrapper(run), stripper, ...words, truncator].filter((filter) => filter !== undefined);
  return chain(filters, () => {
    if (stripper?.found) note(run, 'emoji', 'change', 'reply_made_plain');
    for (const { found } of words) if (found) note(run, 'prohibited_words', 'change', 'masked_in_reply', found);
    if (truncator?.found) note(run, 'contract', 'change', 'truncated');
  });
}

/** Callers show reasoning and citations too, so no prohibited word or banned phrase gets out in them. */
export const asideFilter = ({ outputLists, prompt }: Run): TextFilter =>
  chain(
    [...outputLists.map(({ list }) => list), prompt.output_contract?.banned].flatMap((list) => list?.filter() ?? []),
  );

export function wantsJson({ prompt, request }: Run): boolean {
  const asked = prompt.model.parameters?.response_format ?? request.parameters.response_format;
  return prompt.output_contract?.format === 'json' || /^json/.test(String((asked as { type?: unknown } | null)?.type));
}

/** A filter cannot tell the strings of JSON from its syntax until it has all of it. */
export const filtersJson = (run: Run): boolean => (run.plain || run.outputLists.length > 0) && wantsJson(run);

/** The same guards for a whole reply, which a preset can also replace. */
export function filterText(run: Run, written: string): string {
  let text = run.plain ? mapPieces(written, stripEmoji) : written;
  if (text !== written) note(run, 'emoji', 'change', 'reply_made_plain');
  for (const { list, replyTo } of run.outputLists) {
    const hits = piecesOf(text).flatMap((piece) => list.find(piece));
    if (!hits[0]) continue;
    const instead = hits.map(({ word }) => replyTo(word)).find(Boolean);
    note(
      run,
      'prohibited_words',
      instead ? 'refuse' : 'change',
      instead ? 'in_reply' : 'masked_in_reply',
      hits[0].word,
    );
    text = instead ?? mapPieces(text, (piece) => list.mask(piece));
  }
  return text;
}
