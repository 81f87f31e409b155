import { ERASED } from '../corpus/row';
import { stripEmoji } from '../detectors';
import { type MarkdownState, nextEmoji } from '../detectors/emoji/find';
import type { Trace } from './turn';

/** What is left of an erased customer's turn. */
export const ERASED_TRACE: Trace = {
  question: ERASED,
  reply: ERASED,
  messages: [],
  origins: [],
  retrieved: [],
  verdicts: [],
  attempts: [],
};

/** The trace without the notes that showed an erased row, or itself if none did. `rowsOf` gives a version's erased rows. */
export function withoutRows(trace: Trace, rowsOf: (version?: string) => string[]): Trace {
  const { retrieved, lock, messages, origins } = trace;
  if (!retrieved.some(({ corpus, row }) => rowsOf(lock?.corpora[corpus]).includes(row))) return trace;
  const showsRows = (at: number) => origins[at] === 'example' || origins[at] === 'knowledge';
  return {
    ...trace,
    messages: messages.map((message, at) => (showsRows(at) ? { ...message, content: ERASED } : message)),
  };
}

/** A text as the pieces that must follow each other, a few characters apart at most. */
export type Quote = string[];

/** Room for an emoji, or for the word that it was spelt out as. */
const LONGEST_GAP = 8;

/**
 * The forms in which a cell may have been shown or repeated: as written, made plain, and with anything or nothing in
 * the place of its emoji, since a model drops them at will and the way to make text plain changes between versions.
 */
export function quotedFormsOf(cell: string): Quote[] {
  const pieces: string[] = [];
  const place: MarkdownState = { code: 'none' };
  for (let at = 0; at < cell.length; ) {
    const emoji = nextEmoji(cell, at, cell.length, place);
    pieces.push(cell.slice(at, emoji?.start).trim());
    at = emoji?.end ?? cell.length;
  }
  const forms = [[cell], [stripEmoji(cell)], pieces.filter(Boolean)];
  return [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
}

function withoutQuote(text: string, quote: Quote): string {
  const [first = ''] = quote;
  for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + 1)) {
    let end = start;
    const isWhole = quote.every((piece) => {
      const gap = text.slice(end, end + LONGEST_GAP + piece.length).indexOf(piece);
      end += gap + piece.length;
      return gap >= 0;
    });
    if (!isWhole) continue;
    text = text.slice(0, start) + ERASED + text.slice(end);
    start += ERASED.length - 1;
  }
  return text;
}

/** Stored JSON without these quotations. What its own customer said is theirs, and stays. */
export function withoutQuotes(json: string, quotes: Quote[]): string {
  function clean(value: unknown, name?: string): unknown {
    if (name === 'question') return value;
    if (typeof value === 'string') return quotes.reduce(withoutQuote, value);
    if (typeof value !== 'object' || value === null || ('role' in value && value.role === 'user')) return value;
    if (Array.isArray(value)) return value.map((item) => clean(item));
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clean(inner, key)]));
  }
  return JSON.stringify(clean(JSON.parse(json)));
}
