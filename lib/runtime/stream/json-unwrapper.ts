import { extractJson } from '@/lib/domain/contract/json';
import type { TextFilter } from '@/lib/domain/detectors';

/** JSON that opens the stream flows. Any other start may be a fence or an introduction, and waits for the end. */
export class JsonUnwrapper implements TextFilter {
  found = false;
  private held = '';
  private flows?: boolean;

  push(piece: string): string {
    if (this.flows) return piece;
    this.held += piece;
    if (this.flows === undefined && piece.trim()) this.flows = /^\s*[[{]/.test(piece);
    return this.flows ? this.held : '';
  }

  end(): string {
    if (this.flows) return '';
    const bare = extractJson(this.held);
    this.found = bare !== this.held;
    return bare;
  }
}
