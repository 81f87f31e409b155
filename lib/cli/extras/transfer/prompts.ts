import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Input, Output } from '@/lib/client/routes';
import { exitWith } from '../../failure';
import { relPath } from '../../files';
import type { Server } from '../../server';
import { localize, print, printTable, withProgress } from '../../terminal';
import { IMPORTING } from './corpus';

export type PromptOptions = Pick<Input<'POST /imports'>, 'format' | 'model' | 'existing'> & { preview?: true };
type Result = Output<'POST /imports'>;

const LOOK_MS = 500;
const OUTCOMES = {
  created: { en: 'created', zh: '新建' },
  revised: { en: 'revised', zh: '保存为新修订' },
  unchanged: { en: 'unchanged', zh: '无变化' },
  skipped: { en: 'skipped', zh: '跳过' },
};
const NOTES = {
  refused: { en: 'refused', zh: '未导入', tone: 'red' },
  left_out: { en: 'left out', zh: '未带入', tone: 'yellow' },
  changed: { en: 'changed', zh: '有调整', tone: 'dim' },
} as const;
const HEADINGS = [
  { en: 'Outcome', zh: '结果' },
  { en: 'Kind', zh: '类型' },
  'ID',
  { en: 'Revisions', zh: '修订数' },
  { en: 'Rows', zh: '行数' },
  { en: 'File', zh: '文件' },
];

function printResult(base: string, { items, notes, preview }: Result) {
  const rows = items.map(({ outcome, kind, id, revisions, rows, file }) => [
    OUTCOMES[outcome],
    kind,
    id,
    String(revisions),
    String(rows ?? ''),
    file,
  ]);
  if (rows.length) printTable(HEADINGS, rows);
  if (notes.length) print({ en: 'Not carried over as it was:', zh: '以下内容未能原样带入：' }, 'bold');
  for (const { kind, file, line, column, id, message } of notes) {
    // A file inside a zip has no place on the disk.
    const onDisk = path.resolve(base, file);
    const place = [fs.existsSync(onDisk) ? relPath(onDisk) : file, line, column].filter(Boolean).join(':');
    print(`${place}: ${localize(NOTES[kind])}: ${id ? `[${id}] ` : ''}${message}`, NOTES[kind].tone);
  }
  if (items.some(({ outcome }) => outcome === 'skipped'))
    print({
      en: 'What was skipped has an id that is taken. --existing revise saves over it.',
      zh: '被跳过的内容 ID 已被占用。加上 --existing revise 可保存为新修订。',
    });
  print(
    preview
      ? { en: 'Nothing was saved.', zh: '没有保存任何内容。' }
      : {
          en: 'Nothing is live yet. "reins pull" writes it as files.',
          zh: '内容尚未上线。运行“reins pull”可写成本地文件。',
        },
  );
}

export async function uploadPrompts(
  server: Server,
  { base, files }: { base: string; files: File[] },
  { format, model, existing, preview }: PromptOptions,
) {
  const job = randomUUID();
  const result = await withProgress(IMPORTING, (report) => {
    let isOver = false;
    // The job appears only once saving starts.
    const look = () =>
      server.call('GET /jobs/{id}', { id: job }).then(
        ({ percent }) => isOver || report(percent, 100),
        () => {},
      );
    const looking = setInterval(look, LOOK_MS);
    return server.call('POST /imports', { file: files, format, model, existing, preview, job }).finally(() => {
      isOver = true;
      clearInterval(looking);
    });
  });
  printResult(base, result);
  if (result.notes.some(({ kind }) => kind === 'refused') || !result.items.length) exitWith('failed');
  else if (result.items.some(({ outcome }) => outcome === 'skipped')) exitWith('clash');
  return result;
}
