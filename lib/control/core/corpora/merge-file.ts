import type { Database } from '@/lib/adapters/database/client';
import { byId } from '@/lib/domain/corpus/diff';
import type { Clash } from '@/lib/domain/corpus/edits';
import { nameRows, recogniseRows, restoreIds } from '@/lib/domain/corpus/identity';
import { type CorpusTable, mergeFile } from '@/lib/domain/corpus/merge';
import { ERASED, type Row, sameCells, toRow } from '@/lib/domain/corpus/row';
import { undoSpreadsheetConversion } from '@/lib/domain/corpus/spreadsheet-conversion';
import { isCsvStamp } from '@/lib/domain/corpus/stamp';
import { findRows, readPages } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';
import { type FileBase, type FileSource, findFileBase, rivalExport } from './file-base';
import type { CorpusHead } from './revisions';

/** Which side wins the clashes. With `seen`, only those that were there at that revision. */
type ClashResolution = { keep?: 'yours' | 'theirs'; except?: string[]; seen?: number };
export type FileMerge = FileSource & ClashResolution & { mode: 'replace' | 'append' };
export type FileTable = CorpusTable & { stamp?: string; isDelimited: boolean };

type Combined = CorpusTable & {
  before: Row[];
  clashes: Clash[];
  /** What the file was measured against, and its own rows with their ids. */
  merged?: { base: FileBase; rows: Row[]; isBehind: boolean };
};

/** The corpus as the file would leave it. A file that was made from the corpus brings only its own changes. */
export async function mergeIntoCorpus(
  db: Database,
  request: FileMerge,
  given: FileTable,
  head?: CorpusHead,
): Promise<Combined> {
  const { project, mode, keep, except } = request;
  const before = await readPages(db, project, head?.pages ?? []);
  const columns = head?.columns ?? [];
  const file = restoreIds(given, { columns, rows: before });
  const copies = file.rows.map((row) => ({ ...row, _id: mode === 'append' ? '' : row._id }));
  if (mode === 'append') {
    nameRows(copies, before);
    return { before, clashes: [], rows: before.concat(copies), columns: [...new Set([...columns, ...file.columns])] };
  }
  const base = await findFileBase(db, request, file, head);
  const isBehind = !!base && base.pages.join() !== (head?.pages ?? []).join();
  const original = isBehind ? await readPages(db, project, base.pages) : before;
  // The file may still hold the words of a customer who has since been erased.
  // It is remembered with their tombstones, so that its next import knows them too.
  const tombstones = byId(isBehind ? original.filter(({ input }) => input === ERASED) : []);
  const rows = copies.map((row) => (tombstones.has(row._id) ? toRow(row._id, { input: ERASED, output: ERASED }) : row));
  recogniseRows(rows, original);
  if (file.stamp && !request.overwrite && (file.isDelimited || isCsvStamp(file.stamp)))
    undoSpreadsheetConversion(rows, original);
  const exported = base && (await rivalExport(db, request, base, rows, original));
  if (!base || !(isBehind || exported))
    return { before, clashes: [], rows, columns: file.columns, merged: base && { base, rows, isBehind } };
  const excepted = new Set(except);
  const isYours = ({ _id }: Clash) => !!keep && (keep === 'yours') !== excepted.has(_id);
  const sides = [
    { ...base, rows: original },
    { ...file, rows },
    { columns, rows: before },
  ] as const;
  const result = mergeFile(...sides, isYours, exported);
  return { before, ...result, merged: { base, rows, isBehind: isBehind || result.clashes.length > 0 } };
}

/** The clashes that nobody has decided, or whose other side has changed again since they did. */
export async function unresolvedClashes(db: Database, { project, id, keep, seen }: FileMerge, clashes: Clash[]) {
  if (!keep || !clashes.length) return clashes;
  if (seen === undefined) return [];
  const { pages } = await findRevision(db, project, id, seen);
  const then = byId(await findRows(db, project, pages, new Set(clashes.map(({ _id }) => _id))));
  return clashes.filter(({ _id, theirs }) => !sameCells(then.get(_id), theirs));
}
