import { eachToken } from './tokens';

/** Offsets in a text, as `slice` takes them. */
export type Span = { start: number; end: number };

/** Where a text carries the phrase, whatever its width, case, spacing and punctuation. Make it once for many texts. */
export function phraseFinder(phrase: string): (text: string) => Span[] {
  const wanted: string[] = [];
  eachToken(phrase, (token) => wanted.push(token));
  return (text) => {
    const tokens: (Span & { token: string })[] = [];
    eachToken(text, (token, start, end) => tokens.push({ token, start, end }));
    const spans: Span[] = [];
    for (let at = 0; wanted.length && at < tokens.length; at++) {
      if (!wanted.every((token, step) => tokens[at + step]?.token === token)) continue;
      spans.push({ start: tokens[at]?.start ?? 0, end: tokens[at + wanted.length - 1]?.end ?? 0 });
      at += wanted.length - 1;
    }
    return spans;
  };
}

export const findPhrase = (text: string, phrase: string): Span[] => phraseFinder(phrase)(text);

export const carriesPhrase = (text: string, phrase: string): boolean => findPhrase(text, phrase).length > 0;
