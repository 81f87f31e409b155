import type { SourcedMessage } from '@/lib/domain/conversation/message';
import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import { filterReply } from '../guards/filters';
import type { ModelReply } from '../ports/models';
import type { TurnIo } from './assign';
import { NoModelAnswered } from './call-model';
import type { CheckedInput } from './check-input';

export type TurnAnswer = Readonly<{
  reply: ModelReply;
  /** What the model wrote, before any guard. */
  raw: string;
  /** What joins the history after the customer's messages. Without it, the turn leaves nothing there. */
  said?: SourcedMessage[];
  /** Why the reply is the prompt's fallback. */
  problem?: Problem;
  /** Frees the claims of actions that the caller will never see. */
  undo?(): Promise<void>;
}>;

/** Words of the prompt's or of our own. A refused message stays out of the history, or the model would meet it next. */
export const presetAnswer = (text: string, usage?: TokenUsage): TurnAnswer => ({
  reply: { model: '', text, reasoning: '', toolCalls: [], finishReason: 'stop', frames: 1, usage },
  raw: text,
});

export function pluginAnswer({ models, log }: TurnIo, { replyFilters }: CheckedInput, text: string): TurnAnswer {
  const content = filterReply(replyFilters, text, log);
  return { ...presetAnswer(content, models.usage), said: [{ role: 'assistant', content }] };
}

/** The prompt's own words when every model has failed. Any other error is thrown on. */
export function fallbackAnswer(io: TurnIo, input: CheckedInput, error: unknown, maySend: boolean): TurnAnswer {
  if (!(error instanceof NoModelAnswered)) throw error;
  const { models, log } = io;
  const problem = error.cause;
  const text = input.prompts.findLast((prompt) => prompt.fallback_reply)?.fallback_reply;
  if (!text || !maySend || !(problem instanceof Problem)) throw problem;
  const detail = models.lastError;
  log.addVerdict({ guard: 'fallback_reply', outcome: 'change', reason: 'every_model_failed', detail });
  return { ...presetAnswer(filterReply(input.replyFilters, text, log), models.usage), problem };
}
