import type { Command } from '../command';
import { deliver, OUT_OPTION } from '../files';
import { isJsonOnly } from '../terminal';

export async function schemaText() {
  const { promptOutline } = await import('@/lib/domain/prompt/schema');
  return `${JSON.stringify(promptOutline(), null, 2)}\n`;
}

export const schema: Command<{ out?: string }> = {
  usage: 'schema',
  summary: { en: "Print the prompt file's JSON Schema, for editors", zh: '输出提示词文件的 JSON Schema，供编辑器使用' },
  options: OUT_OPTION,
  examples: ['reins schema --out reins.schema.json'],
  async run(_, { out }) {
    const text = await schemaText();
    return isJsonOnly && !out ? JSON.parse(text) : deliver(text, out);
  },
};
