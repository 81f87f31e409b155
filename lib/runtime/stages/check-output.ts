import { holdsReply, retryInstruction } from '@/lib/domain/contract';
import type { Contract } from '@/lib/domain/prompt/sections/output';
import { once } from '@/lib/domain/ratio/ratio';
import { describeFailures, judgeReply, remedy } from '../guards/contract';
import { isWorthAskingAgain, REPEAT_INSTRUCTION } from '../guards/repeat';
import { filtersJson } from '../guards/reply';
import { note, type Run } from '../run';
import type { Values } from '../turn/request';
import { tagged } from '../weave/tags';
import { type Draft, draftReply, type Send } from './call-model';
import { tell } from './weave';

/** `raw` is the model's first try. `isFallback` says that the text is not the model's at all. */
export type Checked = Draft & { isFallback?: boolean };

const retriesRepeats = ({ prompt, history }: Run) => prompt.on_repeat === 'retry' && history.length > 0;

/** Whether a guard needs the whole reply before any of it may be sent. */
export function needsWholeReply(run: Run): boolean {
  const contract = run.prompt.output_contract;
  if (run.hooks?.holdsReply || retriesRepeats(run) || (contract && holdsReply(contract))) return true;
  return filtersJson(run) || run.outputLists.some(({ replaces }) => replaces);
}

/** A repeat is better than no reply, so it stands if the model now fails. */
async function redraft(run: Run, parameters: Values, repeat: Draft): Promise<Draft> {
  note(run, 'repeat', 'refuse', 'asked_again');
  tell(run, 'guard', REPEAT_INSTRUCTION);
  return draftReply(run, parameters).catch((error) => {
    if (error !== run.modelFailure) throw error;
    run.turn.model = repeat.model;
    return repeat;
  });
}

/** The model has chosen to reply, and many servers can hold it to a schema only while it may call no tool. */
const inWords = ({ format }: Contract, parameters: Values): Values =>
  format === 'json' && parameters.tools && (parameters.tool_choice ?? 'auto') === 'auto'
    ? { ...parameters, tool_choice: 'none' }
    : parameters;

/** Drafts until one passes, or until the prompt's remedy takes over. */
export async function checkedReply(run: Run, asked: Values, send?: Send): Promise<Checked> {
  let parameters = asked;
  const contract = run.prompt.output_contract;
  const { measures, trace } = run.turn;
  let mayRetryRepeat = !send;
  let retries = 0;
  let raw: string | undefined;

  for (;;) {
    let draft = await draftReply(run, parameters, send);
    raw ??= draft.raw;
    if (mayRetryRepeat && !draft.toolCalls.length && isWorthAskingAgain(run, draft.text)) {
      mayRetryRepeat = false;
      draft = await redraft(run, parameters, draft);
    }
    draft.raw = raw;
    if (draft.toolCalls.length) {
      // Words on the way to an action are not the reply that the contract describes, but its bans still hold.
      if (!send && contract?.banned?.find(draft.text).length) draft.text = '';
      return draft;
    }
    if (!contract) return draft;

    const { text, failures } = await judgeReply(run, contract, draft.text);
    const failed = failures.length > 0;
    measures.contractFailure = once(failed, failed || retries > 0);
    const checked = send ? draft : { ...draft, text };
    if (!failed) return checked;
    draft.uncache?.();
    // Another draft cannot mend a judge that is down.
    if (retries++ < contract.retries && failures.every(({ check }) => check !== 'judge')) {
      note(run, 'contract', 'refuse', 'asked_again', describeFailures(failures, 'en'));
      tell(run, 'guard', `${tagged('last_reply', text)}\n${retryInstruction(failures)}`);
      parameters = inWords(contract, parameters);
      continue;
    }
    trace.replyBeforeGuards = raw;
    const instead = await remedy(run, contract, text, failures);
    if (instead === undefined) return checked;
    return { ...draft, text: instead, reasoning: '', extras: undefined, finishReason: 'stop', isFallback: true };
  }
}
