import type { Database, Transaction } from '@/lib/adapters/database/client';
import { readSheets } from '@/lib/adapters/files/read';
import { byId, countChanges, diffRows, editsBetween } from '@/lib/domain/corpus/diff';
import { applyEdits, rebase } from '@/lib/domain/corpus/edits';
import { nameRows, recogniseRows } from '@/lib/domain/corpus/identity';
import { type Choices, mappedRows, mapSheets, requireSure } from '@/lib/domain/corpus/mapping';
import { cutPages } from '@/lib/domain/corpus/pages';
import type { CorpusKind, Row } from '@/lib/domain/corpus/row';
import { type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';
import { Problem } from '@/lib/domain/problem';
import { task } from '../background';
import { readPages, storePages } from './page-store';
import { clashProblem, findHead, type Head, type Saved, saveRevision, type Target } from './revisions';
import { findRevision } from './rows';

export type Import = Target & Choices & { fileName: string; mark?: string; mode: 'replace' | 'append'; base?: number };
type Upload = Import & { bytes: Uint8Array };
type Table = { columns: string[]; rows: Row[] };

/** The corpus as the file would leave it. A file made from an earlier revision brings only its own changes. */
async function combine(db: Database, { project, id, mode, base }: Import, file: Table, head: Head | undefined) {
  const before = head ? await readPages(db, project, head.pages) : [];
  const allColumns = [...new Set([...(head?.columns ?? []), ...file.columns])];
  const rows = file.rows.map((row) => ({ ...row, _id: mode === 'append' ? '' : row._id }));
  const isStale = head && base !== undefined && base !== head.number;
  const started = isStale && base ? (await findRevision(db, project, id, base)).pages : [];
  if (mode === 'append') {
    nameRows(rows, before);
    return { before, rows: before.concat(rows), columns: allColumns };
  }
  if (!isStale) {
    recogniseRows(rows, before);
    return { before, rows, columns: file.columns };
  }
  const original = await readPages(db, project, started);
  recogniseRows(rows, original);
  const { edits, clashes } = rebase(editsBetween(original, rows), byId(original), byId(before));
  if (clashes.length) throw clashProblem(clashes, head.number);
  return { before, rows: applyEdits(before, edits), columns: allColumns };
}

const KIND_NAMES = { examples: '示例', knowledge: '知识', cases: '测试用例' };

function kindOf({ id, kind }: Import, head: Head | undefined, [sheet]: Sheet[]): CorpusKind {
  if (head && kind && kind !== head.kind)
    throw new Problem(409, 'other_kind', {
      cause: {
        en: `"${id}" holds ${head.kind}, not ${kind}.`,
        zh: `“${id}”是${KIND_NAMES[head.kind]}语料，不是${KIND_NAMES[kind]}。`,
      },
      fix: { en: 'Import the file under another name.', zh: '请换一个名称导入。' },
    });
  return head?.kind ?? kind ?? (sheet?.isDocument ? 'knowledge' : 'examples');
}

type Watcher = { report(percent: number): Promise<unknown>; finish(tx: Transaction, saved: Saved): Promise<unknown> };

export async function importFile(db: Database, upload: Upload, watcher?: Watcher): Promise<Saved> {
  const { project, id, actor, fileName } = upload;
  await watcher?.report(5);
  const sheets = readSheets(fileName, upload.bytes);
  const existing = await findHead(db, project, id);
  const mappings = mapSheets(sheets, { ...upload, kind: upload.kind ?? existing?.kind });
  for (const mapping of mappings) requireSure(mapping, upload);
  await watcher?.report(25);
  const file = mappedRows(mappings, existing?.columns);

  async function propose(head: Head | undefined) {
    const kind = kindOf(upload, head, sheets);
    if (!file.rows.length && head?.rows)
      throw unreadableFile({ en: 'The file has headings but no rows.', zh: '文件只有表头，没有数据行。' });
    const { before, rows, columns } = await combine(db, upload, file, head);
    await watcher?.report(45);
    const pages = cutPages(rows);
    const stored = new Set(head?.pages);
    const fresh = pages.filter(({ key }) => !stored.has(key));
    await storePages(db, project, fresh, (share) => watcher?.report(Math.round(60 + 38 * share)));
    return {
      kind,
      origin: 'import' as const,
      note: fileName,
      mark: upload.mark,
      columns,
      pages,
      counts: countChanges(diffRows(before, rows)),
    };
  }
  return saveRevision(db, { project, id, actor }, propose, watcher?.finish);
}

export const importCorpusFile = task({ name: 'corpora.import', run: (upload: Upload, db) => importFile(db, upload) });

const CHANGES_SHOWN = 20;

export const previewCorpusFile = task({
  name: 'corpora.preview',
  async run(upload: Upload, db) {
    const sheets = readSheets(upload.fileName, upload.bytes);
    const head = await findHead(db, upload.project, upload.id);
    const mappings = mapSheets(sheets, { ...upload, kind: upload.kind ?? head?.kind });
    for (const mapping of mappings) requireSure({ ...mapping, isGuess: false }, upload);
    const file = mappedRows(mappings, head?.columns);
    const { before, rows } = await combine(db, upload, file, head);
    const changes = diffRows(before, rows);
    const [first] = mappings;
    const headings = first?.headings ?? [];
    const sample =
      first?.sheet.rows.slice(first.header, first.header + 50).filter((cells) => cells.some(Boolean)) ?? [];
    return {
      kind: kindOf(upload, head, sheets),
      base: head?.number ?? 0,
      sheets: sheets.map((sheet) => ({ name: sheet.name, used: mappings.some((mapping) => mapping.sheet === sheet) })),
      header: first?.sheet.headings ? null : (first?.header ?? 0),
      columns: headings.flatMap((name, index) =>
        name && name !== '_id' ? { name, sample: sample.slice(0, 3).map((cells) => cells[index] ?? '') } : [],
      ),
      input: headings[first?.input ?? -1] ?? '',
      output: headings[first?.output ?? -1] ?? '',
      isGuess: mappings.some(({ isGuess }) => isGuess),
      rows: rows.length,
      ...countChanges(changes),
      // Some of each kind, so that a removal is never hidden behind many additions.
      changes: [
        changes.filter((change) => change.before && change.after),
        changes.filter((change) => !change.after),
        changes.filter((change) => !change.before),
      ].flatMap((some) => some.slice(0, CHANGES_SHOWN)),
    };
  },
});
