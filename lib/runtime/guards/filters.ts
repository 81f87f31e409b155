import type { TextFilter } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { VerdictLog } from '../turn/log';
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

export type ReplyRules = { prompt: Prompt; replyFilters: readonly ReplyFilter[] };

/** For the reasoning and citations. The contract's banned phrases do not get out in them either. */
export function sideTextFilter({ prompt, replyFilters }: ReplyRules): TextFilter {
  const filters = [...replyFilters.map((filter) => filter.side?.()), prompt.output_contract?.banned?.filter()];
  return chainFilters(filters.filter((filter) => filter !== undefined));
}
