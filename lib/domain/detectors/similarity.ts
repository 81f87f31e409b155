/** Only the letters and digits, in one width and case: what is left when two texts "say the same". */
export const lettersOf = (text: string): string =>
  /[^ -~]/.test(text)
    ? text
        .normalize('NFKC')
        .toLowerCase()
        .replace(/[^\p{L}\p{N}\p{M}]+|\uFE0F/gu, '')
    : text.toLowerCase().replace(/[^a-z\d]+/g, '');

/** Overlapping pieces of an essence, hashed. Each spans about two Chinese characters or five Latin letters. */
export function shingles(letters: string): number[] {
  const found: number[] = [];
  for (let start = 0; start < letters.length; start++) {
    let hash = 0;
    let width = 0;
    for (let at = start; at < letters.length && width < 5; at++) {
      const code = letters.charCodeAt(at);
      hash = Math.imul(hash ^ code, 0x9e3779b1) >>> 2;
      width += code < 0x2e80 ? 1 : 2.5;
    }
    if (width < 5 && start > 0) break;
    found.push(hash);
  }
  return found;
}

export function countShared(a: Set<number>, b: Set<number>): number {
  let shared = 0;
  for (const piece of a) if (b.has(piece)) shared++;
  return shared;
}

/** From 0 (nothing in common) to 1 (the same but for case, width, spacing and punctuation). */
export const similarity = (a: string, b: string): number => letterOverlap(lettersOf(a), lettersOf(b));

export const numbersIn = (text: string): string[] => text.normalize('NFKC').match(/\d+/g) ?? [];

/** The similarity of two essences. */
export function letterOverlap(first: string, second: string): number {
  if (first === second) return 1;
  const [ours, theirs] = [new Set(shingles(first)), new Set(shingles(second))];
  return (2 * countShared(ours, theirs)) / (ours.size + theirs.size);
}
