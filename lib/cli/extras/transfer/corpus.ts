import type { Input, Output } from '@/lib/client/routes';
import type { Clash } from '@/lib/domain/corpus/edits';
import type { Row } from '@/lib/domain/corpus/row';
import { Problem } from '@/lib/domain/problem';
import { untranslated, usageError } from '../../failure';
import { poll } from '../../releases';
import { ignoreNotFound, type Server } from '../../server';
import { localize, print, printSuccess, withProgress } from '../../terminal';

type Upload = Input<'POST /corpora/{id}/import'>;
type Job = Output<'GET /jobs/{id}'>;
export type CorpusOptions = Pick<Upload, 'kind' | 'mode' | 'input' | 'output' | 'sheet' | 'header' | 'keep'> & {
  overwrite?: true;
  preview?: true;
};

export const IMPORTING = { en: 'Importing', zh: '正在导入' };
/** A smaller file is done before a job would be picked up. */
const JOB_BYTES = 1 << 20;

async function importAsJob(server: Server, upload: Upload) {
  const { id } = (await server.call('POST /corpora/{id}/import', upload, { prefer: 'respond-async' })) as Job;
  const { result, problem } = await withProgress(IMPORTING, (report) =>
    poll(
      () => server.call('GET /jobs/{id}', { id }),
      ({ state, percent }) => {
        report(percent, 100);
        return state === 'done' || state === 'failed';
      },
    ),
  );
  if (result) return result;
  const { status, code, cause, fix, values } = problem as NonNullable<Job['problem']>;
  throw new Problem(status, code, { cause: untranslated(cause), fix: fix ? untranslated(fix) : undefined, values });
}

async function send(server: Server, upload: Upload, preview?: true) {
  if (preview) return server.call('POST /corpora/{id}/import/preview', upload);
  if (upload.file.size > JOB_BYTES) return importAsJob(server, upload);
  return (await server.call('POST /corpora/{id}/import', upload)) as NonNullable<Job['result']>;
}

const CHOOSE = {
  en: 'Choose --keep yours or --keep theirs for the rows that clash. In the panel you can choose for each row.',
  zh: '请用 --keep yours（保留我的）或 --keep theirs（保留对方的）处理冲突的行。在面板中导入可以逐行选择。',
};

async function printClashes(clashes: Clash[]) {
  const { cellOf, changedColumns } = await import('@/lib/domain/corpus/row');
  for (const { base, theirs, yours } of clashes) {
    const cells = (side: Row) =>
      changedColumns(base ?? {}, side)
        .map((column) => `${column}: ${cellOf(side, column)}`)
        .join(', ');
    const told = (side?: Row) => (side ? cells(side) : localize({ en: 'deleted the row', zh: '删除了这一行' }));
    print(`! ${(base ?? yours)?.input}`, 'bold');
    print({ en: `  theirs  ${told(theirs)}`, zh: `  对方的  ${told(theirs)}` });
    print({ en: `  yours   ${told(yours)}`, zh: `  我的    ${told(yours)}` });
  }
}

export async function uploadCorpus(server: Server, id: string, file: File, options: CorpusOptions) {
  const { kind, mode, input, output, sheet, header, keep, overwrite, preview } = options;
  const existing = await server.call('GET /corpora/{id}', { id }).catch(ignoreNotFound);
  if (existing?.rows && !mode && !preview)
    throw usageError(
      { en: `The corpus "${id}" has ${existing.rows} rows already.`, zh: `语料“${id}”已有 ${existing.rows} 行。` },
      {
        en: 'Choose --mode append or --mode replace. --preview shows what would change.',
        zh: '请选择 --mode append（追加）或 --mode replace（替换）。--preview 可以先查看变化。',
      },
    );
  const base = existing ? undefined : 0;
  const upload = { id, file, kind, mode, input, output, sheet, header, keep, overwrite, base };
  const saved = await send(server, upload, preview).catch(async (error) => {
    if (!(error instanceof Problem && error.code === 'rows_clash')) throw error;
    await printClashes(error.details.values?.clashes as Clash[]);
    throw new Problem(error.status, error.code, { ...error.details, fix: CHOOSE });
  });
  const { rows, added, changed, removed } = saved;
  if ('columns' in saved) {
    print({
      en: `Input: ${saved.input}. Output: ${saved.output}.`,
      zh: `问题列：${saved.input}；回答列：${saved.output}。`,
    });
    await printClashes(saved.clashes);
    if (saved.clashCount && !keep) print(CHOOSE, 'yellow');
  }
  printSuccess({
    en: `The corpus "${id}" ${preview ? 'would have' : 'has'} ${rows} rows: ${added} added, ${changed} changed, ${removed} removed.`,
    zh: `语料“${id}”${preview ? '将有' : '现有'} ${rows} 行：新增 ${added}，修改 ${changed}，删除 ${removed}。`,
  });
  return { id, ...saved };
}
