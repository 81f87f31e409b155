import type { Verdict } from '@/lib/domain/conversation/turn';
import type { TextFilter } from '@/lib/domain/detectors';
import type { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { SideModels } from '../model/turn-models';
import type { CustomerInput } from '../turn/dialogue';

export type Mask = (text: string) => string;

export type InputGuardContext = Readonly<{
  /** Each prompt on the route checks the input by its own rules. */
  prompt: Prompt;
  /** Masks the personal data that any prompt so far names. */
  mask?: Mask;
  /** All of the history passed the guards when it was new. A caller that keeps its own sends a refused message again with every later turn. */
  isHistoryScreened: boolean;
  /** Absent while rendering, when no model may be called. */
  models?: SideModels;
}>;

export type InputGuardResult = {
  /** For the trace. */
  verdict?: Verdict;
  /** What later guards and stages get instead. */
  changes?: Partial<CustomerInput>;
  /** Ends the turn: the customer is told this, and the message stays out of the history. */
  refusal?: string;
  /** Ends the turn: the caller gets this error. */
  problem?: Problem;
  /** The turn counts in the error ratio, although it has a reply. */
  isError?: boolean;
};

/** Reads what came in, before any model does. It returns nothing where the prompt does not use it. */
export type InputGuard = (
  input: CustomerInput,
  context: InputGuardContext,
) => InputGuardResult | undefined | Promise<InputGuardResult | undefined>;

/** A filter at work on one stream. `verdict` is asked for once it has ended. */
export type StreamFilter = { filter: TextFilter; verdict(): Verdict | undefined };

export type ReplyFilter = {
  /** The text to send instead and why, or nothing if the reply passes. Use `mapTextValues`, so that JSON stays JSON. */
  whole(text: string): { text: string; verdict: Verdict } | undefined;
  /** The same, piece by piece. Without it, a stream is held back until the reply is whole. */
  stream?(): StreamFilter;
  /** For the reasoning and citations, which callers show too. Without it, they pass as they are. */
  side?(): TextFilter;
};

/**
 * Gives the filter for what goes out: the model's reply, a plugin's or a fallback. It is asked for each prompt on the
 * route, and returns nothing where that prompt does not use it.
 */
export type OutputGuard = (prompt: Prompt, conversation: { emojiFree: boolean }) => ReplyFilter | undefined;
