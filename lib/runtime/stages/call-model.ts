import type { TextFilter } from '@/lib/domain/detectors';
import { Problem } from '@/lib/domain/problem';
import { once } from '@/lib/domain/ratio/ratio';
import { jsonWanted } from '../guards/contract';
import { asideFilter, filterText, streamFilter, unwrapped } from '../guards/reply';
import { chooseModel } from '../model/table';
import { callModel } from '../model/turn-models';
import type { Delta, ModelReply } from '../ports/models';
import type { Run } from '../run';
import { preset } from '../turn/presets';
import type { Values } from '../turn/request';
import { messagesOf } from './weave';

export type Send = (delta: Delta) => void;

/** One reply of the model. `text` has passed the filters, and `raw` is what the model wrote. */
export type Draft = ModelReply & { raw: string };

function draftOf(
  { model, toolCalls, finishReason, frames, extras, uncache, text: raw }: ModelReply,
  text: string,
  reasoning: string,
): Draft {
  return { model, text, reasoning, toolCalls, finishReason, frames, extras, uncache, raw };
}

async function ask(run: Run, parameters: Values, onDelta?: Send): Promise<ModelReply> {
  const settings = chooseModel(run.prompt.model, run.scope);
  const reply = await callModel(run, {
    settings,
    messages: messagesOf(run),
    parameters,
    json: jsonWanted(run.prompt),
    onDelta,
    stream: run.streams,
  }).catch((error) => {
    run.modelFailure = error;
    run.turn.model = String((error instanceof Problem && error.details.values?.model) || settings.use);
    throw error;
  });
  run.turn.model = reply.model;
  return reply;
}

async function streamed(run: Run, parameters: Values, send: Send): Promise<Draft> {
  const filter = streamFilter(run);
  let thoughts: TextFilter | undefined;
  let [text, reasoning] = ['', ''];
  function pass(moreText: string, moreReasoning: string) {
    text += moreText;
    reasoning += moreReasoning;
    if (moreText || moreReasoning) send({ text: moreText, reasoning: moreReasoning });
  }
  const reply = await ask(run, parameters, (delta) => {
    if (delta.reasoning) thoughts ??= asideFilter(run);
    pass(filter.push(delta.text ?? ''), thoughts?.push(delta.reasoning ?? '') ?? '');
  });
  pass(filter.end(), thoughts?.end() ?? '');
  // A plugin that could change the reply would have held the stream, so this one only looks.
  if (run.hooks && reply.text) await run.hooks.afterModel(reply.text);
  return draftOf(reply, text, reasoning);
}

async function whole(run: Run, parameters: Values): Promise<Draft> {
  const reply = await ask(run, parameters);
  const bare = unwrapped(run, reply.text);
  const written = run.hooks && bare ? await run.hooks.afterModel(bare) : bare;
  const thoughts = reply.reasoning ? asideFilter(run) : undefined;
  const reasoning = thoughts ? thoughts.push(reply.reasoning) + thoughts.end() : '';
  return draftOf(reply, filterText(run, written), reasoning);
}

/** Asks the model once. With `send`, filtered text goes out as it comes. */
export async function draftReply(run: Run, parameters: Values, send?: Send): Promise<Draft> {
  const draft = await (send ? streamed(run, parameters, send) : whole(run, parameters));
  if (draft.text !== draft.raw && !draft.text.trim() && !draft.toolCalls.length) {
    // The reply was nothing but emoji, or nothing but a copy of the notes.
    const isCopy = draft.raw.includes('<');
    // The customer gets no answer, which the charts and a canary must see.
    if (isCopy) run.turn.measures.error = once(true);
    const text = preset(run, isCopy ? 'noAnswer' : 'acknowledged');
    draft.text += text;
    send?.({ text });
  }
  return draft;
}
