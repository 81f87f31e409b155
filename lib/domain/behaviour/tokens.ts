import { characterTable } from '../character-table';

const [GAP, LETTER, SINGLE, IGNORED] = [0, 1, 2, 3];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

function kindOf(character: string): number {
  if (/\p{Default_Ignorable_Code_Point}|\p{Emoji_Modifier}/u.test(character)) return IGNORED;
  if (UNSPACED.test(character) || /\p{Extended_Pictographic}/u.test(character)) return SINGLE;
  return /[\p{L}\p{N}\p{M}]/u.test(character) ? LETTER : GAP;
}

const traitsOf = characterTable((character) => ({
  kind: kindOf(character),
  folded: character.normalize('NFKC').toLowerCase(),
}));

/** Visits each word, Chinese character and emoji, without its width and case. Spaces and punctuation only part them. */
export function eachToken(text: string, visit: (token: string, start: number, end: number) => void): void {
  let [word, start] = ['', 0];
  for (let at = 0; at < text.length; ) {
    const code = text.codePointAt(at) as number;
    const { kind, folded } = traitsOf(code);
    const next = at + (code > 0xffff ? 2 : 1);
    if (kind === LETTER) {
      if (!word) start = at;
      word += folded;
    } else {
      if (word) visit(word, start, at);
      word = '';
      if (kind === SINGLE) visit(folded, at, next);
    }
    at = next;
  }
  if (word) visit(word, start, text.length);
}
