import { setTimeout as sleep } from 'node:timers/promises';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { estimateUsage } from '@/lib/runtime/model/price';
import type { Provider, ProviderCall } from '@/lib/runtime/ports/models';
import { ReplyBuilder } from '../reply-builder';
import { askedAction } from './actions';
import { nearestAnswer, questionOf } from './answer';

export const PRACTICE = 'practice';
const MODEL = 'nearest';
const MOST_FRAMES = 25;
const FRAME_MS = 20;

/** Small, quick frames, as a real model sends. */
async function type(text: string, reply: ReplyBuilder, { signal }: ProviderCall) {
  const size = Math.max(2, Math.ceil(text.length / MOST_FRAMES));
  for (let at = 0; at < text.length; at += size) {
    if (at) await sleep(FRAME_MS);
    if (signal?.aborted) throw new ModelFailure('cancelled');
    reply.text(text.slice(at, at + size));
    reply.flush();
  }
}

/** Not a language model: it lets everything be tried with no provider key. */
export const practice: Provider = {
  async complete(call) {
    const { model, messages, parameters, onDelta } = call;
    if (model !== MODEL) throw new ModelFailure('not_configured', `the practice model is ${PRACTICE}/${MODEL}`);
    const reply = new ReplyBuilder(onDelta);
    const action = messages.at(-1)?.role === 'user' && askedAction(questionOf(messages), parameters);
    if (action) reply.toolCall(action);
    else if (onDelta) await type(nearestAnswer(messages), reply, call);
    else reply.text(nearestAnswer(messages));
    reply.done = true;
    const whole = reply.end();
    return { ...whole, usage: estimateUsage(messages, whole.text) };
  },
  embed: () => Promise.reject(new ModelFailure('not_configured', 'the practice model has no embeddings')),
  listModels: async () => [MODEL],
};
