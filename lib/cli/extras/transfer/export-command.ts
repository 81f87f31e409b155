import fs from 'node:fs';
import path from 'node:path';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions, wholeNumber } from '../../command';
import { usageError } from '../../failure';
import { printWritten, writeOutput } from '../../files';
import { connectToServer } from '../../server';
import { withProgress } from '../../terminal';

const FORMATS = ['csv', 'xlsx', 'jsonl'] as const;

/** A name that nobody chose replaces no file. */
function freeName(stem: string, extension: string) {
  const safe = stem.replace(/[<>:"/\\|?*]|^\./g, '_');
  const name = `${safe.slice(0, 60).toWellFormed()}.${extension}`;
  if (!fs.existsSync(name)) return name;
  throw usageError(
    { en: `${name} exists already.`, zh: `${name} 已存在。` },
    { en: 'Name the file with --out.', zh: '请用 --out 指定文件名。' },
  );
}

export const exportCommand: CliCommand<ServerOptions & { out?: string; format?: string; revision?: string }> = {
  usage: 'export [corpus]',
  summary: {
    en: 'Download a corpus, or else the whole project as a zip of plain files',
    zh: '下载一份语料；不指定语料时，把整个项目下载为 zip',
  },
  options: {
    '-o, --out <file>': { en: 'Where to write it; "-" for stdout', zh: '写入的文件，“-”表示标准输出' },
    '--format <format>': {
      en: "A corpus's: csv, xlsx or jsonl. By default that of --out, or csv.",
      zh: '语料的格式：csv、xlsx 或 jsonl。默认取 --out 的扩展名，否则为 csv。',
    },
    '--revision <number>': { en: 'An earlier revision of the corpus', zh: '语料的某个历史修订' },
    ...SERVER_OPTIONS,
  },
  examples: ['reins export support-examples --out examples.xlsx', 'reins export project.zip'],
  async run([name], given) {
    const [id, options] = name?.endsWith('.zip') && !given.out ? [undefined, { ...given, out: name }] : [name, given];
    const server = connectToServer(options);
    const extension = path.extname(options.out ?? '').slice(1);
    const wanted = options.format ?? extension.toLowerCase();
    const format = FORMATS.find((known) => known === (wanted || 'csv'));
    if (id ? !format : options.format || options.revision)
      throw usageError({
        en: `A corpus is exported as ${FORMATS.join(', ')}, and a project as a zip.`,
        zh: `语料可导出为 ${FORMATS.join('、')}，项目只能导出为 zip。`,
      });
    const out = options.out ?? (id ? freeName(id, format ?? '') : freeName(server.project, 'zip'));
    const revision = options.revision ? wholeNumber('--revision', options.revision, 1e9) : undefined;
    const { bytes } = await withProgress({ en: 'Downloading, kB', zh: '正在下载（kB）' }, (report) => {
      const into = out === '-' ? undefined : { file: out, report };
      return id
        ? server.fetchFile('GET /corpora/{id}/export', { id, format, revision }, { into })
        : server.fetchFile('GET /export', {}, { into });
    });
    return out === '-' ? writeOutput(bytes) : printWritten(out);
  },
};
