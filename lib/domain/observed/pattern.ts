import { type ChatMessage, isInstruction, textOf } from '../conversation/message';
import { findBlocks, NEXT_MESSAGE, withoutBlocks } from './blocks';
import { isMostlyChinese, splitSentences } from './sentences';
import { findSpans, type Span } from './spans';
import { type Token, tokenise } from './tokens';

/**
 * A system prompt with no text in it: a hash for each token, and three numbers for each span, which are its start, its
 * end, and whether it is `LIKELY` a value, a word of an `ASIDE`, or neither. Dates, numbers, addresses and blocks leave not even a hash.
 */
export type Pattern = { tokens: number[]; spans: number[] };

export const VALUE = 0;
/** Where the middle of a very long prompt was left out. */
export const CUT = 1;
const LIKELY = 1;
export const ASIDE = 2;
const CUT_MARK = '\ufff9';

/** How many characters are read at each end: of the whole, and of what is left of it without its blocks. */
const SEARCHED = { head: 300_000, tail: 100_000 };
const COMPARED = { head: 32_000, tail: 8000 };

const cut = (text: string, { head, tail }: typeof COMPARED) =>
  text.length > head + tail ? `${text.slice(0, head)} ${CUT_MARK} ${text.slice(-tail)}` : text;

/** The first run of system messages. Later ones come and go with the conversation. */
export function systemMessagesOf(messages: ChatMessage[]): ChatMessage[] {
  const start = messages.findIndex(isInstruction);
  const end = messages.findIndex((message, at) => at > start && !isInstruction(message));
  return start < 0 ? [] : messages.slice(start, end < 0 ? undefined : end);
}

export const systemPromptOf = (messages: ChatMessage[]): string =>
  systemMessagesOf(messages)
    .map(textOf)
    .filter((text) => /\S/.test(text))
    .join(NEXT_MESSAGE);

/** One step of FNV-1a. */
export const mix = (hash: number, value: number) => Math.imul(hash ^ value, 0x01000193);

function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  // Small enough for V8 to keep unboxed, and never VALUE or CUT.
  return ((hash ^ (hash >>> 15)) & 0x3fffffff) | 2;
}

export function toPattern(tokens: Token[], spans: Span[], salt = ''): Pattern {
  const seed = hashOf(salt, 0x811c9dc5);
  return {
    tokens: tokens.map(({ text, kind }) => (kind ? VALUE : text === CUT_MARK ? CUT : hashOf(text, seed))),
    spans: spans.flatMap(({ start, end, likely, kind }) => [
      start,
      end,
      kind === 'aside' ? ASIDE : likely ? LIKELY : 0,
    ]),
  };
}

/** The patterns of sentences that were lately read, by a hash of each. */
export type SentenceMemo = { get(key: number): Pattern | undefined; set(key: number, pattern: Pattern): unknown };

/** Long enough that two never share one by chance. */
export const joinHashes = (low: number, high: number) => (high >>> 11) * 2 ** 32 + (low >>> 0);

function keyOf(sentence: string, seed: number): number {
  let [low, high] = [seed, 2];
  for (let at = 0; at < sentence.length; at++) {
    low = mix(low, sentence.charCodeAt(at));
    high = mix(high, low >>> 11);
  }
  return joinHashes(low, high);
}

/** Calls of one prompt differ in few sentences, so with a `memo` only those are read. */
export function patternOf(systemPrompt: string, salt = '', memo?: SentenceMemo): Pattern {
  const searched = cut(systemPrompt, SEARCHED);
  const text = cut(withoutBlocks(searched, findBlocks(searched)), COMPARED);
  const isChinese = isMostlyChinese(text);
  const seed = hashOf(salt, Number(isChinese));
  const whole: Pattern = { tokens: [], spans: [] };
  for (const sentence of splitSentences(text)) {
    const hasMore = text.length - sentence.length > 12;
    const key = keyOf(sentence, hasMore ? seed : ~seed);
    let pattern = memo?.get(key);
    if (!pattern) {
      const tokens = tokenise(sentence);
      pattern = toPattern(tokens, findSpans(sentence, tokens, { isChinese, hasMore }), salt);
      memo?.set(key, pattern);
    }
    append(whole, pattern);
  }
  return whole;
}

function append(whole: Pattern, { tokens, spans }: Pattern) {
  const offset = whole.tokens.length;
  for (const token of tokens) whole.tokens.push(token);
  for (let at = 0; at < spans.length; at++) whole.spans.push((spans[at] as number) + (at % 3 < 2 ? offset : 0));
}

/** The tokens that are in no likely span. Calls of one prompt mostly have the same. */
export function fixedTokens({ tokens, spans }: Pattern): number[] {
  const isFilled = new Uint8Array(tokens.length);
  for (let at = 0; at < spans.length; at += 3) if (spans[at + 2] === LIKELY) isFilled.fill(1, spans[at], spans[at + 1]);
  return tokens.map((token, at) => (isFilled[at] ? VALUE : token));
}
