import { contractNeedsWholeReply } from '@/lib/domain/contract';
import type { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import { repliesInJson } from '../guards/contract';
import { guardExtras } from '../guards/reply-extras';
import type { PluginHooks } from '../plugins/hooks';
import type { ModelReply, Send } from '../ports/models';
import { preset } from '../turn/presets';
import type { Values } from '../turn/request';
import { withAppended } from '../weave/woven';
import type { TurnAnswer } from './answer';
import type { AssignedTurn, TurnIo } from './assign';
import type { DraftCall } from './call-model';
import type { CheckedInput } from './check-input';
import type { CheckedOutput } from './check-output';
import { type GatedActions, withActionTools } from './gate-actions';
import type { WovenPrompt } from './weave';

/** After this many rounds of actions, or two in which all were refused, the model must answer in words. */
const MOST_ROUNDS = 8;

/** One pass from the model to the action gates, and what the passes before it left. */
type ModelRound = Readonly<{
  call: DraftCall;
  number: number;
  /** Rounds in which every action was refused. */
  refusedRounds: number;
  frames: number;
  /** A stream cannot take back what the model said before an action. */
  sentBefore: string;
  /** The calls that Reins refused or ran, and their results. */
  said: ChatMessage[];
}>;

/** Whether a guard needs the whole reply before any of it may be sent. */
function needsWholeReply({ prompt, history, replyFilters }: CheckedInput, parameters: Values): boolean {
  const contract = prompt.output_contract;
  if ((prompt.on_repeat === 'retry' && history.length > 0) || (contract && contractNeedsWholeReply(contract)))
    return true;
  // A filter cannot tell the strings of JSON from its syntax until it has all of it.
  return replyFilters.some(({ stream }) => !stream) || (replyFilters.length > 0 && repliesInJson(prompt, parameters));
}

export function firstRound(
  { request }: AssignedTurn,
  input: CheckedInput,
  { messages, scope }: WovenPrompt,
  hooks?: PluginHooks,
  send?: Send,
): ModelRound {
  const parameters = withActionTools(input.prompt, request.parameters);
  const flows = send && !hooks?.holdsReply && !needsWholeReply(input, parameters);
  const call = { messages, parameters, scope, hooks, stream: Boolean(send), send: flows ? send : undefined };
  return { call, number: 1, refusedRounds: 0, frames: 0, sentBefore: '', said: [] };
}

export function toolCallMessage(text: string, reasoning: string, calls: ChatToolCall[]): ChatMessage {
  // Thinking models insist on seeing the reasoning that led to their tool calls.
  const thought = reasoning && { reasoning_content: reasoning };
  return { role: 'assistant', content: text || null, tool_calls: calls, ...thought };
}

/** The answer, if the model asked for no action, the caller has some to run, or the rounds are up. Else the next round. */
export function endRound(
  { models, log }: TurnIo,
  input: CheckedInput,
  round: ModelRound,
  output: CheckedOutput,
  gated?: GatedActions,
): TurnAnswer | ModelRound {
  const { call, number } = round;
  const { model, text, reasoning, extras, finishReason } = output.draft;
  const frames = round.frames + output.draft.frames;
  const raw = round.sentBefore + output.raw;
  let { sentBefore, said, refusedRounds } = round;
  const replyWith = (last: string, toolCalls: ChatToolCall[] = []): ModelReply => ({
    model,
    text: sentBefore + last,
    reasoning,
    toolCalls,
    frames,
    extras: extras && guardExtras(extras, sentBefore + last, input, log),
    finishReason: finishReason === 'tool_calls' && !toolCalls.length ? 'stop' : finishReason,
    usage: models.usage,
  });
  if (output.isFallback) return { reply: replyWith(text), raw, said };
  if (!gated) return { reply: replyWith(text), raw, said: [...said, { role: 'assistant', content: text }] };

  const { forCaller, answered, results, refused, undo } = gated;
  const wasSent = call.send && !forCaller.length;
  if (answered.length) said = [...said, toolCallMessage(wasSent ? text : '', reasoning, answered), ...results];
  log.report('actionMessages', said);
  if (forCaller.length) {
    said = [...said, toolCallMessage(text, reasoning, forCaller)];
    return { reply: replyWith(text, forCaller), raw, said, undo };
  }

  if (call.send && text) {
    call.send({ text: '\n\n' });
    sentBefore += `${text}\n\n`;
  }
  if (refusedRounds >= 2 || number > MOST_ROUNDS) {
    const apology = preset('cannotAct', call.scope.question);
    call.send?.({ text: apology });
    return { reply: replyWith(apology), raw, said };
  }
  if (refused === answered.length) refusedRounds++;
  const messages = withAppended(output.messages, 'guard', [toolCallMessage(text, reasoning, answered), ...results]);
  // A choice that forces a tool has been honoured once, and must not force it for ever.
  const { tool_choice: _, ...free } = call.parameters;
  const isLast = refusedRounds >= 2 || number >= MOST_ROUNDS;
  const parameters = free.tools && isLast ? { ...free, tool_choice: 'none' } : free;
  return { call: { ...call, messages, parameters }, number: number + 1, refusedRounds, frames, sentBefore, said };
}
