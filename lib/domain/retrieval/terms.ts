import { characterTable } from '../character-table';

// A term is a hash whose lowest bits say what kind of term it is.
const WORD = 0;
const STEM = 1;
const TRIGRAM = 2;
/** Two words in a row, or two filler characters. */
const PHRASE = 3;
const CHARACTER = 4;
const CHARACTER_PAIR = 5;
const FILLER_WORD = 6;
const FILLER_CHARACTER = 7;
/** By kind. A filler word has no stem or trigrams, so in all it weighs a fraction of another word. */
const WEIGHTS = [0.5, 1, 1, 0.3, 1, 0.25, 1.5, 1];

export const weightOf = (term: number) => WEIGHTS[term & 7] as number;

/** Whether a term says what a text is about. */
export const isContentTerm = (term: number) => (term & 7) !== PHRASE && (term & 7) < FILLER_WORD;

/** Whether it is more than a letter or two that any texts may share. */
export const isWordlike = (term: number) => (term & 7) <= STEM || (term & 7) === CHARACTER_PAIR;

const STEM_LENGTH = 4;
const SPACE = 32;

function mix(hash: number, code: number): number {
  const mixed = Math.imul(hash ^ code, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}
const term = (kind: number, hash: number) => ((hash << 3) & 0x3fffffff) | kind || 8;
const hashOf = (word: string) => [...word].reduce((hash, letter) => mix(hash, letter.charCodeAt(0)), 1);

/** A large corpus shows by itself which words say little. A small one cannot. */
const FILLER_WORDS = new Set(
  `a an the i me my we our you your it its is am are was were be been do does did have has had to of in on at for with
  and or that this there can could would will please what how s m t d ll ve re`
    .split(/\s+/)
    .map(hashOf),
);
const FILLER_CHARACTERS = new Set(
  [...'的了吗呢吧啊呀我你您们是请问这那个一下有在么什怎'].map((character) => character.charCodeAt(0)),
);

const [OTHER, SPACED, UNSPACED] = [1, 2, 3];
const scriptOf = characterTable((character) => {
  const isUnspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u.test(character);
  return isUnspaced ? UNSPACED : /[\p{L}\p{N}\p{Mc}]/u.test(character) ? SPACED : OTHER;
});

/**
 * Calls `found` with each term of a text: words with their stems and pairs, and pairs of Chinese characters. When
 * `fine`, also single characters and each word's trigrams, which survive typing mistakes. Returns the share of the
 * text that is written without spaces.
 */
export function readTerms(written: string, fine: boolean, found: (term: number) => void): number {
  const text = written.normalize('NFKC').toLowerCase();
  let [words, characters, lastWord] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const script = scriptOf(code);
    if (script === UNSPACED) {
      const previous = at ? text.charCodeAt(at - 1) : SPACE;
      if (fine) found(term(FILLER_CHARACTERS.has(code) ? FILLER_CHARACTER : CHARACTER, mix(1, code)));
      if (scriptOf(previous) === UNSPACED)
        found(
          term(
            FILLER_CHARACTERS.has(code) && FILLER_CHARACTERS.has(previous) ? PHRASE : CHARACTER_PAIR,
            mix(mix(1, previous), code),
          ),
        );
      characters++;
      lastWord = 0;
    } else if (script === SPACED) {
      const start = at;
      let word = mix(1, code);
      let stem = word;
      while (at + 1 < text.length && scriptOf(text.charCodeAt(at + 1)) === SPACED) {
        word = mix(word, text.charCodeAt(++at));
        if (at - start < STEM_LENGTH) stem = word;
      }
      if (fine && lastWord) found(term(PHRASE, mix(mix(2, lastWord), word)));
      if (!FILLER_WORDS.has(word)) {
        found(term(WORD, word));
        found(term(STEM, stem));
        if (fine) readTrigrams(text, start, at, found);
      } else if (fine) found(term(FILLER_WORD, word));
      words++;
      lastWord = word;
    }
  }
  // "👍" or "???" can still match itself.
  if (!words && !characters && text.trim()) found(term(WORD, hashOf(text.trim())));
  return characters / (characters + 2 * words || 1);
}

function readTrigrams(text: string, first: number, last: number, found: (term: number) => void) {
  for (let at = first; at <= last; at++) {
    const before = at > first ? text.charCodeAt(at - 1) : SPACE;
    const after = at < last ? text.charCodeAt(at + 1) : SPACE;
    found(term(TRIGRAM, mix(mix(mix(1, before), text.charCodeAt(at)), after)));
  }
}
