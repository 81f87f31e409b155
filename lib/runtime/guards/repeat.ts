import { isJsonText } from '@/lib/domain/contract/json';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { isRepeat } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { questionIn } from '../turn/dialogue';

const REPLIES_COMPARED = 3;

export const REPEAT_INSTRUCTION =
  "Your last draft repeated an earlier reply, and was not sent. Answer the customer's latest message afresh, within your instructions. Say the same again only if it is the right answer to this message too.";

const latestReplies = (history: ChatMessage[]) =>
  history
    .filter(({ role, content }) => role === 'assistant' && content)
    .slice(-REPLIES_COMPARED)
    .map(textOf);

export const repeatsEarlier = (history: ChatMessage[], reply: string): boolean =>
  history.length > 0 && isRepeat(reply, latestReplies(history));

/** By default only the last reply said again, in prose, to a different question: the other repeats are often right. */
export function isWorthAskingAgain(prompt: Prompt, history: ChatMessage[], question: string, reply: string): boolean {
  if (prompt.on_repeat) return prompt.on_repeat === 'retry' && repeatsEarlier(history, reply);
  const earlier = latestReplies(history);
  const last = earlier.pop();
  if (!last || questionIn(history) === question || !isRepeat(reply, last) || isJsonText(reply)) return false;
  // A model that has already stood by this answer is not paid twice at every turn.
  return !isRepeat(last, earlier);
}
