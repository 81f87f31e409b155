import { foldedOf } from './fold';

export type TrieNode = {
  next?: Map<number, TrieNode>;
  /** The listed word that ends here. */
  word?: string;
  /** For each allowed phrase that ends here, its spaces between letters: "pen is" must not allow "penis". */
  allowedGaps?: number[];
};
export type Trie = { root: TrieNode; symbols: Set<number> };

/** The places of a phrase's gaps, as bits. Past 31 characters they wrap around, which does no harm. */
export const withGap = (gaps: number, depth: number) => gaps | (1 << depth);

export const spell = (phrase: string) => [...phrase].flatMap((character) => foldedOf(character.codePointAt(0) ?? 0));

export function buildTrie(words: readonly string[], allowed: readonly string[]): Trie {
  const trie: Trie = { root: {}, symbols: new Set() };
  function insert(phrase: string, isListed: boolean) {
    let node = trie.root;
    let [gaps, depth, gapOpen, afterLetter] = [0, 0, false, false];
    for (const { code, kind } of spell(phrase)) {
      if (kind === 'symbol' && isListed) trie.symbols.add(code);
      if (kind === 'gap' || (kind === 'symbol' && !trie.symbols.has(code))) {
        gapOpen = true;
        continue;
      }
      if (gapOpen && afterLetter && kind === 'letter') gaps = withGap(gaps, depth);
      [gapOpen, afterLetter, depth] = [false, kind === 'letter', depth + 1];
      const next = node.next?.get(code) ?? {};
      node.next = (node.next ?? new Map()).set(code, next);
      node = next;
    }
    if (isListed) node.word ??= phrase;
    else node.allowedGaps = [...(node.allowedGaps ?? []), gaps];
  }
  for (const word of words) insert(word, true);
  for (const phrase of allowed) insert(phrase, false);
  return trie;
}
