import { NEXT_MESSAGE, type Range, speaksToModel } from './blocks';
import type { Token } from './tokens';

const LONGEST_ASIDE = 30;
const SENTENCE_END = new RegExp(`[\\n。！？${NEXT_MESSAGE}]|[.!?]["”)]? `);
const WORD = /^[\p{L}\p{N}#]/u;

/** A year or a count is as often the prompt's own. */
const isOfTheCall = ({ kind, text }: Token) =>
  kind === 'date' || kind === 'email' || (kind === 'code' && text.length > 4);

function sentencesIn(text: string, tokens: Token[]): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  for (let end = 1; end <= tokens.length; end++) {
    const [last, next] = [tokens[end - 1] as Token, tokens[end]];
    const opensBracket = next && /^[([（【]/.test(next.text);
    const between = text.slice(Math.max(last.start, last.end - 1), next?.start);
    if (next && !opensBracket && !/^[)\]）】]/.test(last.text) && !SENTENCE_END.test(between)) continue;
    sentences.push({ start, end });
    start = end;
  }
  return sentences;
}

/**
 * The positions of the words in each aside: a short sentence that holds a date or an order number, and gives the model
 * no task. It is about one call, so any of its words may have been filled in, though nothing marks it as a value.
 */
export function wordsOfAsides(text: string, tokens: Token[], hasMore: boolean): number[] {
  if (!tokens.some(isOfTheCall)) return [];
  const asides = sentencesIn(text, tokens).filter(({ start, end }) => {
    // With nothing else to go by, it is what tells this prompt from another.
    if (end - start > LONGEST_ASIDE || (!hasMore && end - start > tokens.length - 8)) return false;
    const sentence = tokens.slice(start, end);
    return sentence.some(isOfTheCall) && !speaksToModel(text.slice(sentence[0]?.start, sentence.at(-1)?.end));
  });
  return asides.flatMap(({ start, end }) =>
    tokens.slice(start, end).flatMap(({ text: word, kind }, at) => (!kind && WORD.test(word) ? start + at : [])),
  );
}
