const WORD = 1;
const TRIGRAM = 2;
const CHARACTER = 3;
const CHARACTER_PAIR = 4;

const mix = (hash: number, code: number) => {
  const mixed = Math.imul(hash ^ code, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
};
const term = (kind: number, ...codes: number[]) => codes.reduce(mix, mix(0, kind)) || 1;

/** The hashed terms of a text: words and their trigrams, Chinese characters and their pairs. */
export function termsOf(text: string): number[] {
  const terms: number[] = [];
  for (const [run, han] of text
    .normalize('NFKC')
    .toLowerCase()
    .matchAll(/(\p{sc=Han}+)|(?:(?!\p{sc=Han})[\p{L}\p{N}]){1,64}/gu)) {
    const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
    if (!han) terms.push(term(WORD, ...codes));
    codes.forEach((code, at) => {
      if (!han) terms.push(term(TRIGRAM, codes[at - 1] ?? 32, code, codes[at + 1] ?? 32));
      else terms.push(term(CHARACTER, code), ...(at ? [term(CHARACTER_PAIR, codes[at - 1] ?? 0, code)] : []));
    });
  }
  return terms;
}
