import type { TextFilter } from '../../text-filter';
import { type Hit, Scanner } from './scanner';
import { buildTrie, type Trie } from './trie';

const MASK = '***';

/** Masks listed words in a stream. It holds back only what may be the start of one. */
class WordFilter implements TextFilter {
  /** The first listed word that it met. */
  found?: string;
  #scanner: Scanner;
  #held = '';
  #halfCharacter = '';
  /** Where `#held` starts in the whole text. */
  #at = 0;

  constructor(trie: Trie) {
    this.#scanner = new Scanner(trie);
  }

  push(text: string): string {
    const joined = this.#halfCharacter + text;
    const whole = (joined.charCodeAt(joined.length - 1) & 0xfc00) === 0xd800 ? joined.slice(0, -1) : joined;
    this.#halfCharacter = joined.slice(whole.length);
    this.#held += whole;
    this.#scanner.read(whole);
    return this.#release();
  }

  end(): string {
    this.#scanner.finish();
    return this.#release() + this.#halfCharacter;
  }

  #release(): string {
    let out = '';
    for (const { word, start, end } of this.#scanner.take()) {
      this.found ??= word;
      if (start >= this.#at) out += this.#cut(start) + MASK;
      this.#cut(end);
    }
    return out + this.#cut(this.#scanner.settled);
  }

  #cut(end: number): string {
    if (end <= this.#at) return '';
    const piece = this.#held.slice(0, end - this.#at);
    this.#held = this.#held.slice(piece.length);
    this.#at = end;
    return piece;
  }
}

/**
 * Finds any of many words in one pass, whatever their width, case or spacing, but never inside a longer English word
 * or inside an allowed phrase.
 */
export class WordList {
  #built?: Trie;

  constructor(
    readonly words: readonly string[],
    readonly allowed: readonly string[] = [],
  ) {}

  /** Built on first use, since most compiles only check or compare a prompt. */
  get #trie(): Trie {
    this.#built ??= buildTrie(this.words, this.allowed);
    return this.#built;
  }

  find(text: string): Hit[] {
    const scanner = new Scanner(this.#trie);
    scanner.read(text);
    scanner.finish();
    return scanner.take();
  }

  filter(): WordFilter {
    return new WordFilter(this.#trie);
  }

  mask(text: string): string {
    const filter = this.filter();
    return filter.push(text) + filter.end();
  }
}
