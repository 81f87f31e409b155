import type { Database } from '@/lib/adapters/database/client';
import type { Context } from '@/lib/control/base/operation';
import { byId, countChanges, diffRows } from '@/lib/domain/corpus/diff';
import { countEdits, createEditor, type Edits, rebase, touchedIds } from '@/lib/domain/corpus/edits';
import { cellFault } from '@/lib/domain/corpus/limits';
import { createCutter, type Page, type PageHead } from '@/lib/domain/corpus/pages';
import type { Row } from '@/lib/domain/corpus/row';
import { notFound, Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import {
  findRows,
  pagesHolding,
  readHeads,
  readPages,
  readPageTexts,
  storePages,
} from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';
import { clashProblem, type SaveTarget, saveRevision } from './revisions';

type Save = { id: string; base?: number; edits: Edits; note?: string };

/** Rewrites the pages that the edits touch, and keeps every other page without reading it. */
async function editPages(db: Database, project: string, heads: PageHead[], edits: Edits) {
  const touched = new Set(pagesHolding(heads, touchedIds(edits)));
  const editor = createEditor(edits);
  const cutter = createCutter();
  const pages: (PageHead | Page)[] = cutter.feed(editor.top());
  const replaced: Row[] = [];
  for (const head of heads) {
    // The last page ends only because the rows did.
    const mayGrow = head === heads.at(-1) && edits.add.length > 0;
    if (cutter.isBetweenPages() && !touched.has(head) && !mayGrow) pages.push(head);
    else {
      const rows = await readPages(db, project, [head.key]);
      replaced.push(...rows);
      pages.push(...cutter.feed(editor.run(rows)));
    }
  }
  pages.push(...cutter.feed(editor.end()), ...cutter.close());
  const written = pages.filter((page) => 'rows' in page);
  await storePages(db, project, written);
  const writtenRows = written.flatMap(({ rows }) => rows);
  return { pages, counts: countChanges(diffRows(replaced, writtenRows)) };
}

/** A column comes with its first cell, and goes when its last is cleared. */
async function columnsAfter(db: Database, project: string, before: string[], edits: Edits, pages: PageHead[]) {
  const written = [...edits.add, ...edits.update].flatMap(({ cells }) => Object.entries(cells));
  const filled = new Set(written.flatMap(([column, cell]) => (cell && column !== '_id' ? column : [])));
  const cleared = new Set(edits.update.flatMap(({ cells }) => Object.keys(cells)));
  for (const column of ['input', 'output', ...filled]) cleared.delete(column);
  for (const { key } of pages) {
    if (!cleared.size) break;
    const [page] = await readPageTexts(db, project, [key]);
    for (const column of cleared) if (page?.rows.includes(`${JSON.stringify(column)}:`)) cleared.delete(column);
  }
  return [...new Set([...before, ...filled])].filter((column) => !cleared.has(column));
}

function checkEdits({ add, update, remove }: Edits, base: Map<string, Row>) {
  const refuse = (id: string, { en, zh }: Wording) =>
    new Problem(422, 'invalid_row', { cause: { en: `Row ${id}: ${en}.`, zh: `行 ${id}：${zh}。` }, values: { id } });
  const added = new Set<string>();
  for (const { _id, after } of add) {
    if (base.has(_id) || added.has(_id)) throw refuse(_id, { en: 'this id is taken', zh: '这个编号已被占用' });
    if (after === _id) throw refuse(_id, { en: 'it cannot follow itself', zh: '不能排在自己后面' });
    added.add(_id);
  }
  for (const id of [...update.map(({ _id }) => _id), ...remove])
    if (!base.has(id)) throw refuse(id, { en: 'there is no such row', zh: '找不到这一行' });
  for (const { _id, cells } of [...add, ...update]) {
    const fault = cellFault(cells);
    if (fault) throw refuse(_id, fault);
  }
}

export const saveCorpusEdits = task({
  name: 'corpora.save',
  run: ({ base, edits, note, ...target }: Save & SaveTarget, db) =>
    saveRevision(db, target, async (head) => {
      const { project, id } = target;
      if (!head) throw notFound({ en: 'corpus', zh: '语料' }, id);
      const ids = touchedIds(edits);
      const started = base === undefined || base === head.number ? head : await findRevision(db, project, id, base);
      const before = byId(await findRows(db, project, started.pages, ids));
      checkEdits(edits, before);
      const latest = started === head ? before : byId(await findRows(db, project, head.pages, ids));
      const merged = rebase(edits, before, latest);
      if (merged.clashes.length) throw clashProblem(merged.clashes, head.number);

      const edited = await editPages(db, project, await readHeads(db, project, head.pages), merged.edits);
      const columns = await columnsAfter(db, project, head.columns, merged.edits, edited.pages);
      return { ...edited, kind: head.kind, origin: 'edit', note, columns };
    }),
});

/** A few rows take less time than a worker takes to start. */
const FEW_EDITS = 8;

/** Saves edits made on the revision `base`, by default the latest. They merge with later saves, or clash with 409. */
export async function saveEdits({ db, offload, project, actor }: Context, save: Save) {
  const input = { ...save, project, actor };
  return countEdits(save.edits) <= FEW_EDITS ? saveCorpusEdits.run(input, db) : offload(saveCorpusEdits, input);
}
