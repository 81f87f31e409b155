import { ERASED } from '../corpus/row';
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

/** Stored JSON without these quotations. What its own customer said is theirs, and stays. */
export function withoutQuotes(json: string, quotes: string[]): string {
  function clean(value: unknown, name?: string): unknown {
    if (name === 'question') return value;
    if (typeof value === 'string') return quotes.reduce((text, quote) => text.replaceAll(quote, ERASED), value);
    if (typeof value !== 'object' || value === null || ('role' in value && value.role === 'user')) return value;
    if (Array.isArray(value)) return value.map((item) => clean(item));
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clean(inner, key)]));
  }
  return JSON.stringify(clean(JSON.parse(json)));
}
