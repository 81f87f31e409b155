import { hash } from 'node:crypto';
import { type ContractResult, fallbackReply, retryInstruction } from '@/lib/domain/contract';
import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { Contract } from '@/lib/domain/prompt/sections/output';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { contractFailed, describeFailures, groundsOf, judgeReply } from '../guards/contract';
import { filterReply } from '../guards/filters';
import { isWorthAskingAgain, REPEAT_INSTRUCTION } from '../guards/repeat';
import type { TurnScope } from '../turn/dialogue';
import { preset } from '../turn/presets';
import type { Values } from '../turn/request';
import { tagged } from '../weave/tags';
import { type WovenMessages, withNote } from '../weave/woven';
import { type AssignedTurn, type TurnIo, turnContextOf } from './assign';
import { callModel, type DraftCall, NoModelAnswered, type ReplyDraft } from './call-model';
import type { CheckedInput } from './check-input';
import type { WovenPrompt } from './weave';

export type CheckedOutput = Readonly<{
  draft: ReplyDraft;
  /** The model's first try, before any guard. */
  raw: string;
  /** What the model has been sent, with the notes that asked it again. */
  messages: WovenMessages;
  /** The text is not the model's at all. */
  isFallback?: boolean;
}>;

/** "The same request" includes who asks and what came before, so that nobody gets another customer's answer. */
function requestKey({ request, bundle }: AssignedTurn, { history, emojiFree }: CheckedInput): string {
  const { project, environment, user, channel, input, facts, parameters, messages, simulated } = request;
  const asked = [project, environment, user, channel, input, facts, parameters, messages, simulated];
  return hash('sha256', JSON.stringify([bundle.fingerprint, asked, history, emojiFree]));
}

/** The model has chosen to reply, and many servers can hold it to a schema only while it may call no tool. */
const inWords = ({ format }: Contract, parameters: Values): Values =>
  format === 'json' && parameters.tools && (parameters.tool_choice ?? 'auto') === 'auto'
    ? { ...parameters, tool_choice: 'none' }
    : parameters;

/** A repeat is better than no reply, so it stands if the model now fails. */
const redraft = (io: TurnIo, input: CheckedInput, call: DraftCall, repeat: ReplyDraft) =>
  callModel(io, input, call).catch((error) => {
    if (!(error instanceof NoModelAnswered)) throw error;
    io.log.report('model', repeat.model);
    return repeat;
  });

/** What the customer gets instead of a reply that still fails: nothing if it is sent anyway, and a Problem if blocked. */
async function remedy(
  { ports, log }: TurnIo,
  turn: AssignedTurn,
  input: CheckedInput,
  scope: TurnScope,
  { contract, reply, failures }: { contract: Contract; reply: string; failures: ContractResult[] },
): Promise<string | undefined> {
  const { question } = scope;
  const detail = describeFailures(failures, 'en');
  const refuse = (reason: string) => log.addVerdict({ guard: 'contract', outcome: 'refuse', reason, detail });
  if (contract.alerts) {
    log.addVerdict({ guard: 'contract', outcome: 'change', reason: 'alert', detail });
    ports.actions.alert(turnContextOf(turn, input, question), { checks: failures.map(({ check }) => check) });
  }
  if (contract.finally === 'send') return;

  const lastGood = contract.fallback?.last_good ? ports.caches.lastGoodReplies.get(requestKey(turn, input)) : undefined;
  const instead = fallbackReply(contract, { question, reply, scope, lastGood });
  if (contract.finally === 'review') {
    const why = { en: detail, zh: describeFailures(failures, 'zh') };
    await ports.actions.holdReply(turnContextOf(turn, input, question), { reply, why });
    refuse('held_for_review');
    return filterReply(input.replyFilters, instead ?? preset('underReview', question), log);
  }
  if (contract.finally === 'fallback' && instead !== undefined) {
    refuse(instead === lastGood ? 'last_good_reply' : 'fallback_reply');
    return filterReply(input.replyFilters, instead, log);
  }
  refuse('blocked');
  throw contractFailed(failures);
}

/** Checks a draft for a repeat and against the contract. Asks again until one passes, or the remedy takes over. */
export async function checkOutput(
  io: TurnIo,
  turn: AssignedTurn,
  input: CheckedInput,
  { knowledge }: Pick<WovenPrompt, 'knowledge'>,
  firstCall: DraftCall,
  firstDraft: ReplyDraft,
): Promise<CheckedOutput> {
  const { ports, models, log } = io;
  const { prompt, history, reference } = input;
  const { scope, send } = firstCall;
  const { raw } = firstDraft;
  const contract = prompt.output_contract;
  let call = firstCall;
  let draft = firstDraft;
  let mayRetryRepeat = !send;

  for (let retries = 0; ; retries++) {
    if (mayRetryRepeat && !draft.toolCalls.length && isWorthAskingAgain(prompt, history, scope.question, draft.text)) {
      mayRetryRepeat = false;
      log.addVerdict({ guard: 'repeat', outcome: 'refuse', reason: 'asked_again' });
      call = { ...call, messages: withNote(call.messages, 'guard', REPEAT_INSTRUCTION) };
      draft = await redraft(io, input, call, draft);
    }
    const { messages } = call;
    if (!contract) return { draft, raw, messages };
    if (draft.toolCalls.length) {
      // Words on the way to an action are not the reply that the contract describes, but its bans still hold.
      const isBanned = !send && contract.banned?.find(draft.text).length;
      return { draft: isBanned ? { ...draft, text: '' } : draft, raw, messages };
    }

    const judge = {
      ask: (asked: ChatMessage[]) => models.ask(prompt, contract.judge?.model, asked),
      grounds: () => groundsOf(messages, knowledge, reference),
    };
    const { text, failures } = await judgeReply(contract, draft.text, scope, judge, log);
    const failed = failures.length > 0;
    log.measure('contractFailure', ratioOfOneTurn(failed, failed || retries > 0));
    const checked = { draft: send ? draft : { ...draft, text }, raw, messages };
    if (!failed) {
      if (contract.fallback?.last_good) ports.caches.lastGoodReplies.set(requestKey(turn, input), text);
      return checked;
    }
    draft.uncache?.();
    // Another draft cannot mend a judge that is down.
    if (retries >= contract.retries || failures.some(({ check }) => check === 'judge')) {
      log.report('replyBeforeGuards', raw);
      const instead = await remedy(io, turn, input, scope, { contract, reply: text, failures });
      if (instead === undefined) return checked;
      const fallback = { ...draft, text: instead, reasoning: '', extras: undefined, finishReason: 'stop' as const };
      return { draft: fallback, raw, messages, isFallback: true };
    }
    const detail = describeFailures(failures, 'en');
    log.addVerdict({ guard: 'contract', outcome: 'refuse', reason: 'asked_again', detail });
    const retry = `${tagged('last_reply', text)}\n${retryInstruction(failures)}`;
    call = { ...call, messages: withNote(messages, 'guard', retry), parameters: inWords(contract, call.parameters) };
    draft = await callModel(io, input, call);
  }
}
