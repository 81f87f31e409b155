import { type Database, select } from '@/lib/adapters/database/client';
import type { Row } from '@/lib/domain/corpus/row';
import { notFound } from '@/lib/domain/problem';
import { readPages } from './page-store';

const LATEST_PAGES = `SELECT coalesce(pages, '{}') AS pages FROM "CorpusRevision" WHERE project = $1 AND fingerprint = $2
  ORDER BY "createdAt" DESC LIMIT 1`;

/** A version's rows. Row ids are no part of a version: they are those of the latest revision that holds it. */
export async function readRows(db: Database, project: string, fingerprint: string): Promise<Row[]> {
  const [revision] = await select<{ pages: string[] }>(db, LATEST_PAGES, project, fingerprint);
  if (!revision) throw notFound({ en: 'corpus version', zh: '语料版本' }, fingerprint);
  return readPages(db, project, revision.pages);
}

export async function findCorpus(db: Database, project: string, id: string) {
  const corpus = await db.corpus.findUnique({ where: { project_id: { project, id } } });
  if (!corpus) throw notFound({ en: 'corpus', zh: '语料' }, id);
  return corpus;
}

/** A revision, named by its number or its fingerprint. By default the latest. */
export async function findRevision(db: Database, project: string, corpus: string, name?: number | string) {
  const wanted = name ?? (await findCorpus(db, project, corpus)).revision;
  const revision = await db.corpusRevision.findFirst({
    where: { project, corpus, ...(typeof wanted === 'number' ? { number: wanted } : { fingerprint: wanted }) },
    orderBy: { number: 'desc' },
  });
  if (!revision) throw notFound({ en: 'revision', zh: '修订' }, `${corpus} ${wanted}`);
  return revision;
}

/** The rows of one revision of one corpus, with the ids that its grid shows. */
export const readRevisionRows = async (db: Database, project: string, corpus: string, revision?: number | string) =>
  readPages(db, project, (await findRevision(db, project, corpus, revision)).pages);
