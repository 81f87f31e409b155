import type { Span } from '@/lib/domain/behaviour';
import type { Excerpt } from './schema';

const MOST_CHARACTERS = 400;

/** A long text is cut around its first mark. */
export function excerptOf(text: string, marks: Span[], most = MOST_CHARACTERS): Excerpt {
  const from = Math.max(0, Math.min((marks[0]?.start ?? 0) - Math.floor(most / 3), text.length - most));
  const to = from + most;
  const lead = from > 0 ? '…' : '';
  const shift = lead.length - from;
  return {
    text: lead + text.slice(from, to).toWellFormed() + (to < text.length ? '…' : ''),
    marks: marks
      .filter(({ start, end }) => start < Math.min(end, to))
      .map(({ start, end }) => ({ start: start + shift, end: Math.min(end, to) + shift })),
  };
}
