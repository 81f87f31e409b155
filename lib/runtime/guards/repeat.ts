import { textOf } from '@/lib/domain/conversation/message';
import { isRepeat } from '@/lib/domain/detectors';
import type { Run } from '../run';

const REPLIES_COMPARED = 3;

export const REPEAT_INSTRUCTION =
  "Your last draft only repeated an earlier reply, and was not sent. Answer the customer's latest message afresh.";

export function repeatsEarlier({ history }: Run, reply: string): boolean {
  if (!history.length) return false;
  const earlier = history.filter(({ role, content }) => role === 'assistant' && content).slice(-REPLIES_COMPARED);
  return isRepeat(reply, earlier.map(textOf));
}
