import type { TextFilter } from '@/lib/domain/detectors';
import { Problem } from '@/lib/domain/problem';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { jsonWanted, repliesInJson, truncateStream } from '../guards/contract';
import { chainFilters, filterReply, filterWhole, sideTextFilter } from '../guards/filters';
import { MARKUP_REMOVED, unwrapStream, unwrapWhole } from '../guards/unwrap';
import { chooseModel } from '../model/table';
import type { PluginHooks } from '../plugins/hooks';
import type { ModelReply, Send } from '../ports/models';
import type { TurnScope } from '../turn/dialogue';
import { preset } from '../turn/presets';
import type { Values } from '../turn/request';
import { layOutWoven, type WovenMessages } from '../weave/woven';
import type { TurnIo } from './assign';
import type { CheckedInput } from './check-input';

/** What one draft is asked for with. */
export type DraftCall = Readonly<{
  messages: WovenMessages;
  parameters: Values;
  scope: TurnScope;
  hooks?: PluginHooks;
  /** The caller asked for a stream. Without `send`, a guard holds it back. */
  stream: boolean;
  send?: Send;
}>;

/** One reply of the model. `text` has passed the output guards, and `raw` is what the model wrote. */
export type ReplyDraft = Readonly<ModelReply & { raw: string }>;

/** No model could write the reply, as opposed to a guard refusing it. The caller is owed the `cause`. */
export class NoModelAnswered extends Error {}

type Rules = Pick<CheckedInput, 'prompt' | 'prompts' | 'replyFilters'>;
type Filtered = { reply: ModelReply; text: string; reasoning: string; hadMarkup: boolean };

async function ask({ models, log }: TurnIo, { prompt }: Rules, call: DraftCall, onDelta?: Send): Promise<ModelReply> {
  const { parameters, stream } = call;
  log.report('messages', call.messages);
  const settings = chooseModel(prompt.model, call.scope);
  const messages = layOutWoven(call.messages);
  try {
    const reply = await models.call({ settings, messages, parameters, json: jsonWanted(prompt), onDelta, stream });
    log.report('model', reply.model);
    return reply;
  } catch (error) {
    log.report('model', String((error instanceof Problem && error.details.values?.model) || settings.use));
    throw new NoModelAnswered('No model answered.', { cause: error });
  }
}

async function streamed(io: TurnIo, rules: Rules, call: DraftCall, send: Send): Promise<Filtered> {
  const unwrap = unwrapStream(repliesInJson(rules.prompt, call.parameters), call.messages);
  const guarding = rules.replyFilters.map((each) => each.stream?.());
  const filters = [unwrap, ...guarding, truncateStream(rules.prompt.output_contract)].filter((each) => !!each);
  const filter = chainFilters(filters.map((each) => each.filter));
  let reasoningFilter: TextFilter | undefined;
  let [text, reasoning] = ['', ''];
  let hasSpoken = false;
  function pass(moreText: string, moreReasoning: string) {
    text += moreText;
    reasoning += moreReasoning;
    if (moreText || moreReasoning) send({ text: moreText, reasoning: moreReasoning });
  }
  const reply = await ask(io, rules, call, (delta) => {
    if (delta.reasoning) reasoningFilter ??= sideTextFilter(rules);
    let thought = reasoningFilter?.push(delta.reasoning ?? '') ?? '';
    // Some protocols close the reasoning when the text begins, so none of it may be held back until the end.
    if (delta.text && reasoningFilter && !hasSpoken) {
      thought += reasoningFilter.end();
      reasoningFilter = undefined;
    }
    hasSpoken ||= Boolean(delta.text);
    pass(filter.push(delta.text ?? ''), thought);
  });
  pass(filter.end(), reasoningFilter?.end() ?? '');
  for (const { verdict } of filters) io.log.addVerdict(verdict());
  // A plugin that could change the reply would have held the stream, so this one only looks.
  if (call.hooks && reply.text) await call.hooks.afterModel(call.scope, reply.text);
  return { reply, text, reasoning, hadMarkup: unwrap.verdict() === MARKUP_REMOVED };
}

async function whole(io: TurnIo, rules: Rules, call: DraftCall): Promise<Filtered> {
  const reply = await ask(io, rules, call);
  const { text: bare, verdict } = unwrapWhole(repliesInJson(rules.prompt, call.parameters), call.messages, reply.text);
  io.log.addVerdict(verdict);
  const written = call.hooks && bare ? await call.hooks.afterModel(call.scope, bare) : bare;
  const text = filterReply(rules.replyFilters, written, io.log);
  const reasoning = reply.reasoning ? filterWhole(sideTextFilter(rules), reply.reasoning) : '';
  return { reply, text, reasoning, hadMarkup: verdict === MARKUP_REMOVED };
}

/** Asks the model once, and passes its reply through the output guards. With `send`, text goes out as it comes. */
export async function callModel(io: TurnIo, rules: Rules, call: DraftCall): Promise<ReplyDraft> {
  const filtered = await (call.send ? streamed(io, rules, call, call.send) : whole(io, rules, call));
  const { model, toolCalls, finishReason, frames, extras, uncache, text: raw } = filtered.reply;
  let { text } = filtered;
  // The reply was nothing but emoji, or nothing but a copy of the notes.
  if (text !== raw && !text.trim() && !toolCalls.length) {
    // After a copy the customer gets no answer, which the charts and a canary must see.
    if (filtered.hadMarkup) io.log.measure('error', ratioOfOneTurn(true));
    const instead = preset(filtered.hadMarkup ? 'noAnswer' : 'acknowledged', call.scope.question);
    text += instead;
    call.send?.({ text: instead });
  }
  return { model, text, reasoning: filtered.reasoning, toolCalls, finishReason, frames, extras, uncache, raw };
}
