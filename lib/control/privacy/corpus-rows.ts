import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { RowOrigin } from '@/lib/adapters/database/generated/client';
import { NO_EDITS } from '@/lib/domain/corpus/edits';
import { cutPages } from '@/lib/domain/corpus/pages';
import { type Row, toRow } from '@/lib/domain/corpus/row';
import { findRows, readPages, storePages } from '../corpora/page-store';
import { findHead } from '../corpora/revisions';
import { saveEdits } from '../corpora/save';
import type { Context } from '../operation';
import { withdrawVersions } from '../releases/withdraw';

const ERASED = '[erased]';
/** A shorter cell, such as 好的, turns up in replies that owe nothing to it. */
const SHORTEST_QUOTE = 8;
const REASON = "A row was erased for a customer's privacy. 为保护客户隐私，已删除其中的行。";

/** Every stored page that holds one of these rows, in any revision, with the forms that the rows have there. */
export async function findCopies(db: Database, project: string, origins: RowOrigin[]) {
  const pages = new Map<string, Row[]>();
  const copies: { corpus: string; key: string; row: Row }[] = [];
  for (const { corpus, rowId } of origins) {
    const found = await db.$queryRaw<{ key: string }[]>`
      SELECT key FROM "CorpusPage" WHERE project = ${project} AND strpos(' ' || ids || ' ', ${` ${rowId} `}) > 0
        AND key IN (SELECT unnest(pages) FROM "CorpusRevision" WHERE project = ${project} AND corpus = ${corpus})`;
    for (const { key } of found) {
      const rows = pages.get(key) ?? (await readPages(db, project, [key]));
      pages.set(key, rows);
      copies.push(...rows.filter(({ _id }) => _id === rowId).map((row) => ({ corpus, key, row })));
    }
  }
  return { pages, copies };
}

/** Reports keep their cases, and the examples that they were held against. Counts and signatures need neither. */
async function eraseFromReports(tx: Transaction, project: string, rows: Row[], bundles: string[]) {
  const questions = new Set(rows.map(({ input }) => `"text":${JSON.stringify(input)}`));
  const quotes = rows.flatMap(({ input, output }) => [input, output]).filter((cell) => cell.length >= SHORTEST_QUOTE);
  for (const text of new Set([...questions, ...quotes.map((cell) => JSON.stringify(cell).slice(1, -1))])) {
    await tx.$executeRaw`DELETE FROM "SandboxCase" AS asked
      WHERE "runId" IN (SELECT id FROM "SandboxRun" WHERE project = ${project} AND (bundle = ANY(${bundles}) OR baseline = ANY(${bundles})))
        AND (strpos(question, ${text}) > 0 OR EXISTS (SELECT FROM "SandboxAnswer"
          WHERE "runId" = asked."runId" AND position = asked.position AND strpos(answer, ${text}) > 0))`;
  }
  for (const question of questions)
    await tx.$executeRaw`DELETE FROM "VariantSearch" WHERE project = ${project} AND strpos(cases, ${question}) > 0`;
}

/**
 * Removes the rows from their corpora, puts a tombstone in their place in every earlier revision, and withdraws those
 * versions. Safe to repeat. Gives the releases that are still live with one of them.
 */
export async function eraseRows(context: Context, origins: RowOrigin[]) {
  const { db, project } = context;
  if (origins.length === 0) return [];
  for (const id of new Set(origins.map(({ corpus }) => corpus))) {
    const head = await findHead(db, project, id);
    const ids = new Set(origins.filter(({ corpus }) => corpus === id).map(({ rowId }) => rowId));
    const remove = head ? (await findRows(db, project, head.pages, ids)).map(({ _id }) => _id) : [];
    if (remove.length) await saveEdits(context, { id, edits: { ...NO_EDITS, remove }, note: REASON });
  }

  // New pages under new keys, since every process caches pages by key.
  const { pages, copies } = await findCopies(db, project, origins);
  const erased = new Set(copies.map(({ row }) => row));
  const replacements = new Map<string, string[]>();
  for (const [key, rows] of pages) {
    const clean = cutPages(
      rows.map((row) => (erased.has(row) ? toRow(row._id, { input: ERASED, output: ERASED }) : row)),
    );
    await storePages(db, project, clean);
    if (clean[0]?.key !== key)
      replacements.set(
        key,
        clean.map((page) => page.key),
      );
  }

  return db.$transaction(async (tx) => {
    const keys = [...replacements.keys()];
    const revisions = await tx.corpusRevision.findMany({ where: { project, pages: { hasSome: keys } } });
    for (const { corpus, number, pages } of revisions) {
      const data = { pages: pages.flatMap((key) => replacements.get(key) ?? key) };
      await tx.corpusRevision.updateMany({ where: { project, corpus, number }, data });
    }
    await tx.corpusPage.deleteMany({ where: { project, key: { in: keys } } });
    await tx.corpusComment.deleteMany({
      where: { project, OR: origins.map(({ corpus, rowId }) => ({ corpus, rowId })) },
    });
    await tx.rowOrigin.updateMany({
      where: { id: { in: origins.map(({ id }) => id) } },
      data: { user: null, conversation: null, erasedAt: new Date() },
    });
    const fingerprints = [...new Set(revisions.map(({ fingerprint }) => fingerprint))];
    const holding = await tx.release.findMany({
      where: { project, OR: fingerprints.map((fingerprint) => ({ contents: { array_contains: [{ fingerprint }] } })) },
    });
    await eraseFromReports(
      tx,
      project,
      [...erased],
      holding.map(({ bundle }) => bundle),
    );
    await withdrawVersions(tx, context, fingerprints, REASON);
    return holding.filter(({ state }) => state === 'live');
  });
}
