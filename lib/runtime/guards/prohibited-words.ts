import { defaultRefusal } from '@/lib/domain/contract';
import { mapTextValues, textValuesOf } from '@/lib/domain/contract/json';
import { mapText, textOf } from '@/lib/domain/conversation/message';
import type { Verdict } from '@/lib/domain/conversation/turn';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Prohibited } from '@/lib/domain/prompt/sections/safety';
import type { CustomerInput } from '../turn/dialogue';
import type { InputGuard, OutputGuard } from './types';

const guard = 'prohibited_words';

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];

/** A template may put any of the input before the model, so it is screened with the messages. */
export function newTextsIn({ newMessages, maskedValues }: CustomerInput): string[] {
  const said = newMessages.filter(({ role }) => role === 'user').map(textOf);
  return maskedValues ? said.concat(textsIn(maskedValues)) : said;
}

export const refuseProhibitedWords: InputGuard = (input, { prompt, isHistoryScreened }) => {
  const words = prompt.safety_constraints?.input;
  if (!words) return;
  for (const text of newTextsIn(input)) {
    const word = words.list.find(text)[0]?.word;
    if (!word) continue;
    const refusal = words.replyTo(word) ?? defaultRefusal(text);
    return { refusal, verdict: { guard, outcome: 'refuse', reason: 'in_message', detail: word } };
  }
  if (isHistoryScreened) return;
  const mask = (text: string) => words.list.mask(text);
  return { changes: { history: input.history.map((said) => (said.role === 'user' ? mapText(said, mask) : said)) } };
};

/** The words that no reply may hold, of every prompt on the route. */
export const outputListsOf = (prompts: readonly Prompt[]): Prohibited[] =>
  prompts.map(({ safety_constraints }) => safety_constraints?.output).filter((words) => words !== undefined);

const masked = (word: string): Verdict => ({ guard, outcome: 'change', reason: 'masked_in_reply', detail: word });

export const filterProhibitedWords: OutputGuard = ({ safety_constraints }) => {
  if (!safety_constraints?.output) return;
  const { list, replaces, replyTo } = safety_constraints.output;
  function stream() {
    const filter = list.filter();
    return { filter, verdict: () => (filter.found ? masked(filter.found) : undefined) };
  }
  return {
    whole(text) {
      const hits = textValuesOf(text).flatMap((piece) => list.find(piece));
      const word = hits[0]?.word;
      if (word === undefined) return;
      const instead = hits.map((hit) => replyTo(hit.word)).find(Boolean);
      if (instead) return { text: instead, verdict: { guard, outcome: 'refuse', reason: 'in_reply', detail: word } };
      return { text: mapTextValues(text, (piece) => list.mask(piece)), verdict: masked(word) };
    },
    // A preset cannot replace what has already gone out.
    stream: replaces ? undefined : stream,
    side: () => list.filter(),
  };
};
