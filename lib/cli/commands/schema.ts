import { type CliCommand, FOLDER_OPTIONS, type FolderOptions } from '../command';
import { formatPosition, untranslated, usageError } from '../failure';
import { OUT_OPTION, writeOutput } from '../files';
import { isJsonOnly } from '../terminal';

export async function schemaText() {
  const { promptOutline } = await import('@/lib/domain/prompt/schema');
  return `${JSON.stringify(promptOutline(), null, 2)}\n`;
}

export const schemaCommand: CliCommand<{ out?: string }> = {
  usage: 'schema',
  summary: { en: "Print the prompt file's JSON Schema, for editors", zh: '输出提示词文件的 JSON Schema，供编辑器使用' },
  options: OUT_OPTION,
  examples: ['reins schema --out reins.schema.json'],
  async run(_, { out }) {
    const text = await schemaText();
    return isJsonOnly && !out ? JSON.parse(text) : writeOutput(text, out);
  },
};

export const typesCommand: CliCommand<FolderOptions & { out?: string }> = {
  usage: 'types',
  summary: {
    en: "Write TypeScript types for the SDK from the prompts' schemas",
    zh: '根据提示词的结构定义，为 SDK 生成 TypeScript 类型',
  },
  options: { ...OUT_OPTION, ...FOLDER_OPTIONS },
  examples: ['reins types --out reins-prompts.ts'],
  async run(_, options) {
    const [{ findRoot, emptyProjectError, scan }, { compileFile }, { promptTypes }] = await Promise.all([
      import('../sync/folder'),
      import('../check/prompts'),
      import('@/lib/client/typegen'),
    ]);
    const root = findRoot(options);
    const prompts = scan(root).flatMap(({ noun, file, id }) => (noun === 'prompt' ? compileFile(file, id) : []));
    if (!prompts.length) throw emptyProjectError(root);
    const [fault] = prompts.flatMap(({ faults }) => faults);
    if (fault) throw usageError(untranslated(`${formatPosition(fault.file, fault)}: ${fault.message}`));
    return writeOutput(await promptTypes(prompts.flatMap(({ version }) => version ?? [])), options.out);
  },
};
