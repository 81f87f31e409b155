import { EmojiStripper, stripEmoji } from '@/lib/domain/detectors';
import { callModel } from './call-model';
import type { Delta, ModelReply } from './ports/models';
import { preset } from './presets';
import type { Values } from './request';
import { note, type Run } from './run';

/** One reply of the model. `text` has passed the guards that work on a stream, and `raw` is what the model wrote. */
export type Draft = ModelReply & { raw: string };

async function streamed(run: Run, parameters: Values, send: (delta: Delta) => void): Promise<Draft> {
  const stripper = run.plain ? new EmojiStripper() : undefined;
  let text = '';
  function pass(safe: string, reasoning?: string) {
    text += safe;
    if (safe || reasoning) send({ text: safe, reasoning });
  }
  const reply = await callModel(run, {
    settings: run.prompt.model,
    messages: run.turn.trace.messages,
    parameters,
    onDelta: ({ text = '', reasoning }) => pass(text && stripper ? stripper.push(text) : text, reasoning),
  });
  pass(stripper?.end() ?? '');
  return { ...reply, text, raw: reply.text };
}

async function whole(run: Run, parameters: Values): Promise<Draft> {
  const reply = await callModel(run, { settings: run.prompt.model, messages: run.turn.trace.messages, parameters });
  return { ...reply, text: run.plain ? stripEmoji(reply.text) : reply.text, raw: reply.text };
}

/** Asks the model once. With `send`, guarded text goes out as it comes. */
export async function draftReply(run: Run, parameters: Values, send?: (delta: Delta) => void): Promise<Draft> {
  const draft = await (send ? streamed(run, parameters, send) : whole(run, parameters));
  run.turn.model = draft.model;
  if (draft.text === draft.raw) return draft;
  note(run, 'emoji', 'change', 'reply_made_plain');
  if (!draft.text.trim() && !draft.toolCalls.length) {
    draft.text = preset(run, 'acknowledged');
    send?.({ text: draft.text });
  }
  return draft;
}
