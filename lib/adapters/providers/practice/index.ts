import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { similarity } from '@/lib/domain/detectors/similarity';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { estimateUsage } from '@/lib/runtime/model/price';
import type { Provider, ProviderCall } from '@/lib/runtime/ports/models';
import { readShownRows } from '@/lib/runtime/weave/shown-rows';
import { readNotes } from '@/lib/runtime/weave/tags';
import { ReplyBuilder } from '../reply-builder';
import { askedAction } from './actions';

const NEAR_ENOUGH = 0.06;

const NOTHING_NEAR = {
  en: 'I am the practice model, and no example or knowledge that I was shown is close to that. Add one, or connect a real model.',
  zh: '我是练习模型，没有看到与这个问题相近的示例或知识。请添加一条，或接入真实的模型服务。',
};
const AFTER_ACTION = { en: 'I have noted your request.', zh: '已收到您的请求。' };

const lastAsked = (messages: ChatMessage[]) =>
  readNotes(textOf(messages.findLast(({ role }) => role === 'user') ?? {}));

const questionOf = (messages: ChatMessage[]) => lastAsked(messages).words.slice(0, 2000);

/** The reply of the nearest row that these messages show, word for word, and so with its emoji. */
function nearestAnswer(messages: ChatMessage[]): string {
  const question = questionOf(messages);
  let best = { score: NEAR_ENOUGH, output: '' };
  for (const { input, output } of readShownRows(lastAsked(messages).notes)) {
    const score = Math.max(similarity(question, input), similarity(question, output) / 2);
    if (score > best.score && output.trim()) best = { score, output };
  }
  const locale = /\p{Script=Han}/u.test(question) ? 'zh' : 'en';
  return best.output || (messages.at(-1)?.role === 'tool' ? AFTER_ACTION : NOTHING_NEAR)[locale];
}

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

const noEmbeddings = () => Promise.reject(new ModelFailure('not_configured', 'the practice model has no embeddings'));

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
  embed: noEmbeddings,
  passEmbeddings: noEmbeddings,
  listModels: async () => [MODEL],
};
