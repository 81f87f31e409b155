import { readSheets } from '@/lib/adapters/files/read';
import { type Choices, mappedRows, mapSheets, requireConfirmedMapping } from '@/lib/domain/corpus/mapping';
import { corpusFingerprint, cutPages } from '@/lib/domain/corpus/pages';
import { type Cells, type Row, toRow } from '@/lib/domain/corpus/row';

/** The rows that the server would import from this file. */
export function readCorpus(name: string, bytes: Buffer, choices: Choices) {
  // An empty corpus is pulled as an empty file.
  const mappings = bytes.length ? mapSheets(readSheets(name, bytes), choices) : [];
  for (const mapping of mappings) requireConfirmedMapping(mapping, choices);
  return { ...mappedRows(mappings), mappings };
}
export type CorpusFile = ReturnType<typeof readCorpus>;

/** The server's own JSON Lines, which need no guessing. */
export function readExport(bytes: Buffer) {
  const records: Cells[] = bytes
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const columns = Object.keys(records[0] ?? {}).filter((column) => column !== '_id');
  return { columns, rows: records.map((cells) => toRow(cells._id ?? '', cells)) };
}

export const fingerprintOf = (rows: Row[]): string => corpusFingerprint(cutPages(rows));
