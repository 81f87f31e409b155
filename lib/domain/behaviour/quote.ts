import { wordStarts } from './common-words';
import { type Edge, type Phrase, type Place, shareOf } from './phrase';
import type { Span } from './phrase-search';
import type { TokenTable } from './token-table';
import { tokensOf, UNSPACED } from './tokens';

const BRACKETS = ['()', '（）', '[]', '【】', '《》', '「」', '“”', '<>'];

export function spanAt({ texts, replyAt, starts, ends }: TokenTable, start: number, length: number) {
  const reply = replyAt[start] as number;
  return {
    reply,
    text: texts[reply] as string,
    start: starts[start] as number,
    end: ends[start + length - 1] as number,
  };
}

export function textAt(table: TokenTable, at: number, length: number): string {
  const { text, start, end } = spanAt(table, at, length);
  return text.slice(start, end);
}

/** With the signs that belong to its ends, as in "$5 off" and "20%", and the other half of any bracket in it. */
function widen(text: string, { start, end }: Span): string {
  let before = text.slice(Math.max(0, start - 3), start);
  let after = text.slice(end, end + 4);
  let quote = text.slice(start, end);
  const take = (opening = '', closing = '') => {
    quote = opening + quote + closing;
    [before, after] = [before.slice(0, before.length - opening.length), after.slice(closing.length)];
  };
  take(/[\p{Sc}#@+]$/u.exec(before)?.[0], /^(?:[%％°℃+]|\uFE0F|\p{Emoji_Modifier})+/u.exec(after)?.[0]);
  for (const [opener = '', closer = ''] of BRACKETS) {
    const [opens, closes] = [quote.indexOf(opener), quote.indexOf(closer)];
    if (closes >= 0 && (opens < 0 || opens > closes) && before.endsWith(opener)) take(opener);
    const closing = after.slice(0, after.indexOf(closer) + 1);
    if (quote.lastIndexOf(opener) > quote.lastIndexOf(closer) && /^\p{P}+$/u.test(closing)) take('', closing);
  }
  for (const mark of ['**', '"']) {
    if (quote.split(mark).length % 2) continue;
    if (before.endsWith(mark)) take(mark);
    else if (after.startsWith(mark)) take('', mark);
  }
  return quote;
}

const sampleOf = ({ at, length }: Phrase, most: number): Phrase => {
  const every = Math.ceil(at.length / most);
  return { at: at.filter((_, index) => index % every === 0), length };
};

/** The ways in which the replies write a phrase, the commonest first. Case, width and spacing make no new way. */
export function spellingsOf(table: TokenTable, phrase: Phrase): string[] {
  const counts = new Map<string, number>();
  for (const at of sampleOf(phrase, 500).at) {
    const span = spanAt(table, at, phrase.length);
    const quote = widen(span.text, span);
    counts.set(quote, (counts.get(quote) ?? 0) + 1);
  }
  const ways = new Map<string, string>();
  for (const [quote] of [...counts].sort((a, b) => b[1] - a[1])) {
    const way = quote.normalize('NFKC').toLowerCase().replace(/\s/g, '');
    if (!ways.has(way)) ways.set(way, quote);
  }
  return [...ways.values()];
}

function aroundEdge(table: TokenTable, at: number, length: number, edge: Edge): [string, string] {
  const { text, start, end } = spanAt(table, at, length);
  const cut = edge > 0 ? end : start;
  return [text.slice(Math.max(0, cut - 8), cut), text.slice(cut, cut + 8)];
}

/** Whether an edge mostly lies inside a word or a number. */
export function cutsWord(table: TokenTable, phrase: Phrase, edge: Edge): boolean {
  const cuts = (at: number) => {
    const [before, after] = aroundEdge(table, at, phrase.length, edge);
    if (UNSPACED.test(before.slice(-1)) && UNSPACED.test(after.slice(0, 1)))
      return !wordStarts(before + after).includes(before.length);
    return /[a-z](?:\0['’-]|['’-]\0)[a-z]|\d(?:\0[.,:-]|[.,:-]\0)\d/i.test(`${before}\0${after}`);
  };
  return shareOf(sampleOf(phrase, 12), cuts) > 0.6;
}

/** Whether it often touches another word, where a list of words would not find it. */
export function isJoinedOn(table: TokenTable, phrase: Phrase): boolean {
  const touches = (at: number, edge: Edge) =>
    /[a-z\d]\0[a-z\d]/i.test(aroundEdge(table, at, phrase.length, edge).join('\0'));
  return shareOf(sampleOf(phrase, 500), (at) => touches(at, -1) || touches(at, 1)) > 0.05;
}

/** An RE2 pattern for the phrase. A long one is known by its first or last words. */
export function patternOf(text: string, place?: Place): string {
  const gap = String.raw`[^\pL\pN]*`;
  const tokens = place === 'closing' ? tokensOf(text).slice(-30) : tokensOf(text).slice(0, 30);
  const words = tokens.map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join(gap);
  if (place === 'opening') return `(?i)^${gap}${words}${/\w$/.test(words) ? String.raw`\b` : ''}`;
  return place === 'closing' ? `(?i)${/^\w/.test(words) ? String.raw`\b` : ''}${words}${gap}$` : `(?i)${words}`;
}
