import path from 'node:path';
import { FORMAT_NAMES } from '@/lib/adapters/transfer/names';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions } from '../../command';
import { usageError } from '../../failure';
import { connectToServer, type Server } from '../../server';
import { collectFiles, collectLangfusePrompts } from './collect-files';
import { type CorpusOptions, uploadCorpus } from './corpus';
import { type PromptOptions, uploadPrompts } from './prompts';

type Options = ServerOptions & CorpusOptions & PromptOptions & { corpus?: string; langfuse?: string };

const TABLE = /\.(csv|tsv|xlsx|jsonl?|ndjson|md|txt)$/i;

const asksForCorpus = ({ corpus, kind, mode, input, output, sheet, header, keep, overwrite }: Options) =>
  Boolean(corpus || kind || mode || input || output || sheet || header || keep || overwrite);

/** One table that is in no tool's format holds rows. */
async function holdsRows(server: Server, file: File, { format, model, existing }: Options) {
  if (format || model || existing || !TABLE.test(file.name)) return false;
  return !(await server.call('POST /imports', { file, preview: true })).files.length;
}

export const importCommand: CliCommand<Options> = {
  usage: 'import [files...]',
  summary: {
    en: "Bring in a corpus, another tool's prompts, or an exported project",
    zh: '导入语料、其他工具的提示词，或导出的整个项目',
  },
  options: {
    '--preview': { en: 'Say what would happen, and save nothing', zh: '只显示将发生的变化，不保存' },
    '--corpus <id>': {
      en: "Read the file as rows of this corpus; by default the file's name",
      zh: '把文件作为此语料的行导入，默认以文件名为 ID',
    },
    '--kind <kind>': {
      en: 'Of a new corpus: examples, knowledge or cases',
      zh: '新语料的类型：examples、knowledge 或 cases',
    },
    '--mode <mode>': {
      en: 'For a corpus that has rows: append or replace',
      zh: '语料已有内容时：append（追加）或 replace（替换）',
    },
    '--keep <side>': {
      en: 'Where an export and a later save changed the same cell: yours or theirs',
      zh: '导出的文件与之后的保存改了同一个单元格时：yours（我的）或 theirs（对方的）',
    },
    '--overwrite': { en: 'Also replace what was saved since the export', zh: '导出之后保存的改动也一并覆盖' },
    '--input <heading>': { en: 'The column of the questions', zh: '问题所在的列' },
    '--output <heading>': { en: 'The column of the answers; "-" for none', zh: '回答所在的列，“-”表示没有' },
    '--header <row>': { en: 'The row of the headings; 0 for none', zh: '表头所在的行，0 表示没有' },
    '--sheet <names>': { en: 'The sheets to read, joined by "/"', zh: '要读取的工作表，用“/”分隔' },
    '--format <format>': {
      en: `Of prompts, if it is not recognised: ${FORMAT_NAMES.join(', ')}`,
      zh: `无法自动识别时指定格式：${FORMAT_NAMES.join('、')}`,
    },
    '--model <model>': { en: 'For prompts whose model is not set up here', zh: '提示词的模型未配置时改用此模型' },
    '--existing <choice>': {
      en: 'Where an id is taken: skip (the default) or revise',
      zh: 'ID 已被占用时：skip（跳过，默认）或 revise（保存为新修订）',
    },
    '--langfuse <address>': {
      en: 'Fetch every prompt there, with LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY',
      zh: '用 LANGFUSE_PUBLIC_KEY 和 LANGFUSE_SECRET_KEY 获取该地址上的全部提示词',
    },
    ...SERVER_OPTIONS,
  },
  examples: [
    'reins import 常见问题.xlsx --corpus shop-faq --kind knowledge',
    'reins import old-prompts/ --model main/some-model --preview',
    'reins import --langfuse https://langfuse.example.com',
    'reins import project.zip',
  ],
  async run(names, options) {
    if (!names.length === !options.langfuse)
      throw usageError({
        en: 'Name files or folders to import, or else --langfuse.',
        zh: '请指定要导入的文件或文件夹，或者使用 --langfuse。',
      });
    const server = connectToServer(options);
    const upload = await (options.langfuse
      ? collectLangfusePrompts(options.langfuse)
      : collectFiles(names, { asTable: asksForCorpus(options) }));
    const [file, another] = upload.files;
    if (asksForCorpus(options) && another)
      throw usageError({ en: 'A corpus is imported from one file.', zh: '导入语料时只能指定一个文件。' });
    if (file && !another && !options.langfuse && (asksForCorpus(options) || (await holdsRows(server, file, options))))
      return uploadCorpus(server, options.corpus ?? path.parse(file.name).name.normalize(), file, options);
    return uploadPrompts(server, upload, options);
  },
};
