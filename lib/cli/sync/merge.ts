import { EXPORT_FORMATS } from '@/lib/adapters/files/write';
import { byId, editsBetween } from '@/lib/domain/corpus/diff';
import { applyEdits, rebase } from '@/lib/domain/corpus/edits';
import { recogniseRows } from '@/lib/domain/corpus/identity';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { mergeEdits } from '@/lib/domain/merge/text';
import { fingerprintOf, readCorpus, readExport } from './corpus-file';
import { decodeUtf8 } from './folder';

type Sides = Record<'base' | 'mine' | 'theirs', Buffer>;

/** Nothing where both changed the same lines. */
export function mergePrompt({ base, mine, theirs }: Sides): string | undefined {
  const { text, clashes } = mergeEdits(
    { base: decodeUtf8(base), mine: decodeUtf8(mine), theirs: decodeUtf8(theirs) },
    () => 'mine',
  );
  return clashes.length ? undefined : text;
}

/** Nothing where both changed the same cell, or the file's rows were put in another order, which edits cannot carry. */
export function mergeCorpus(sides: Sides, kind: CorpusKind, format: 'csv' | 'jsonl'): Buffer | undefined {
  const [base, theirs] = [readExport(sides.base), readExport(sides.theirs)];
  const mine = readCorpus(`mine.${format}`, sides.mine, { kind });
  recogniseRows(mine.rows, base.rows);
  const own = editsBetween(base.rows, mine.rows);
  const { edits, clashes } = rebase(own, byId(base.rows), byId(theirs.rows));
  if (clashes.length || fingerprintOf(applyEdits(base.rows, own)) !== fingerprintOf(mine.rows)) return;
  const rows = applyEdits(theirs.rows, edits);
  const filled = new Set(rows.flatMap(Object.keys));
  const columns = new Set([...theirs.columns, ...mine.columns.filter((column) => filled.has(column))]);
  return EXPORT_FORMATS[format].write([...columns], rows);
}
