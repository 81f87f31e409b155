import fs from 'node:fs';
import { decodeText } from '@/lib/adapters/files/read';
import type { Choices } from '@/lib/domain/corpus/mapping';
import { historyOf, type Row, toRow } from '@/lib/domain/corpus/row';
import { readColumns } from '@/lib/domain/sandbox/columns';
import { usageError } from '../failure';
import { readCorpus } from '../sync/corpus-file';

/** What one customer says, in order. Only a lone query has a reply to expect. */
export type Dialogue = {
  messages: string[];
  expected?: string;
  sent: { input: object; facts: object; channel?: string };
};

function dialogueOf(row: Row): Dialogue {
  const earlier = historyOf(row).flatMap(({ role, content }) => (role === 'user' ? content : []));
  const { input, facts, channel } = readColumns(row, {});
  const messages = [...earlier, row.input].filter((text) => text.trim());
  return { messages, expected: (!earlier.length && row.output) || undefined, sent: { input, facts, channel } };
}

/** Any file that a corpus can come from, or plain text with a query on each line. */
export function readDialogues(file: string, choices: Choices): Dialogue[] {
  const bytes = fs.readFileSync(file);
  const { rows, mappings } = readCorpus(file, bytes, choices);
  const found = mappings[0]?.sheet.isDocument
    ? decodeText(bytes)
        .split('\n')
        .map((input) => toRow('', { input }))
    : rows;
  const dialogues = found.map(dialogueOf).filter(({ messages }) => messages.length);
  if (dialogues.length) return dialogues;
  throw usageError({ en: `${file} holds no queries.`, zh: `${file} 中没有可发送的问题。` });
}
