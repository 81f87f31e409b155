import { type Message, textOf } from '@/lib/domain/conversation/message';
import { similarity } from '@/lib/domain/detectors/similarity';
import { readShownRows } from '@/lib/runtime/weave/shown-rows';
import { readNotes } from '@/lib/runtime/weave/tags';

const NEAR_ENOUGH = 0.06;

const NOTHING_NEAR = {
  en: 'I am the practice model, and no example or knowledge that I was shown is close to that. Add one, or connect a real model.',
  zh: '我是练习模型，没有看到与这个问题相近的示例或知识。请添加一条，或接入真实的模型服务。',
};
const AFTER_ACTION = { en: 'I have noted your request.', zh: '已收到您的请求。' };

const lastAsked = (messages: Message[]) => readNotes(textOf(messages.findLast(({ role }) => role === 'user') ?? {}));

export const questionOf = (messages: Message[]) => lastAsked(messages).words.slice(0, 2000);

/** The reply of the nearest row that these messages show, word for word, and so with its emoji. */
export function nearestAnswer(messages: Message[]): string {
  const question = questionOf(messages);
  let best = { score: NEAR_ENOUGH, output: '' };
  for (const { input, output } of readShownRows(lastAsked(messages).notes)) {
    const score = Math.max(similarity(question, input), similarity(question, output) / 2);
    if (score > best.score && output.trim()) best = { score, output };
  }
  const locale = /\p{Script=Han}/u.test(question) ? 'zh' : 'en';
  return best.output || (messages.at(-1)?.role === 'tool' ? AFTER_ACTION : NOTHING_NEAR)[locale];
}
