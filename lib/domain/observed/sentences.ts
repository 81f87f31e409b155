const END = /\n+|。|\. (?<=[a-z]{4}\. )(?=[A-Z])/g;
const LONGEST_QUOTE = 300;

const isInQuote = (text: string) =>
  text.lastIndexOf('“') > text.lastIndexOf('”') ||
  text.lastIndexOf('「') > text.lastIndexOf('」') ||
  (text.includes('"') && text.split('"').length % 2 === 0);

/** The text in pieces that can each be read alone: cut at the ends of sentences, but not inside a quotation. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  const hasQuotes = /["“「]/.test(text);
  let start = 0;
  for (const { index, 0: mark } of text.matchAll(END)) {
    const sentence = text.slice(start, index + mark.length);
    if (hasQuotes && mark[0] !== '\n' && sentence.length < 2 * LONGEST_QUOTE && isInQuote(sentence)) continue;
    sentences.push(sentence);
    start += sentence.length;
  }
  return start < text.length ? [...sentences, text.slice(start)] : sentences;
}

/** Whether about a third of its words or more are Chinese. */
export function isMostlyChinese(text: string): boolean {
  let characters = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x3400 && code <= 0x9fff) characters++;
  }
  return characters > Math.max(4, text.length / 10);
}
