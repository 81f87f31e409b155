import type { Row } from './row';

/** Full-width and half-width forms match each other, as do upper and lower case. */
const fold = (text: string) => text.normalize('NFKC').toLowerCase();

/** Each row's text as it is searched. Whoever searches the same rows again keeps one. */
export type SearchCache = WeakMap<Row, string>;

/** Matches rows that hold every word anywhere. Chinese has no spaces to index by, so this looks for substrings. */
export function searchFor(query: string, cache?: SearchCache): (row: Row) => boolean {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const foldCells = ({ _id, ...cells }: Row) => fold(Object.values(cells).join('\n'));
  if (!words.length) return () => true;
  return (row) => {
    const text = cache?.get(row) ?? foldCells(row);
    cache?.set(row, text);
    return words.every((word) => text.includes(word));
  };
}
