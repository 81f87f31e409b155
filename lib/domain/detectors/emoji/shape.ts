/**
 * One way to write an emoji, as regular expressions. Each part matches one character, perhaps repeated, and `after`
 * looks at one character. That is what lets a stream tell whether its last characters may yet become an emoji.
 */
export type Shape = { before?: string; parts: string[]; after?: string };

export const wholePattern = ({ before = '', parts, after = '' }: Shape) => before + parts.join('') + after;

/** Matches any beginning of the shape. */
export const prefixPattern = ({ before = '', parts: [first, ...rest] }: Shape) =>
  before + first + rest.reduceRight((tail, part) => `(?:${part}${tail})?`, '');
