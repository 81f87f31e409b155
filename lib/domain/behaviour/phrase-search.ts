import { eachToken, spellingOf } from './tokens';

/** Offsets in a text, as `slice` takes them. */
export type Span = { start: number; end: number };

/** Where a text carries the phrase, whatever its width, case, spacing and punctuation. Make it once for many texts. */
export function phraseFinder(phrase: string): (text: string) => Span[] {
  const wanted = spellingOf(phrase);
  return (text) => {
    const spelling = spellingOf(text);
    if (!wanted || !spelling.includes(wanted)) return [];
    const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
    let read = 0;
    eachToken(text, (token, start, end) => {
      starts.set(read, start);
      read += token.length;
      ends.set(read, end);
    });
    const spans: Span[] = [];
    for (let at = spelling.indexOf(wanted); at >= 0; ) {
      const [start, end] = [starts.get(at), ends.get(at + wanted.length)];
      const isWhole = start !== undefined && end !== undefined;
      if (isWhole) spans.push({ start, end });
      at = spelling.indexOf(wanted, at + (isWhole ? wanted.length : 1));
    }
    return spans;
  };
}

export const findPhrase = (text: string, phrase: string): Span[] => phraseFinder(phrase)(text);

export const carriesPhrase = (text: string, phrase: string): boolean => findPhrase(text, phrase).length > 0;
