import { announceChange } from '@/lib/adapters/database/changes';
import { type Database, select, type Transaction } from '@/lib/adapters/database/client';
import type { RowOrigin } from '@/lib/adapters/database/generated/client';
import type { Context } from '@/lib/control/base/operation';
import { findHead } from '@/lib/control/core/corpora/revisions';
import { saveEdits } from '@/lib/control/core/corpora/save';
import { withdrawVersions } from '@/lib/control/core/releases/withdraw';
import { NO_EDITS } from '@/lib/domain/corpus/edits';
import { cutPages } from '@/lib/domain/corpus/pages';
import { ERASED, type Row, toRow } from '@/lib/domain/corpus/row';
import { inBothLanguages } from '@/lib/domain/wording';
import { findRows, storePages } from '@/lib/serving/corpora/page-store';
import { eraseFromReports, eraseFromTurns } from './quotations';

const REASON = { en: "A row was erased for a customer's privacy.", zh: '为保护客户隐私，已删除其中的行。' };

type StoredPage = { key: string; text: string; corpora: string[] };

// With the rows, since a save that lost a race may delete its page before a second statement could read it.
const PAGES_WITH_ROW = `SELECT key, rows AS text,
    ARRAY(SELECT corpus FROM "CorpusRevision" WHERE project = $1 AND key = ANY(pages)
      UNION SELECT corpus FROM "ImportedFile" WHERE project = $1 AND key = ANY(pages)) AS corpora
  FROM "CorpusPage" WHERE project = $1 AND strpos(' ' || ids || ' ', $2) > 0`;

/**
 * Every stored page that holds one of these rows, with the forms that the rows have there: in any revision, in a
 * copy of the corpus, in an imported file, and in what a save that failed left behind.
 */
export async function findCopies(db: Database, project: string, origins: RowOrigin[]) {
  const pages = new Map<string, Row[]>();
  const copies: { corpus: string; row: Row }[] = [];
  for (const { corpus, rowId } of origins) {
    const found = await select<StoredPage>(db, PAGES_WITH_ROW, project, ` ${rowId} `);
    const forms: { corpora: string[]; row: Row }[] = [];
    for (const { key, text, corpora } of found) {
      const rows: Row[] = pages.get(key) ?? JSON.parse(text);
      pages.set(key, rows);
      for (const row of rows) if (row._id === rowId && row.input !== ERASED) forms.push({ corpora, row });
    }
    // Another corpus may use the same id for a row of its own.
    const inputs = new Set(forms.flatMap(({ corpora, row }) => (corpora.includes(corpus) ? row.input : [])));
    for (const { corpora, row } of forms) {
      if (!corpora.length) copies.push({ corpus, row });
      else if (inputs.has(row.input)) copies.push(...corpora.map((corpus) => ({ corpus, row })));
    }
  }
  return { pages, copies };
}

/** Takes the rows out of the latest revision of each corpus that holds them. */
async function removeRows(context: Context, origins: RowOrigin[]) {
  const { db, project } = context;
  const { copies } = await findCopies(db, project, origins);
  for (const id of new Set(copies.map(({ corpus }) => corpus))) {
    const head = await findHead(db, project, id);
    const ids = new Set(copies.filter(({ corpus }) => corpus === id).map(({ row }) => row._id));
    const remove = head ? (await findRows(db, project, head.pages, ids)).map(({ _id }) => _id) : [];
    if (remove.length) await saveEdits(context, { id, edits: { ...NO_EDITS, remove }, note: inBothLanguages(REASON) });
  }
}

