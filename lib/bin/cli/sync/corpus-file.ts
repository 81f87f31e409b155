import { readSheets } from '@/lib/adapters/files/read';
import { mappedRows, mapSheets, requireSure } from '@/lib/domain/corpus/mapping';
import { corpusFingerprint, cutPages } from '@/lib/domain/corpus/pages';
import type { CorpusKind, Row } from '@/lib/domain/corpus/row';

/** The rows that the server would import from this file. */
export function readCorpus(name: string, bytes: Buffer, kind?: CorpusKind) {
  // An empty corpus is pulled as an empty file.
  const mappings = bytes.length ? mapSheets(readSheets(name, bytes), { kind }) : [];
  for (const mapping of mappings) requireSure(mapping, {});
  return { ...mappedRows(mappings), mappings };
}

export const fingerprintOf = (rows: Row[]): string => corpusFingerprint(cutPages(rows));
