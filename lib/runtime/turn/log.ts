import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { Trace, Verdict } from '@/lib/domain/conversation/turn';
import type { Measures, Ratio, RatioName } from '@/lib/domain/ratio/ratio';
import { NO_MESSAGES, type WovenMessages } from '../weave/woven';

/** Of each of these, the latest report counts. */
type Latest = {
  messages: WovenMessages;
  /** The calls that Reins refused or ran, and their results. */
  actionMessages: ChatMessage[];
  /** Where the prompt asked it, and not the customer. */
  question?: string;
  model?: string;
  replyBeforeGuards?: string;
};
type Entries = Latest & Pick<Trace, 'verdicts' | 'retrieved'> & { measures: Measures };

/** What must be recorded even if a later stage throws. Stages only write to it: none decides anything by it. */
export class TurnLog {
  readonly #entries: Entries = { verdicts: [], retrieved: [], measures: {}, actionMessages: [], messages: NO_MESSAGES };

  addVerdict(verdict?: Verdict) {
    if (verdict) this.#entries.verdicts.push(verdict);
  }

  addRetrieved(corpus: string, row: string, score: number) {
    this.#entries.retrieved.push({ corpus, row, score });
  }

  countActions(asked: number, refused: number) {
    const { count = 0, total = 0 } = this.#entries.measures.refusedAction ?? {};
    this.measure('refusedAction', { count: count + refused, total: total + asked, countBeforeGuards: count + refused });
  }

  measure(name: RatioName, ratio: Ratio) {
    this.#entries.measures[name] = ratio;
  }

  report<Name extends keyof Latest>(name: Name, value: Entries[Name]) {
    this.#entries[name] = value;
  }

  read(): Readonly<Entries> {
    return this.#entries;
  }
}

export type VerdictLog = Pick<TurnLog, 'addVerdict'>;
