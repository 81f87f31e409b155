import type { Database, Transaction } from '@/lib/adapters/database/client';
import { readSheets } from '@/lib/adapters/files/read';
import { countChanges, diffRows } from '@/lib/domain/corpus/diff';
import { type Choices, mappedRows, mapSheets, requireConfirmedMapping } from '@/lib/domain/corpus/mapping';
import { cutPages } from '@/lib/domain/corpus/pages';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';
import { Problem } from '@/lib/domain/problem';
import { storePages } from '@/lib/serving/corpora/page-store';
import { task } from '@/lib/serving/platform/background';
import { type FileBase, rememberFile } from './file-base';
import { type FileMerge, type FileTable, mergeIntoCorpus, unresolvedClashes } from './merge-file';
import { CLASHES_SHOWN, type CorpusHead, clashProblem, findHead, type SavedCorpus, saveRevision } from './revisions';

export type CorpusImport = FileMerge & Choices & { mark?: string };
type Upload = CorpusImport & { bytes: Uint8Array };

const tableOf = (mappings: ReturnType<typeof mapSheets>, head: CorpusHead | undefined): FileTable => ({
  ...mappedRows(mappings, head?.columns),
  stamp: mappings.find(({ stamp }) => stamp)?.stamp,
  isDelimited: mappings.some(({ sheet }) => sheet.delimited),
});

const SETTLE = {
  en: 'Import it again with "keep" set to "yours" or "theirs", or in the panel, where you choose for each row.',
  zh: '请在面板中导入并逐行选择保留哪一方，或把“keep”设为“yours”（我的）或“theirs”（对方的）后重新导入。',
};

const KIND_NAMES = { examples: '示例', knowledge: '知识', cases: '测试用例' };

function kindOf({ id, kind }: CorpusImport, head: CorpusHead | undefined, [sheet]: Sheet[]): CorpusKind {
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

type Watcher = {
  report(percent: number): Promise<unknown>;
  finish(tx: Transaction, saved: SavedCorpus): Promise<unknown>;
};

export async function importFile(db: Database, upload: Upload, watcher?: Watcher): Promise<SavedCorpus> {
  const { project, id, actor, fileName } = upload;
  await watcher?.report(5);
  const sheets = readSheets(fileName, upload.bytes);
  const existing = await findHead(db, project, id);
  const mappings = mapSheets(sheets, { ...upload, kind: upload.kind ?? existing?.kind });
  for (const mapping of mappings) requireConfirmedMapping(mapping, upload);
  await watcher?.report(25);
  const file = tableOf(mappings, existing);
  let imported: FileBase | undefined;

  async function propose(head: CorpusHead | undefined) {
    const kind = kindOf(upload, head, sheets);
    if (!file.rows.length && head?.rows)
      throw unreadableFile({ en: 'The file has headings but no rows.', zh: '文件只有表头，没有数据行。' });
    const { before, rows, columns, clashes, merged } = await mergeIntoCorpus(db, upload, file, head);
    const open = await unresolvedClashes(db, upload, clashes);
    if (open.length) throw clashProblem(open, head?.number ?? 0, SETTLE);
    await watcher?.report(45);
    const pages = cutPages(rows);
    const own = merged?.isBehind ? cutPages(merged.rows) : pages;
    const stamp = (upload.overwrite ? file.stamp : merged?.base.stamp) ?? '';
    const revision = merged?.base.revision ?? head?.number ?? 0;
    imported = { stamp, revision, columns: file.columns, pages: own.map(({ key }) => key) };
    const stored = new Set([...(head?.pages ?? []), ...(merged?.base.pages ?? [])]);
    const fresh = [...new Set([...pages, ...own])].filter(({ key }) => !stored.has(key));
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
  return saveRevision(db, { project, id, actor }, propose, async (tx, saved) => {
    if (imported && upload.mode === 'replace') await rememberFile(tx, upload, imported, saved.revision);
    await watcher?.finish(tx, saved);
  });
}

export const importCorpusFile = task({ name: 'corpora.import', run: (upload: Upload, db) => importFile(db, upload) });

const CHANGES_SHOWN = 20;

export const previewCorpusFile = task({
  name: 'corpora.preview',
  async run(upload: Upload, db) {
    const sheets = readSheets(upload.fileName, upload.bytes);
    const head = await findHead(db, upload.project, upload.id);
    const mappings = mapSheets(sheets, { ...upload, kind: upload.kind ?? head?.kind });
    for (const mapping of mappings) requireConfirmedMapping({ ...mapping, isGuess: false }, upload);
    const { before, rows, clashes, merged } = await mergeIntoCorpus(db, upload, tableOf(mappings, head), head);
    const changes = diffRows(before, rows);
    const [first] = mappings;
    const headings = first?.headings ?? [];
    const sample =
      first?.sheet.rows.slice(first.header, first.header + 50).filter((cells) => cells.some(Boolean)) ?? [];
    return {
      kind: kindOf(upload, head, sheets),
      base: head?.number ?? 0,
      madeFrom: merged?.base.revision ?? null,
      isBehind: !!merged?.isBehind,
      clashCount: clashes.length,
      clashes: clashes.slice(0, CLASHES_SHOWN),
      sheets: sheets.map((sheet) => ({ name: sheet.name, used: mappings.some((mapping) => mapping.sheet === sheet) })),
      header: first?.sheet.headings ? null : (first?.header ?? 0),
      columns: headings.flatMap((name, index) =>
        name && first?.columns[index] !== '_id'
          ? { name, sample: sample.slice(0, 3).map((cells) => cells[index] ?? '') }
          : [],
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
