import { type Message, textOf } from '@/lib/domain/conversation/message';
import { maskPersonalData } from '@/lib/domain/detectors';
import { createRetriever } from '@/lib/domain/retrieval/retriever';
import { note, type Run } from '../run';
import { tagged } from '../weave/tags';
import { memoryOf } from './window';

const LONGEST_TEXT = 600;

const HEADING = "From this customer's earlier conversations, found by search. The customer is not saying it now.";

const wordsOf = (messages: Message[], speaker: Message['role']) =>
  messages
    .filter(({ role }) => role === speaker)
    .map(textOf)
    .join('\n')
    .slice(0, LONGEST_TEXT);

/** The closest exchanges from the user's other conversations, as reference material. */
export async function searchArchive(run: Run): Promise<string | undefined> {
  const { ports, conversation, turn } = run;
  if (!conversation) return;
  const turns = await ports.conversations.archive(conversation);
  const rows = turns.map(({ at, messages }) => ({
    _id: new Date(at).toISOString().slice(0, 10),
    input: wordsOf(messages, 'user'),
    output: wordsOf(messages, 'assistant'),
  }));
  const matches = createRetriever(rows).search(turn.trace.question, memoryOf(run.prompt).archive);
  if (!matches.length) return;
  note(run, 'memory', 'change', 'archive_shown', String(matches.length));
  const shown = matches.map(
    ({ row }) => `\n${tagged('earlier', `${row._id}\nCustomer: ${row.input}\nReply: ${row.output}`)}`,
  );
  // Another prompt may have stored these turns, without masking them.
  const masked = run.prompts.flatMap(({ safety_constraints }) => safety_constraints?.mask ?? []);
  return HEADING + (masked.length ? maskPersonalData(shown.join(''), masked) : shown.join(''));
}