/** Tells every replica to stop serving these rows of these versions. Gives the releases that hold one. */
export async function stopServing(tx: Transaction, project: string, versions: string[], ids: string[]) {
  const releases = await tx.release.findMany({
    where: { project, OR: versions.map((fingerprint) => ({ contents: { array_contains: [{ fingerprint }] } })) },
    orderBy: { openedAt: 'asc' },
  });
  const released = new Set(releases.flatMap((release) => release.contents.map(({ fingerprint }) => fingerprint)));
  await tx.$executeRaw`INSERT INTO "ErasedRow" (project, version, "rowId")
    SELECT DISTINCT page.project, revision.fingerprint, id FROM "CorpusRevision" revision
    JOIN "CorpusPage" page ON page.project = revision.project AND key = ANY(pages), unnest(${ids}::text[]) AS id
    WHERE page.project = ${project} AND revision.fingerprint = ANY(${versions.filter((version) => released.has(version))})
      AND strpos(' ' || ids || ' ', ' ' || id || ' ') > 0
    ON CONFLICT DO NOTHING`;
  await announceChange(tx);
  return releases;
}

/**
 * Removes the rows from their corpora, from what is served and from whatever quotes them, puts a tombstone in their
 * place in every earlier revision, and withdraws those versions. The rows' text goes last, so a repeat finishes what
 * a crash left. `settle` waits for the other replicas. Gives the releases that are still live with such a version.
 */
export async function eraseRows(context: Context, origins: RowOrigin[], settle: () => Promise<unknown>) {
  const { db, project } = context;
  if (origins.length === 0) return [];
  await removeRows(context, origins);
  const theirs = { id: { in: origins.map(({ id }) => id) } };
  await db.rowOrigin.updateMany({ where: theirs, data: { erasedAt: new Date() } });

  // New pages under new keys, since every process caches pages by key.
  const { pages, copies } = await findCopies(db, project, origins);
  const erased = new Set(copies.map(({ row }) => row));
  const replacements = new Map<string, string[]>();
  for (const [key, rows] of pages) {
    if (!rows.some((row) => erased.has(row))) continue;
    const clean = cutPages(
      rows.map((row) => (erased.has(row) ? toRow(row._id, { input: ERASED, output: ERASED }) : row)),
    );
    await storePages(db, project, clean);
    const cleanKeys = clean.map((page) => page.key);
    replacements.set(key, cleanKeys);
  }

  const keys = [...replacements.keys()];
  const holdingThem = (tx: Transaction) => tx.corpusRevision.findMany({ where: { project, pages: { hasSome: keys } } });
  const versions = [...new Set((await holdingThem(db)).map(({ fingerprint }) => fingerprint))];
  const rows = [...erased];
  const ids = rows.map(({ _id }) => _id);
  const holding = await db.$transaction((tx) => stopServing(tx, project, versions, ids));
  if (holding[0]) {
    await settle();
    await eraseFromTurns(db, project, rows, holding[0].openedAt);
  }

  return db.$transaction(async (tx) => {
    const revisions = await holdingThem(tx);
    for (const { corpus, number, pages } of revisions) {
      const data = { pages: pages.flatMap((key) => replacements.get(key) ?? key) };
      await tx.corpusRevision.updateMany({ where: { project, corpus, number }, data });
    }
    for (const [key, clean] of replacements)
      await tx.$executeRaw`UPDATE "ImportedFile" SET pages = pages[:array_position(pages, ${key}) - 1] || ${clean}::text[]
        || pages[array_position(pages, ${key}) + 1:] WHERE project = ${project} AND ${key} = ANY(pages)`;
    await tx.corpusPage.deleteMany({ where: { project, key: { in: keys } } });
    // An import that failed keeps the rows on which it clashed.
    await tx.corpusImport.deleteMany({
      where: { project, state: 'failed', OR: ids.map((id) => ({ outcome: { contains: `"_id":"${id}"` } })) },
    });
    const commented = copies.map(({ corpus, row }) => ({ corpus, rowId: row._id }));
    await tx.corpusComment.deleteMany({ where: { project, OR: commented } });
    await tx.rowOrigin.updateMany({ where: theirs, data: { user: null, conversation: null } });
    await eraseFromReports(tx, project, rows, versions);
    await withdrawVersions(tx, context, versions, REASON);
    return holding.filter(({ state }) => state === 'live');
  });
}
