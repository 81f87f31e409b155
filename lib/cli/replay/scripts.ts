import fs from 'node:fs';
import { decodeText } from '@/lib/adapters/files/read';
import type { Choices } from '@/lib/domain/corpus/mapping';
import { historyOf, type Row, toRow } from '@/lib/domain/corpus/row';
import { readColumns } from '@/lib/domain/sandbox/columns';
import { misuse } from '../failure';
import { readCorpus } from '../sync/corpus-file';

/** What one customer says, in order. Only a lone query has a reply to expect. */
export type Script = { says: string[]; expected?: string; sent: { input: object; facts: object; channel?: string } };

function scriptOf(row: Row): Script {
  const earlier = historyOf(row).flatMap(({ role, content }) => (role === 'user' ? content : []));
  const { input, facts, channel } = readColumns(row, {});
  const says = [...earlier, row.input].filter((text) => text.trim());
  return { says, expected: (!earlier.length && row.output) || undefined, sent: { input, facts, channel } };
}

/** Any file that a corpus can come from, or plain text with a query on each line. */
export function readScripts(file: string, choices: Choices): Script[] {
  const bytes = fs.readFileSync(file);
  const { rows, mappings } = readCorpus(file, bytes, choices);
  const found = mappings[0]?.sheet.isDocument
    ? decodeText(bytes)
        .split('\n')
        .map((input) => toRow('', { input }))
    : rows;
  const scripts = found.map(scriptOf).filter(({ says }) => says.length);
  if (scripts.length) return scripts;
  throw misuse({ en: `${file} holds no queries.`, zh: `${file} 中没有可发送的问题。` });
}
