import type { TextFilter } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { VerdictLog } from '../turn/log';
import { outputListsOf } from './prohibited-words';
import type { ReplyFilter } from './types';

export function filterReply(filters: readonly ReplyFilter[], written: string, log: VerdictLog): string {
  let text = written;
  for (const filter of filters) {
    const changed = filter.whole(text);
    log.addVerdict(changed?.verdict);
    text = changed?.text ?? text;
  }
  return text;
}

/** Several filters as one. */
export const chainFilters = (filters: TextFilter[]): TextFilter => ({
  push(text) {
    let safe = text;
    for (const filter of filters) safe &&= filter.push(safe);
    return safe;
  },
  end() {
    let rest = '';
    for (const filter of filters) rest = (rest && filter.push(rest)) + filter.end();
    return rest;
  },
});

export const filterWhole = (filter: TextFilter, text: string): string => filter.push(text) + filter.end();

/** Callers show reasoning and citations too, so no prohibited word or banned phrase gets out in them. */
export function sideTextFilter(prompts: readonly Prompt[]): TextFilter {
  const lists = [...outputListsOf(prompts).map(({ list }) => list), prompts.at(-1)?.output_contract?.banned];
  return chainFilters(lists.flatMap((list) => list?.filter() ?? []));
}
