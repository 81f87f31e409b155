import { characterTable } from '../character-table';

const [GAP, IGNORED, SINGLE, DIGIT, LOWER, UPPER] = [0, 1, 2, 3, 4, 5];

/** A character of a script that puts no spaces between its words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

function kindOf(character: string): number {
  if (/\p{Default_Ignorable_Code_Point}|\p{Emoji_Modifier}/u.test(character)) return IGNORED;
  if (UNSPACED.test(character) || /\p{Extended_Pictographic}/u.test(character)) return SINGLE;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/\p{Lu}/u.test(character)) return UPPER;
  return /[\p{L}\p{M}]/u.test(character) ? LOWER : GAP;
}

const traitsOf = characterTable((character) => ({
  kind: kindOf(character),
  folded: character.normalize('NFKC').toLowerCase(),
}));

/** Visits each word, number, Chinese character and emoji, without its width and case. Punctuation only parts them. */
export function eachToken(text: string, visit: (token: string, start: number, end: number) => void): void {
  let [word, start, last, lowers] = ['', 0, GAP, 0];
  for (let at = 0; at < text.length; ) {
    const code = text.codePointAt(at) ?? 0;
    const { kind, folded } = traitsOf(code);
    const next = at + (code > 0xffff ? 2 : 1);
    // A line may be joined on with no space, as in "readyHave a nice day".
    const parts = kind < DIGIT || (kind === DIGIT) !== (last === DIGIT) || (kind === UPPER && lowers > 1);
    if (word && parts) {
      visit(word, start, at);
      word = '';
    }
    if (kind === SINGLE) visit(folded, at, next);
    else if (kind >= DIGIT) {
      if (!word) start = at;
      word += folded;
    }
    lowers = kind === LOWER ? lowers + 1 : 0;
    last = kind;
    at = next;
  }
  if (word) visit(word, start, text.length);
}

export function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  eachToken(text, (token) => tokens.push(token));
  return tokens;
}

/** The same for two spellings of one text. */
export const spellingOf = (text: string): string => tokensOf(text).join('');

/** How much a token says: a word about as much as two Chinese characters. */
export const weightOf = (token: string): number => (UNSPACED.test(token) ? 1 : 2);
