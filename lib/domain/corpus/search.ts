import type { Row } from './row';

/** Full-width and half-width forms match each other, as do upper and lower case. */
const fold = (text: string) => text.normalize('NFKC').toLowerCase();

const folded = new WeakMap<Row, string>();

function foldedCells(row: Row): string {
  let text = folded.get(row);
  if (text === undefined) {
    const { _id, ...cells } = row;
    text = fold(Object.values(cells).join('\n'));
    folded.set(row, text);
  }
  return text;
}

const searchWords = (query: string) => fold(query).split(/\s+/).filter(Boolean);

/** Matches rows that hold every word anywhere. Chinese has no spaces to index by, so this looks for substrings. */
export function searchFor(query: string): (row: Row) => boolean {
  const words = searchWords(query);
  return (row) => words.every((word) => foldedCells(row).includes(word));
}
