const OPEN = '<think>';
const CLOSE = '</think>';

type Sink = { text(text: string): void; reasoning(text: string): void };

/** Splits off a `<think>` block that opens the reply, wherever the deltas cut its tags. */
export class ThinkTags {
  private place: 'start' | 'inside' | 'after' | 'text' = 'start';
  private held = '';

  constructor(private readonly sink: Sink) {}

  push(piece: string) {
    if (this.place === 'text') return this.sink.text(piece);
    this.held += piece;
    if (this.place === 'start') {
      const opening = this.held.trimStart();
      if (opening.startsWith(OPEN)) this.enter('inside', opening.slice(OPEN.length));
      else if (!OPEN.startsWith(opening)) this.enter('text', this.held);
    } else if (this.place === 'inside') this.readThought();
    else if (this.held.trim()) this.enter('text', this.held.trimStart());
  }

  end() {
    if (this.place === 'inside') this.sink.reasoning(this.held);
    else if (this.held.trim()) this.sink.text(this.held);
    this.held = '';
  }

  private enter(place: ThinkTags['place'], rest: string) {
    this.place = place;
    this.held = '';
    this.push(rest);
  }

  private readThought() {
    const { held } = this;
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
