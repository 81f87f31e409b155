import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import { createRetriever } from '@/lib/domain/retrieval/retriever';
import type { PastTurn } from '../ports/conversations';
import { tagged } from '../weave/tags';

const LONGEST_TEXT = 600;

const HEADING = "From this customer's earlier conversations, found by search. The customer is not saying it now.";

const wordsOf = (messages: ChatMessage[], speaker: ChatMessage['role']) =>
  messages
    .filter(({ role }) => role === speaker)
    .map(textOf)
    .join('\n')
    .slice(0, LONGEST_TEXT);

/** The closest exchanges from the user's other conversations, as reference material. */
export function searchArchive(turns: PastTurn[], question: string, top: number, mask: (text: string) => string) {
  const rows = turns.map(({ at, messages }) => ({
    _id: new Date(at).toISOString().slice(0, 10),
    input: wordsOf(messages, 'user'),
    output: wordsOf(messages, 'assistant'),
  }));
  const matches = createRetriever(rows).search(question, top);
  if (!matches.length) return;
  const shown = matches.map(
    ({ row }) => `\n${tagged('earlier', `${row._id}\nCustomer: ${row.input}\nReply: ${row.output}`)}`,
  );
  // Another prompt may have stored these turns, without masking them.
  return { text: HEADING + mask(shown.join('')), count: shown.length };
}
