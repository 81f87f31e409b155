import { findBlocks, type Range, withoutBlocks } from './blocks';
import { type Pattern, toPattern } from './pattern';
import { isMostlyChinese } from './sentences';
import { findSpans, type Span } from './spans';
import { type Token, tokenise } from './tokens';
import { NAME_PARTICLES } from './words';

/** A whole system prompt, with where each of its tokens stands in it. */
export type Reading = { text: string; tokens: Token[]; spans: Span[]; pattern: Pattern };

export function readPrompt(text: string): Reading {
  const blocks = findBlocks(text);
  const short = withoutBlocks(text, blocks);
  const found = tokenise(short);
  const spans = findSpans(short, found, { isChinese: isMostlyChinese(short), hasMore: false });
  let [next, shift] = [0, 0];
  const tokens = found.map((token) => {
    const start = token.start + shift;
    const block = blocks[next];
    if (block && block.start <= start && token.kind === 'block')
      shift += block.end - (blocks[next++] as Range).start - 1;
    return { ...token, start, end: token.end + shift, text: text.slice(start, token.end + shift) };
  });
  return { text, tokens, spans, pattern: toPattern(tokens, spans) };
}

/** The characters of some tokens. No tokens have a place too, just before the next one. */
export function charactersOf({ text, tokens }: Reading, { start, end }: Range): Range {
  const from = tokens[start]?.start ?? text.length;
  return { start: from, end: end > start ? (tokens[end - 1] as Token).end : from };
}

export const textBefore = (reading: Reading, token: number, length = 40): string => {
  const { start } = charactersOf(reading, { start: token, end: token });
  return reading.text.slice(Math.max(0, start - length), start);
};

/** A Chinese name is over where one of these follows its first two characters. */
export const AFTER_A_NAME = /[的是在于已和与及为就要想说问您你请正来服提咨询对解下购订今本这该了有需可会将]/;

const WITHIN_A_NAME = new RegExp(`^ (?:(?:${NAME_PARTICLES}|[A-Z]\\.) ){0,3}$`);

/** Each likely name, with all its words. */
export function namesIn({ text, tokens, spans }: Reading): Range[] {
  const names: Range[] = [];
  for (const { start, end } of spans.filter(({ kind, likely }) => kind === 'name' && likely)) {
    const [last, first] = [names.at(-1), tokens[start] as Token];
    const isChinese = /\p{sc=Han}/u.test(first.text);
    if (last?.start === start) last.end = isChinese && AFTER_A_NAME.test(tokens[end - 1]?.text ?? '') ? last.end : end;
    else if (last && !isChinese && WITHIN_A_NAME.test(text.slice(tokens[last.end - 1]?.end, first.start)))
      last.end = end;
    else if (!last || isChinese || start >= last.end) names.push({ start, end });
  }
  return names;
}
