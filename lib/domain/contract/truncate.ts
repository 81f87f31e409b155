import type { TextFilter } from '../detectors';

/** A cut never falls before this share of the limit, so a stream may send that much at once. */
const ALWAYS_KEPT = 0.6;
const graphemes = new Intl.Segmenter();

export const lengthOf = (text: string): number =>
  text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);

/** Where the first `count` characters end. */
function offsetOf(text: string, count: number): number {
  let at = 0;
  for (let left = count; left > 0 && at < text.length; left--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}

const keptOf = (text: string, limit: number) => offsetOf(text, Math.floor(limit * ALWAYS_KEPT));

/** At most `limit` characters, ending with a sentence if one ends near the limit, else with "…". */
export function truncate(text: string, limit: number): string {
  const end = offsetOf(text, limit);
  if (end === text.length) return text;
  const kept = keptOf(text, limit);
  const sentenceEnds = [...text.slice(0, end + 1).matchAll(/[。！？][”’）]?|[.!?]["')]?(?=\s)|\S(?=\n)/g)];
  const sentence = sentenceEnds.map((match) => match.index + match[0].length).findLast((at) => at >= kept && at <= end);
  if (sentence) return text.slice(0, sentence);
  const room = offsetOf(text, limit - 1);
  const word = text.lastIndexOf(' ', room);
  const cut = word >= kept ? word : (graphemes.segment(text.slice(0, end + 2)).containing(room)?.index ?? room);
  return `${text.slice(0, Math.max(kept, cut))}…`;
}

/** `truncate` for a stream: the same text, however the stream is cut. */
export class Truncator implements TextFilter {
  /** Whether the reply ran over. */
  found = false;
  #text = '';
  #sent = 0;

  constructor(private readonly limit: number) {}

  push(text: string): string {
    if (this.found) return '';
    this.#text += text;
    // One character more than the limit decides the cut; a second makes sure that it is whole.
    if (this.#text.length > this.limit && lengthOf(this.#text) > this.limit + 1) return this.end();
    const isShort = this.#text.length <= this.limit * ALWAYS_KEPT;
    return this.#sendUpTo(isShort ? this.#text.length : keptOf(this.#text, this.limit));
  }

  end(): string {
    const cut = truncate(this.#text, this.limit);
    this.found ||= cut !== this.#text;
    this.#text = cut;
    return this.#sendUpTo(cut.length);
  }

  #sendUpTo(end: number): string {
    const piece = this.#text.slice(this.#sent, end);
    this.#sent = end;
    return piece;
  }
}
