import { select } from '@/lib/adapters/database/client';
import { ERASED, toRow } from '@/lib/domain/corpus/row';
import { HOUR_MS } from '@/lib/domain/time';
import { routine } from '@/lib/serving/platform/background';
import { stopServing } from './corpus-rows';
import { eraseFromTurns } from './quotations';

const WITH_TOMBSTONE = `SELECT DISTINCT revision.fingerprint FROM "CorpusRevision" revision
  JOIN "CorpusPage" page ON page.project = revision.project AND key = ANY(pages)
  WHERE page.project = $1 AND strpos(' ' || ids || ' ', ' ' || $2 || ' ') > 0 AND strpos(page.rows, $3) > 0`;

const STRAY_PAGES = `DELETE FROM "CorpusPage" WHERE project = $1 AND strpos(' ' || ids || ' ', ' ' || $2 || ' ') > 0
  AND NOT EXISTS (SELECT FROM "CorpusRevision" WHERE project = $1 AND key = ANY(pages))
  AND NOT EXISTS (SELECT FROM "ImportedFile" WHERE project = $1 AND key = ANY(pages))`;

/**
 * Version 0.1 erased a row from its corpus alone, and forgot whose it was, so nobody can erase that customer again.
 * This takes such rows out of snapshots, SDKs, stray pages and others' traces, by their ids.
 */
export const finishEarlierErasures = routine({
  name: 'privacy.finish-erasures',
  everyMs: HOUR_MS,
  async run({ db }) {
    const origins = await db.rowOrigin.findMany({ where: { isHalfErased: true } });
    for (const project of new Set(origins.map((origin) => origin.project))) {
      const ids = origins.flatMap((origin) => (origin.project === project ? origin.rowId : []));
      const rows = ids.map((id) => toRow(id, { input: ERASED, output: ERASED }));
      const opened: number[] = [];
      for (const row of rows) {
        const found = await select<{ fingerprint: string }>(db, WITH_TOMBSTONE, project, row._id, JSON.stringify(row));
        const versions = found.map(({ fingerprint }) => fingerprint);
        const [first] = await db.$transaction((tx) => stopServing(tx, project, versions, [row._id]));
        if (first) opened.push(first.openedAt.getTime());
        await db.pool.query(STRAY_PAGES, [project, row._id]);
      }
      if (opened.length) await eraseFromTurns(db, project, rows, new Date(Math.min(...opened)));
      await db.rowOrigin.updateMany({ where: { project, isHalfErased: true }, data: { isHalfErased: false } });
    }
  },
});
