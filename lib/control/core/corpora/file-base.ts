import type { Database, Transaction } from '@/lib/adapters/database/client';
import { revisionNamed } from '@/lib/domain/corpus/export-name';
import { continuesEarlierFile, similarityToFile } from '@/lib/domain/corpus/file-similarity';
import type { Row } from '@/lib/domain/corpus/row';
import { isStampOf, revisionIn } from '@/lib/domain/corpus/stamp';
import { readPages } from '@/lib/serving/corpora/page-store';
import { findRevision, readRevisionRows } from '@/lib/serving/corpora/rows';
import type { CorpusHead, SaveTarget } from './revisions';

export type FileSource = SaveTarget & { fileName: string; base?: number; overwrite?: boolean; resume?: boolean };

/**
 * What a file's changes are measured against: the revision that it was made from, or else the file itself as this
 * person last imported it. `stamp` is what its next import will look that up by.
 */
export type FileBase = { stamp: string; revision: number; columns: string[]; pages: string[]; importedAs?: number };

const NOTHING = { revision: 0, columns: [], pages: [] };
const FILES_TRIED = 10;

const earlierFiles = (db: Database, { project, id, actor }: FileSource, stamp?: string) =>
  db.importedFile.findMany({
    where: { project, corpus: id, authorId: actor.userId, stamp },
    orderBy: { importedAt: 'desc' },
    take: FILES_TRIED,
  });

async function lastImportOf(db: Database, source: FileSource, rows: Row[], exported: FileBase): Promise<FileBase> {
  const read = ({ pages }: FileBase) => readPages(db, source.project, pages);
  const earlier = await earlierFiles(db, source, exported.stamp);
  const namesake = earlier.find(({ name }) => name === source.fileName);
  // The latest first, since a file may go on under a new name and then get its old one back.
  for (const file of earlier)
    if (file === namesake || continuesEarlierFile(rows, await read(file), await read(exported))) return file;
  return exported;
}

/** For an export that has lost its stamp or never had one: the revision or earlier file that it is most like. */
async function likeliestBase(
  db: Database,
  source: FileSource,
  rows: Row[],
  head: CorpusHead,
): Promise<FileBase | undefined> {
  const { project, id, actor, fileName } = source;
  const earlier = await earlierFiles(db, source);
  const namesake = earlier.find(({ name }) => name === fileName);
  const revisions = await db.corpusRevision.findMany({
    where: { project, corpus: id, number: { gte: namesake?.importedAs ?? head.firstRevision, lte: head.number } },
    orderBy: { number: 'asc' },
  });
  const candidates: FileBase[] = [
    ...earlier.filter(({ importedAt }) => !namesake || importedAt >= namesake.importedAt),
    ...revisions.map(({ number, columns, pages }) => ({ stamp: `r${number}`, revision: number, columns, pages })),
  ];
  const likeness = similarityToFile(rows);
  const scores = new Map<string, number>();
  let best: { base?: FileBase; score: number } = { score: 0 };
  for (const base of candidates) {
    for (const key of base.pages) if (!scores.has(key)) scores.set(key, likeness(await readPages(db, project, [key])));
    const score = base.pages.reduce((sum, key) => sum + (scores.get(key) ?? 0), 0);
    // A tie goes to the earlier, where a mistake asks a question and undoes nothing.
    if (score > best.score) best = { base, score };
  }
  // A program that keeps importing its own table replaces only its own work.
  const later = revisions.filter(({ number }) => number > (best.base?.revision ?? 0));
  const isOwn = later.every(({ origin, authorId }) => origin === 'import' && authorId === actor.userId);
  const isWhole = !earlier[0] || earlier[0].pages.join() === head.pages.join();
  return best.base && isOwn && isWhole ? { ...head, stamp: `r${head.number}`, revision: head.number } : best.base;
}

/** Nothing for a file that does not come from this corpus. The surest sign counts: stamp, `base`, name, then row ids. */
export async function findFileBase(
  db: Database,
  source: FileSource,
  { stamp, rows }: { stamp?: string; rows: Row[] },
  head: CorpusHead | undefined,
): Promise<FileBase | undefined> {
  const { project, id, base, overwrite, resume, fileName } = source;
  const numbered = (number = 0) => db.corpusRevision.findFirst({ where: { project, corpus: id, number } });
  function from(key: string, revision?: { number: number; columns: string[]; pages: string[] }) {
    // The rows of a deleted corpus of this name were never in this one, so nobody has removed them from it.
    const isHere = revision && head && revision.number >= head.firstRevision;
    const exported = isHere ? { revision: revision.number, columns: revision.columns, pages: revision.pages } : NOTHING;
    return overwrite ? { ...exported, stamp: key } : lastImportOf(db, source, rows, { ...exported, stamp: key });
  }

  const stamped = stamp && !overwrite && (await numbered(revisionIn(stamp)));
  if (stamped && isStampOf(stamp, stamped)) return from(stamp, stamped);
  if (!head) return;
  if (base !== undefined) return from(`r${base}`, base ? await findRevision(db, project, id, base) : undefined);
  if (overwrite) return;
  const named = !stamp && (await numbered(revisionNamed(fileName, id)));
  if (named) return from(`r${named.number}`, named);
  if (!stamp && rows.some(({ _id }) => _id)) return likeliestBase(db, source, rows, head);
  if (resume) return (await earlierFiles(db, source)).find(({ name }) => name === fileName);
}

/** The rows of the export behind an earlier import, if this file may be another copy of it and not that file's next version. */
export async function rivalExport(db: Database, source: FileSource, base: FileBase, rows: Row[], earlier: Row[]) {
  const { project, id, overwrite } = source;
  if (overwrite || !base.importedAs || !base.stamp || !base.revision) return;
  const exported = await readRevisionRows(db, project, id, base.revision);
  return continuesEarlierFile(rows, earlier, exported) ? undefined : exported;
}

/** Keeps the file as it is now, so that its next import brings only what was changed after this one. */
export async function rememberFile(tx: Transaction, source: FileSource, file: FileBase, importedAs: number) {
  const { stamp, revision, columns, pages } = file;
  const key = {
    project: source.project,
    corpus: source.id,
    authorId: source.actor.userId,
    stamp,
    name: source.fileName,
  };
  const data = { revision, columns, pages, importedAs, importedAt: new Date() };
  await tx.importedFile.upsert({
    where: { project_corpus_authorId_stamp_name: key },
    create: { ...key, ...data },
    update: data,
  });
}
