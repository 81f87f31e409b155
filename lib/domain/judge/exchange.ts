import { textOf } from '../conversation/message';
import type { Trace } from '../conversation/turn';
import type { History } from '../corpus/row';
import { ruledTurnOf } from '../ratio-definitions/ruled-turn';

/** What the judge reads of a turn, and so what a person who checks the judge reads. */
export type JudgedExchange = {
  history?: History;
  question: string;
  reply: string;
  replyBeforeGuards?: string | null;
  /** The names of those that passed their gates or are the app's own tools, and of those that a gate refused. */
  actions?: string[];
  refused?: string[];
};

const MOST_EARLIER = 6;
const LONGEST = { earlier: 1000, question: 4000, reply: 8000 };

/** Keeps both ends, since a closing line is as telling as an opening. */
const clip = (text: string, most: number) =>
  (text.length > most ? `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}` : text).toWellFormed();

/** Bounds what one call costs. */
export const clipExchange = ({
  history = [],
  question,
  reply,
  replyBeforeGuards,
  actions,
  refused,
}: JudgedExchange) => ({
  history: history.slice(-MOST_EARLIER).map(({ role, content }) => ({ role, content: clip(content, LONGEST.earlier) })),
  question: clip(question, LONGEST.question),
  reply: clip(reply, LONGEST.reply),
  replyBeforeGuards: clip(replyBeforeGuards ?? reply, LONGEST.reply),
  actions: actions ?? [],
  refused: refused ?? [],
});

export function exchangeOf(trace: Trace) {
  const asked = trace.origins.indexOf('customer');
  const history = trace.messages.flatMap((message, at): History => {
    const { role } = message;
    const isEarlier = trace.origins[at] === 'history' && at < asked && (role === 'user' || role === 'assistant');
    return isEarlier && textOf(message) ? [{ role, content: textOf(message) }] : [];
  });
  return clipExchange({ ...ruledTurnOf(trace), history });
}

/** Then the judge is asked twice. */
export const isChangedByGuards = ({ reply, replyBeforeGuards, refused = [] }: JudgedExchange) =>
  (replyBeforeGuards ?? reply) !== reply || refused.length > 0;
