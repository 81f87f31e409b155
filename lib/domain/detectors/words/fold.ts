import { characterTable } from '../../character-table';

/** One character in one width and case, without accents. It may become several, as ㎏ does, or none. */
const fold = (character: string): string =>
  character
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace('’', "'");

/**
 * `letter` is of a script that puts spaces between words. `gap` and `symbol` may be slipped into a word to hide it;
 * a `symbol` counts only if a listed word is spelt with it. Sentence marks are `other`: no word runs across one.
 */
export type Kind = 'letter' | 'gap' | 'symbol' | 'other';
export type Folded = { code: number; kind: Kind };

const GAPS = /^[\s\p{Default_Ignorable_Code_Point}._·・-]*$/u;

/** False for text that is all spacing, which could never be found. */
export const canBeListed = (word: string) => !GAPS.test(word);

function kindOf(character: string): Kind {
  if (/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u.test(character)) return 'letter';
  if (GAPS.test(character)) return 'gap';
  return /[\p{L}\p{N}\p{M},;:!?'。]/u.test(character) ? 'other' : 'symbol';
}

export const foldedOf = characterTable((character): Folded[] =>
  Array.from(fold(character), (part) => ({ code: part.codePointAt(0) ?? 0, kind: kindOf(part) })),
);
