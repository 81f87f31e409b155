import type { TextFilter } from '@/lib/domain/detectors';
import { TAGS, type Tag } from './tags';

/** What stands between these was written for the model, or by somebody else, and is no part of a reply. */
const HIDDEN_TAGS: Tag[] = ['operator_notes', 'example', 'customer', 'topic', 'recap', 'earlier', 'last_reply'];

const SPELLINGS = TAGS.flatMap((name) => [
  { name, text: `<${name}>`, opens: true },
  { name, text: `</${name}>`, opens: false },
]);

/** Small models copy the tags that they were shown. Text waits only while it could be the start of one. */
export class MarkupStripper implements TextFilter {
  found = false;
  private held = '';
  private inside?: Tag;
  private hasOutput = false;

  constructor(private readonly isOurs: (name: Tag) => boolean) {}

  push(piece: string): string {
    const text = this.held + piece;
    this.held = '';
    let [kept, from] = ['', 0];
    for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1)) {
      const tag = SPELLINGS.find(
        (one) => one.text.startsWith(text.slice(at, at + one.text.length)) && this.isOurs(one.name),
      );
      if (!tag) continue;
      kept += this.keep(text.slice(from, at));
      from = at + tag.text.length;
      if (from > text.length) {
        this.held = text.slice(at);
        return kept;
      }
      this.found = true;
      if (tag.opens && HIDDEN_TAGS.includes(tag.name)) this.inside ??= tag.name;
      else if (tag.name === this.inside) this.inside = undefined;
    }
    return kept + this.keep(text.slice(from));
  }

  /** The token limit may cut a tag short, which only a reply that has held one is taken to mean. */
  end(): string {
    return this.found ? '' : this.held;
  }

  private keep(text: string): string {
    if (this.inside) return '';
    const kept = this.found && !this.hasOutput ? text.trimStart() : text;
    this.hasOutput ||= kept !== '';
    return kept;
  }
}
