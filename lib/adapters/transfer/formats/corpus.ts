import { type Cells, type CorpusKind, toRow } from '@/lib/domain/corpus/row';
import type { Reading } from '../reading/reading';

/** Gives the corpus's id. */
export function addCorpus(reading: Reading, name: string, kind: CorpusKind, records: Cells[]): string {
  const id = reading.upload.newId('corpus', name);
  const rows = records.map((cells) => toRow('', cells));
  const columns = new Set<string>();
  for (const row of rows) for (const column of Object.keys(row)) if (column !== '_id') columns.add(column);
  reading.found.corpora.push({ file: reading.file.path, id, kind, columns: [...columns], rows });
  return id;
}

export const cellOfValue = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
