import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { TurnScope } from '../turn/dialogue';

const CHINESE =
  '生气|气死|气人|愤怒|火大|恼火|失望|太差|很差|真差|差劲|差评|糟糕|垃圾(?![袋桶箱分处邮短车])|坑人|坑爹|骗子|骗人|我要投诉|去投诉|投诉你|' +
  '不满意|很不满|受不了|忍无可忍|太过分|太离谱|无语|烦死|急死|崩溃了|郁闷|难过|伤心|搞什么|什么破|什么态度|再也不|没人管|没人理|太慢了|等了[很好这那][久么]';
const ENGLISH =
  'angry|furious|upset|annoyed|frustrat(?:ed|ing)|disappoint(?:ed|ing)|unacceptable|ridiculous|outrageous|terrible|horrible|awful|worst|useless|disgusted|unhappy|fed up|sick of|rip-?off|waste of|never again|not happy|wtf';
const SIGNS = new RegExp(`${CHINESE}|\\b(?:${ENGLISH})\\b|[😡😠🤬😤]|\\[(?:发怒|咒骂|抓狂)\\]`, 'giu');
const DENIED = /(?:(?<![特])[不没别]有?(?:[是会太很]|让[我人])?|(?:\bnot|n't|\bnever) (?:\w+ )?)$/i;

/** A rule of thumb that costs no model call. A prompt that needs more sets its own condition. */
export function isUpset(words: string): boolean {
  for (const { index } of words.matchAll(SIGNS))
    if (!DENIED.test(words.slice(Math.max(0, index - 16), index))) return true;
  return false;
}

/** What the model is told when the customer is upset. The same phrase twice running would upset them more. */
export function empathyInstruction(empathy: Prompt['empathy'], scope: TurnScope, history: ChatMessage[]) {
  if (!empathy || !(empathy.when ? empathy.when.holds(scope) : isUpset(scope.question))) return;
  const { phrase } = empathy;
  const previous = textOf(history.findLast(({ role }) => role === 'assistant') ?? {});
  const text =
    phrase && !previous.includes(phrase)
      ? `The customer is upset. Open the reply with these words: ${phrase}`
      : 'The customer is upset. Open the reply by acknowledging that, in one short sentence of your own.';
  return { text, verdict: { guard: 'empathy', outcome: 'change', reason: 'customer_upset' } as const };
}
