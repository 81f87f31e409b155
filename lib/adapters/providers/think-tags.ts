import { isJsonText } from '@/lib/domain/contract/json';

const OPEN = '<think>';
const CLOSE = '</think>';

/**
 * Whether a reply that does not open with `<think>` may still be inside it, because the chat template opened the tag.
 * Text that is `possibly` or `probably` reasoning is held until the tag closes or the reply ends. A reply that is
 * handed on `as_written` keeps its tags.
 */
export type ReasoningStart = 'as_written' | 'in_text' | 'possibly_reasoning' | 'probably_reasoning';

type Sink = { text(text: string): void; reasoning(text: string): void };

/** A reply may speak of the tag, between quotation marks or in mid-sentence, or hold it in its JSON. */
function closesReasoning(reply: string): boolean {
  const close = reply.indexOf(CLOSE);
  if (close < 0 || isJsonText(reply)) return false;
  const around = `${reply.slice(Math.max(0, close - 2), close)}|${reply.slice(close + CLOSE.length).slice(0, 2)}`;
  return (
    /\|\r?\n/.test(around) || !(/[`"“]\|[`"”]|\p{L} \| \p{Ll}/u.test(around) || reply.lastIndexOf(OPEN, close) >= 0)
  );
}

/** Splits off the reasoning that opens a reply, wherever the deltas cut its tags. */
export class ThinkTags {
  /** The tag closed without having opened. */
  startedInside = false;
  foundReasoning = false;
  private place: 'start' | 'unsure' | 'inside' | 'after' | 'text' = 'start';
  private held = '';
  /** What is held while unsure, but for its last few characters, so that it is searched only once. */
  private searched = '';

  constructor(
    private readonly sink: Sink,
    private start: ReasoningStart,
  ) {
    if (start === 'as_written') this.place = 'text';
  }

  /** The server sends reasoning in a field of its own, so the text holds none. */
  separated() {
    this.start = 'in_text';
  }

  push(piece: string) {
    if (this.place === 'text') return this.sink.text(piece);
    this.held += piece;
    if (this.place === 'start') {
      const opening = this.held.trimStart();
      if (opening.startsWith(OPEN)) this.enter('inside', opening.slice(OPEN.length));
      else if (!OPEN.startsWith(opening)) this.enter(this.start === 'in_text' ? 'text' : 'unsure', this.held);
    } else if (this.place === 'unsure') {
      if (this.start === 'probably_reasoning') this.lookForClose();
    } else if (this.place === 'inside') this.readThought();
    else if (this.held.trim()) this.enter('text', this.held.trimStart());
  }

  /** A reply that the token limit cut short may never have left its reasoning. */
  end(wasCut: boolean) {
    if (this.place === 'unsure' && closesReasoning(this.held)) this.lookForClose();
    const rest = this.searched + this.held;
    const isThought = this.place === 'unsure' && wasCut && this.start === 'probably_reasoning';
    if (this.place === 'inside' || isThought) this.sink.reasoning(rest);
    else if (rest.trim()) this.sink.text(rest);
    this.searched = this.held = '';
  }

  private enter(place: ThinkTags['place'], rest: string) {
    this.place = place;
    this.searched = this.held = '';
    this.push(rest);
  }

  private lookForClose() {
    const close = this.held.indexOf(CLOSE);
    if (close < 0) {
      this.searched += this.held.slice(0, -CLOSE.length);
      this.held = this.held.slice(-CLOSE.length);
      return;
    }
    this.startedInside = true;
    this.enter('inside', this.searched + this.held);
  }

  private readThought() {
    const { held } = this;
    this.foundReasoning = true;
    const close = held.indexOf(CLOSE);
    if (close >= 0) {
      this.sink.reasoning(held.slice(0, close));
      return this.enter('after', held.slice(close + CLOSE.length));
    }
    const bracket = held.lastIndexOf('<');
    const safe = bracket >= 0 && CLOSE.startsWith(held.slice(bracket)) ? bracket : held.length;
    this.sink.reasoning(held.slice(0, safe));
    this.held = held.slice(safe);
  }
}
