import { type Folded, foldedOf } from './fold';
import { type Trie, type TrieNode, withGap } from './trie';

/** A listed word, and where the text has it. */
export type Hit = { word: string; start: number; end: number };
type Attempt = { node: TrieNode; start: number; depth: number; gaps: number };

const isPlainLetter = (code: number) => code >= 97 && code <= 122;

/** Reads a text once, piece by piece, following every word that may have begun. */
export class Scanner {
  #attempts: Attempt[] = [];
  /** Hits that an allowed phrase may yet cover. */
  #hits: Hit[] = [];
  #read = 0;
  /** Where the last character that counts ended. */
  #end = 0;
  #afterLetter = false;
  #afterGap = true;

  constructor(private readonly trie: Trie) {}

  /** Takes whole characters only. */
  read(text: string): void {
    for (let at = 0; at < text.length; ) {
      if (this.#afterLetter && !this.#afterGap && !this.#attempts.length) {
        // No word starts inside another, so the rest of this one needs no look.
        while (at < text.length - 1 && isPlainLetter(text.charCodeAt(at))) at++;
      }
      const code = text.codePointAt(at) ?? 0;
      const start = this.#read + at;
      at += code > 0xffff ? 2 : 1;
      for (const folded of foldedOf(code)) this.#step(folded, start, this.#read + at);
    }
    this.#read += text.length;
  }

  finish(): void {
    this.#endWords();
    this.#attempts = [];
  }

  /** Nothing that comes later can change the text before this place. */
  get settled(): number {
    return this.#attempts[0]?.start ?? this.#read;
  }

  /** The hits that are certain, in order. Each is given once. */
  take(): Hit[] {
    const { settled } = this;
    const certain = this.#hits.filter(({ start }) => start < settled);
    if (certain.length) this.#hits = this.#hits.filter(({ start }) => start >= settled);
    return certain.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  #step({ code, kind }: Folded, start: number, end: number) {
    const isLetter = kind === 'letter';
    const insideWord = isLetter && this.#afterLetter && !this.#afterGap;
    if (this.#attempts.length && !insideWord && !this.#afterGap) this.#endWords();
    if (kind === 'gap' || (kind === 'symbol' && !this.trie.symbols.has(code))) {
      this.#afterGap = true;
      return;
    }
    const attempts = this.#attempts;
    let kept = 0;
    for (const attempt of attempts) {
      const node = attempt.node.next?.get(code);
      if (!node) continue;
      if (this.#afterGap) attempt.gaps = withGap(attempt.gaps, attempt.depth);
      attempt.node = node;
      attempt.depth++;
      attempts[kept++] = attempt;
    }
    if (kept < attempts.length) attempts.length = kept;
    const node = insideWord ? undefined : this.trie.root.next?.get(code);
    if (node) attempts.push({ node, start, depth: 1, gaps: 0 });
    this.#end = end;
    this.#afterLetter = isLetter;
    this.#afterGap = false;
  }

  /** Called where a word may end: anywhere but between two letters. */
  #endWords() {
    if (this.#afterGap) return;
    for (const { node, start } of this.#attempts)
      if (node.word) this.#hits.push({ word: node.word, start, end: this.#end });
    for (const { node, start, gaps } of this.#attempts) {
      if (!node.allowedGaps?.some((needed) => (gaps & needed) === needed)) continue;
      let kept = this.#hits.length;
      while ((this.#hits[kept - 1]?.end ?? 0) > start) kept--;
      this.#hits.push(...this.#hits.splice(kept).filter((hit) => hit.start < start));
    }
    this.#attempts = this.#attempts.filter(({ node }) => node.next);
  }
}
