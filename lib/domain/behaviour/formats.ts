import type { FormatName } from './finding';

/** Each means the same to JavaScript and to RE2, so that a ratio counts what the finding did. */
export const FORMAT_PATTERNS: Record<FormatName, string> = {
  list: String.raw`(?:^|\n)[ \t]*(?:[-*•][ \t]|\d\d?[.)][^\d]|\d\d?[、）])`,
  bold: String.raw`\*\*[^*\n]+\*\*`,
  heading: String.raw`(?:^|\n)#{1,6} `,
  table: String.raw`\|[ :]*---`,
  code: '```',
  link: String.raw`https?://|www\.`,
  closing_question: String.raw`[?？][ \t\r\n]*$`,
  emoji: '[🌀-🫿☀-➿]',
  json: String.raw`^[ \t\r\n]*(?:\[[ \t\r\n]*)?\{[ \t\r\n]*"`,
  chinese: '[一-鿿]',
  empty: String.raw`^[ \t\r\n]*$`,
};
