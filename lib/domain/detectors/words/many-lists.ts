import { WordList } from '.';
import { spell } from './trie';

const codesOf = (word: string, kinds: string[]) =>
  spell(word).flatMap(({ code, kind }) => (kinds.includes(kind) ? code : []));

/** Words that a list cannot tell apart have one spelling. */
const spellingOf = (word: string) => String(codesOf(word, ['letter', 'symbol', 'other']));

/** A symbol that one word is spelt with counts in all the words of its list. */
const symbolsOf = (words: string[]) => String([...new Set(words.flatMap((word) => codesOf(word, ['symbol'])))].sort());

/** Tells which lists have a word in a text. Each finds what it would alone, but most share one pass over the text. */
export function searchLists<Key>(lists: Map<Key, string[]>): (text: string) => Set<Key> {
  const groups = new Map<string, Map<string, { word: string; keys: Key[] }>>();
  for (const [key, words] of lists) {
    const symbols = symbolsOf(words);
    const group = groups.get(symbols) ?? new Map();
    groups.set(symbols, group);
    for (const word of words) {
      const spelling = spellingOf(word);
      group.set(spelling, { word, keys: [...(group.get(spelling)?.keys ?? []), key] });
    }
  }
  const passes = [...groups.values()].map((group) => {
    const owners = new Map([...group.values()].map(({ word, keys }) => [word, keys]));
    return { owners, list: new WordList([...owners.keys()]) };
  });
  return (text) => {
    const found = new Set<Key>();
    for (const { owners, list } of passes)
      for (const { word } of list.find(text)) for (const key of owners.get(word) ?? []) found.add(key);
    return found;
  };
}
