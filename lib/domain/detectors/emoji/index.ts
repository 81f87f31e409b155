import type { TextFilter } from '../../text-filter';
import { firstUndecidedIndex, type MarkdownState, mayHoldEmoji, nextEmoji } from './find';
import { emojiMeaning } from './meaning';

/** More than any shape or meaning looks back. */
const CONTEXT = 16;
/** The faces and hands that most emoji in real text are. */
const COMMON = /\uD83D[\uDC00-\uDE4F]/;
const CLOSES = /[\r\n,.!?;:)\]"”’，。！？；：、）…~～]/;
const OPENS = /[\n([“‘（]/;
const SPACED_SCRIPT = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

/** Unicode emoji, WeChat codes such as [微笑], text faces and kaomoji. */
export const hasEmoji = (text: string): boolean =>
  COMMON.test(text) || (mayHoldEmoji(text) && nextEmoji(text, 0, text.length, { code: 'none' }) !== undefined);

/** Takes out ornaments, and spells out an emoji that is writing. A picture that stands for a word stays. */
export const stripEmoji = (text: string): string => (mayHoldEmoji(text) ? new EmojiStripper().end(text) : text);

/** `stripEmoji` for a stream: the same text, however the stream is cut. */
export class EmojiStripper implements TextFilter {
  /** Whether it has changed anything. */
  found = false;
  /** A little text that is already dealt with, then from `#next` what is held back. */
  #text = '';
  #next = 0;
  #place: MarkdownState = { code: 'none' };
  #lastSent = '\n';
  /** The asterisks sent so far on this line, since Markdown allows no space just inside bold text. */
  #stars = 0;
  /** Spaces wait for the next character, since they go if an emoji comes and ends the line. */
  #spaces = '';
  #gap: 'none' | 'tight' | 'spaced' = 'none';
  /** Whether the last thing read is a picture that had to stay. */
  #keptPicture = false;

  push(text: string): string {
    this.#text += text;
    return this.#read(false);
  }

  end(text = ''): string {
    this.#text += text;
    return this.#read(true) + (this.#gap === 'none' ? this.#spaces : '');
  }

  #read(isLast: boolean): string {
    const text = this.#text;
    const sureFrom = (from: number) => (isLast ? text.length : firstUndecidedIndex(text, from));
    let at = this.#next;
    let sure = sureFrom(at);
    let out = '';
    while (at < sure) {
      const emoji = nextEmoji(text, at, sure, this.#place);
      const words = text.slice(at, emoji?.start ?? sure);
      if (words) this.#keptPicture = false;
      out += this.#keep(words);
      at = emoji?.end ?? sure;
      if (!emoji) break;
      const [before, written] = [
        text.slice(Math.max(0, emoji.start - CONTEXT), emoji.start),
        text.slice(emoji.start, at),
      ];
      const meaning = emojiMeaning(written, before, text.slice(at, at + 2), this.#keptPicture);
      this.#keptPicture = meaning === written;
      this.found ||= meaning !== written;
      if (meaning) out += this.#keep(meaning);
      else if (meaning === undefined && this.#gap === 'none') this.#gap = 'tight';
      if (at > sure) sure = sureFrom(at);
    }
    this.#next = Math.min(at, CONTEXT);
    this.#text = text.slice(at - this.#next);
    return out;
  }

  #keep(text: string): string {
    let end = text.length;
    while (text[end - 1] === ' ') end--;
    let words = text.slice(0, end);
    if (this.#gap !== 'none') {
      if (text[0] === ' ') this.#gap = 'spaced';
      if (!words) return '';
      words = words.replace(/^ +/, '');
      this.#spaces = this.#joint(words.charAt(0));
      this.#gap = 'none';
    }
    const out = words && this.#spaces + words;
    this.#spaces = (words ? '' : this.#spaces) + text.slice(end);
    if (words) this.#lastSent = words.slice(-1);
    const line = words.lastIndexOf('\n');
    if (line >= 0) this.#stars = 0;
    for (let at = words.indexOf('*', line + 1); at >= 0; at = words.indexOf('*', at + 1)) this.#stars++;
    return out;
  }

  /** What stands where an emoji was, before the character `next`. */
  #joint(next: string): string {
    const last = this.#lastSent;
    if (last === '\n') return next === '\n' ? '' : this.#spaces;
    if (this.#stars & 2 && (last === '*' || next === '*')) return '';
    if (CLOSES.test(next) && (next !== '"' || this.#gap === 'tight')) return '';
    if (OPENS.test(last) || /[，。！？；：、]/.test(last) || (last === '"' && !this.#spaces)) return '';
    const wouldRunTogether = (SPACED_SCRIPT.test(last) || /[,.!?]/.test(last)) && SPACED_SCRIPT.test(next);
    return this.#spaces || this.#gap === 'spaced' || wouldRunTogether ? ' ' : '';
  }
}
