import type { Database, Prisma } from '@/lib/adapters/database/client';
import { readSheets } from '@/lib/adapters/files/read';
import { importTooLarge } from '@/lib/adapters/transfer/reading/upload';
import { audit } from '@/lib/control/base/audit/audit';
import { countChanges, diffRows } from '@/lib/domain/corpus/diff';
import { recogniseRows } from '@/lib/domain/corpus/identity';
import { checkColumns } from '@/lib/domain/corpus/limits';
import { mappedRows, mapSheets, requireConfirmedMapping } from '@/lib/domain/corpus/mapping';
import { corpusFingerprint, cutPages, type Page, type PageHead } from '@/lib/domain/corpus/pages';
import type { CorpusKind, Row } from '@/lib/domain/corpus/row';
import { CorpusRevision } from '@/lib/domain/transfer/manifest';
import { createRevisionBuilder, type PageStore, RowHistoryStep } from '@/lib/domain/transfer/row-history';
import { readPages, storePages } from '@/lib/serving/corpora/page-store';
import { authorship, eachLine, type HistoryImport, type ImportedHistory, idTaken, keepWithdrawn } from './history';

type Revision = Omit<Prisma.CorpusRevisionCreateManyInput, 'corpus' | 'number'> & { pages: string[] };

/** A few short steps can ask for a whole corpus to be rebuilt, so the work is limited, not only the file. */
const MOST_ROWS_REBUILT = 50_000_000;
const AT_ONCE = 100;

const ERASED = {
  en: 'Some earlier revisions have new fingerprints, as happens when a row was erased for privacy.',
  zh: '部分早期修订的指纹有变化，通常是因为其中有行已因隐私原因被删除。',
};

const contentOf = (pages: PageHead[]) => ({
  fingerprint: corpusFingerprint(pages),
  pages: pages.map(({ key }) => key),
});

function pageStore({ db, project }: HistoryImport): PageStore {
  const stored = new Set<string>();
  let left = MOST_ROWS_REBUILT;
  function spend(rows: number) {
    left -= rows;
    if (left < 0) throw importTooLarge(MOST_ROWS_REBUILT, "rows in a corpus's changed pages", '行历史改动');
  }
  return {
    async read(key) {
      const rows = await readPages(db, project, [key]);
      spend(rows.length);
      return rows;
    },
    async write(pages: Page[]) {
      for (const { size } of pages) spend(size);
      const fresh = pages.filter(({ key }) => !stored.has(key));
      await storePages(db, project, fresh);
      for (const { key } of fresh) stored.add(key);
    },
  };
}

async function replayHistory(item: HistoryImport) {
  const replay = createRevisionBuilder(pageStore(item));
  const revisions: Revision[] = [];
  const withdrawn = new Map<string, string>();
  let open: CorpusRevision | undefined;
  let differs = false;

  async function finish(exported: CorpusRevision) {
    const { pages, columns, rows } = await replay.finish();
    checkColumns(columns);
    const { origin, added, changed, removed } = exported;
    const content = contentOf(pages);
    revisions.push({ ...authorship(item, exported), ...content, origin, columns, rows, added, changed, removed });
    if (exported.withdrawn !== undefined) withdrawn.set(content.fingerprint, exported.withdrawn);
    differs ||= content.fingerprint !== exported.fingerprint;
  }

  await eachLine(item.history, async (value) => {
    if (open && !Object.hasOwn(Object(value), 'revision')) return replay.take(RowHistoryStep.parse(value));
    if (open) await finish(open);
    open = CorpusRevision.parse(value);
    replay.start(open.columns);
  });
  if (open) await finish(open);
  if (differs) item.note('changed', ERASED);
  return { revisions, withdrawn };
}

/** Stores the rows that follow the revision with these pages. Those that it had already keep their ids. */
export async function storeRows(db: Database, project: string, rows: Row[], previous: string[] = []) {
  const before = await readPages(db, project, previous);
  recogniseRows(rows, before);
  const pages = cutPages(rows);
  await storePages(db, project, pages);
  return { pages, counts: countChanges(diffRows(before, rows)) };
}

/** The file itself, read as any upload of a corpus is. */
async function revisionOfFile(item: HistoryImport, kind: CorpusKind, last: Revision | undefined): Promise<Revision> {
  const { db, project, file } = item;
  const mappings = mapSheets(readSheets(file.path, file.bytes), { kind });
  for (const mapping of mappings) requireConfirmedMapping(mapping, { kind });
  const { columns, rows } = mappedRows(mappings);
  const { pages, counts } = await storeRows(db, project, rows, last?.pages);
  return { ...authorship(item), ...contentOf(pages), ...counts, origin: 'import', columns, rows: rows.length };
}

/** Saves every revision at once. A file that was edited since the export becomes one more. */
export async function importCorpusHistory(item: HistoryImport, kind: CorpusKind): Promise<ImportedHistory> {
  const { db, project, actor, id, untouched } = item;
  const { revisions, withdrawn } = await replayHistory(item);
  const replayed = revisions.at(-1);
  const latest = replayed && replayed.fingerprint === untouched ? replayed : await revisionOfFile(item, kind, replayed);
  if (latest.fingerprint !== replayed?.fingerprint) revisions.push(latest);

  const head = { fingerprint: latest.fingerprint, rows: latest.rows, revision: revisions.length, kind };
  const numbered = revisions.map((one, at) => ({ ...one, corpus: id, number: at + 1 }));
  await db.$transaction(async (tx) => {
    const data = { ...head, project, id, authorId: actor.userId, updatedAt: new Date() };
    if (!(await tx.corpus.createMany({ data, skipDuplicates: true })).count) throw idTaken();
    await keepWithdrawn(tx, item, withdrawn);
    while (numbered.length) await tx.corpusRevision.createMany({ data: numbered.splice(0, AT_ONCE) });
    await audit(tx, item, { action: 'corpus.imported', subject: `corpus:${id}`, after: head });
  });
  return { fingerprint: head.fingerprint, revisions: head.revision, rows: head.rows };
}
