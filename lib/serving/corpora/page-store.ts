import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import type { Page, PageHead } from '@/lib/domain/corpus/pages';
import type { Row } from '@/lib/domain/corpus/row';

/** Pages per statement: few enough that the embedded database soon gives others their turn. */
const BATCH = 16;

function batchesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Pages never change, so each thread keeps those that it used last. */
function cachedReader<Found extends { key: string }>(columns: string, batch: number, sizeOf: (found: Found) => number) {
  const pageCache = () => new LRUCache<string, Found>({ maxSize: 48 << 20, sizeCalculation: sizeOf });
  return async (db: Database, project: string, keys: string[]): Promise<Found[]> => {
    const cache = db.caches.of(pageCache);
    const found = new Map(keys.map((key) => [key, cache.get(`${key}${project}`)]));
    const missing = [...found.keys()].filter((key) => !found.get(key));
    for (const some of batchesOf(missing, batch)) {
      const sql = `SELECT key, ${columns} FROM "CorpusPage" WHERE project = $1 AND key = ANY($2)`;
      for (const page of (await db.pool.query<Found>(sql, [project, some])).rows) {
        cache.set(`${page.key}${project}`, page);
        found.set(page.key, page);
      }
    }
    return keys.map((key) => {
      const page = found.get(key);
      if (!page) throw new Error(`The corpus page ${key} is missing.`);
      return page;
    });
  };
}

export const readHeads = cachedReader<PageHead>('fingerprint, size, ids', 256, ({ ids }) => 4 * ids.length);

/** Each page's rows as stored: a JSON array. */
export const readPageTexts = cachedReader<{ key: string; rows: string }>('rows', BATCH, ({ rows }) => rows.length);

export async function readPages(db: Database, project: string, keys: string[]): Promise<Row[]> {
  const rows: Row[] = [];
  // In batches, so that parsing a large corpus never holds the event loop for long.
  for (const some of batchesOf(keys, BATCH)) {
    await setImmediate();
    for (const page of await readPageTexts(db, project, some)) rows.push(...JSON.parse(page.rows));
  }
  return rows;
}

/** Needs no transaction: a page that no revision names is never read. */
export async function storePages(db: Database, project: string, pages: Page[], report?: (share: number) => unknown) {
  const batches = batchesOf(pages, BATCH);
  for (const [at, some] of batches.entries()) {
    const tuples = some.map((_, index) => `($1, ${[2, 3, 4, 5, 6].map((first) => `$${first + 5 * index}`)})`);
    const values = some.flatMap((page) => [page.key, page.fingerprint, page.size, page.ids, JSON.stringify(page.rows)]);
    await db.pool.query(
      `INSERT INTO "CorpusPage" (project, key, fingerprint, size, ids, rows) VALUES ${tuples} ON CONFLICT DO NOTHING`,
      [project, ...values],
    );
    await report?.((at + 1) / batches.length);
  }
}

export function pagesHolding(heads: PageHead[], ids: Set<string>): PageHead[] {
  // Searching the text is much faster than splitting it, as long as the ids are few.
  const few = ids.size <= 16 && [...ids];
  return heads.filter(
    (head) => (!few || few.some((id) => head.ids.includes(id))) && head.ids.split(' ').some((id) => ids.has(id)),
  );
}

/** Some rows of a revision, reading only the pages that hold them. */
export async function findRows(db: Database, project: string, keys: string[], ids: Set<string>): Promise<Row[]> {
  const holding = pagesHolding(await readHeads(db, project, keys), ids).map(({ key }) => key);
  return (await readPages(db, project, holding)).filter(({ _id }) => ids.has(_id));
}

/** A save that lost a race may have stored a row that was being erased, after the erasure had looked for it. */
export const dropErasedPages = (db: Database, project: string, corpus: string, pages: PageHead[]) =>
  db.pool.query(
    `DELETE FROM "CorpusPage" WHERE project = $1 AND key = ANY($3)
      AND EXISTS (SELECT FROM "RowOrigin" WHERE project = $1 AND corpus = $2 AND "erasedAt" IS NOT NULL
        AND strpos(' ' || ids || ' ', ' ' || "rowId" || ' ') > 0)
      AND NOT EXISTS (SELECT FROM "CorpusRevision" WHERE project = $1 AND key = ANY(pages))
      AND NOT EXISTS (SELECT FROM "ImportedFile" WHERE project = $1 AND key = ANY(pages))`,
    [project, corpus, pages.map(({ key }) => key)],
  );
