import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Database } from '@/lib/adapters/database/client';
import type { Note } from '@/lib/adapters/transfer/reading/imported';
import { noteOfError } from '@/lib/adapters/transfer/reading/importer';
import type { SourceFile } from '@/lib/adapters/transfer/reading/upload';
import type { Context } from '@/lib/control/base/operation';
import { may } from '@/lib/domain/access/permissions';
import { unreadableFile } from '@/lib/domain/corpus/sheet';
import { itemAt, MANIFEST } from '@/lib/domain/project-files/layout';
import { EXPORT_FORMAT, Manifest, type ManifestEntry } from '@/lib/domain/transfer/manifest';
import { hooksFor } from '@/lib/serving/platform/hooks';
import type { HistoryImport } from './history';
import { importCorpusHistory } from './import-corpus';
import { importPromptHistory } from './import-prompt';
import * as why from './not-imported';
import type { ImportedItem } from './views';

type Request = Pick<Context, 'project' | 'actor'> & { preview: boolean };
type Task = Request & Pick<HistoryImport, 'db' | 'id' | 'file' | 'note'>;
/** Nothing means that the file is imported like any other, without its history. */
type Result = Pick<ImportedItem, 'outcome' | 'fingerprint' | 'revisions' | 'rows'> | undefined;

function readManifest({ path, text }: SourceFile): Manifest {
  if (Number(/"format": *(\d+)/.exec(text)?.[1]) > EXPORT_FORMAT)
    throw unreadableFile({
      en: 'This export was made by a newer Reins. Upgrade Reins to import it.',
      zh: '这份导出文件来自更新版本的 Reins，请先升级。',
    });
  try {
    return Manifest.parse(JSON.parse(text));
  } catch {
    throw unreadableFile({
      en: `${path} is damaged. Export again, or remove it to import the files without their history.`,
      zh: `${path} 已损坏。请重新导出，或删除它后只导入文件、不含历史。`,
    });
  }
}

async function takePlugin(task: Task): Promise<Result> {
  const { db, project, id, file } = task;
  const isAllowed = may(task.actor, 'connection:manage');
  const here = await db.plugin.findUnique({ where: { project_id: { project, id } } });
  const [readPlugin] = hooksFor('readPlugin');
  const version = isAllowed ? await readPlugin?.(db, file.text) : undefined;
  const found = { fingerprint: version?.fingerprint ?? '', revisions: 0 };
  if (here?.fingerprint === found.fingerprint) return { ...found, outcome: 'unchanged' };
  if (here || !version) {
    task.note('left_out', version ? why.PLUGIN_TAKEN : why.PLUGIN_NEEDS_ADMIN);
    return { ...found, outcome: 'skipped' };
  }
  if (!task.preview) await version.install(task, id);
  return { ...found, outcome: 'created', revisions: 1 };
}

async function take(
  task: Task,
  listed: ManifestEntry,
  historyAt: (path: string) => SourceFile | undefined,
): Promise<Result> {
  if (listed.noun === 'plugin') return takePlugin(task);
  const { db, project, id, file } = task;
  const history = historyAt(listed.history);
  const untouched = hash('sha256', file.bytes) === listed.sha256 ? listed.fingerprint : undefined;
  const listing = { fingerprint: untouched ?? '', rows: listed.noun === 'corpus' ? listed.rows : undefined };
  const head = { where: { project_id: { project, id } }, select: { fingerprint: true } } as const;
  const [here, revisions] =
    listed.noun === 'corpus'
      ? [await db.corpus.findUnique(head), await db.corpusRevision.count({ where: { project, corpus: id } })]
      : [await db.prompt.findUnique(head), await db.promptRevision.count({ where: { project, prompt: id } })];

  if (here && here.fingerprint === untouched) return { ...listing, outcome: 'unchanged', revisions: 0 };
  if (revisions || !history) return void task.note('left_out', history ? why.HISTORY_TAKEN : why.NO_HISTORY);
  if (task.preview) return { ...listing, outcome: 'created', revisions: listed.revisions + Number(!untouched) };
  const item = { ...task, history, untouched };
  const imported = await (listed.noun === 'corpus'
    ? importCorpusHistory(item, listed.kind)
    : importPromptHistory(item));
  return { ...imported, outcome: 'created' };
}

const keyOf = (item?: { noun: string; id: string; kind?: string }) =>
  JSON.stringify([item?.noun, item?.kind, item?.id]);

/** Imports the export among these files, if there is one, with its history. `rest` is for the other importers. */
export async function importExport(
  db: Database,
  uploaded: SourceFile[],
  request: Request,
  report: (percent: number) => unknown,
) {
  const done = {
    items: [] as ImportedItem[],
    notes: [] as Note[],
    files: [] as { path: string; format: 'reins' }[],
  };
  const manifestFile = uploaded.find(({ path }) => posix.basename(path) === MANIFEST);
  if (!manifestFile) return { ...done, rest: uploaded };
  const { items, withheldPlugins } = readManifest(manifestFile);
  const root = manifestFile.path.slice(0, -MANIFEST.length);
  const inside = new Map(
    uploaded.filter(({ path }) => path.startsWith(root)).map((one) => [one.path.slice(root.length), one]),
  );
  // By what they hold, since a corpus may have been saved again as a workbook.
  const current = new Map([...inside].map(([path, file]) => [keyOf(itemAt(path)), file]));
  const rest = new Set(uploaded.filter((file) => file !== manifestFile));
  function historyAt(path: string) {
    const history = inside.get(path);
    return history && rest.delete(history) ? history : undefined;
  }

  for (const [at, listed] of items.entries()) {
    const [{ id }, file] = [listed, inside.get(listed.path) ?? current.get(keyOf(listed))];
    if (!file || !rest.delete(file)) continue;
    const note: Task['note'] = (kind, message) => done.notes.push({ kind, file: file.path, id, message });
    try {
      const result = await take({ ...request, db, id, file, note }, listed, historyAt);
      if (!result) rest.add(file);
      else
        done.items.push({ ...result, id, file: file.path, kind: listed.noun === 'corpus' ? listed.kind : listed.noun });
    } catch (error) {
      done.notes.push({ ...noteOfError(error, file.path), id });
    }
    if (!rest.has(file)) done.files.push({ path: file.path, format: 'reins' });
    await report(Math.floor((100 * at) / items.length));
  }

  for (const [path, file] of inside) {
    const message = why.NOT_IMPORTED.find(([start]) => path.startsWith(start))?.[1];
    if (message && rest.delete(file)) done.notes.push({ kind: 'left_out', file: file.path, message });
  }
  for (const id of withheldPlugins)
    done.notes.push({ kind: 'left_out', file: manifestFile.path, id, message: why.PLUGIN_WITHHELD });
  return { ...done, rest: uploaded.filter((file) => rest.has(file)) };
}
