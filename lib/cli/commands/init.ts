import fs from 'node:fs';
import path from 'node:path';
import type { CliCommand } from '../command';
import { relPath, replaceFile } from '../files';
import { SCHEMA_FILE, starterFiles } from '../starter-project';
import { locale, print, printSuccess } from '../terminal';
import { schemaText } from './schema';

export const initCommand: CliCommand = {
  usage: 'init [folder]',
  summary: {
    en: 'Start a project folder: a prompt, its examples and its test cases',
    zh: '新建项目文件夹，内含一个提示词及其示例和测试用例',
  },
  examples: ['reins init', 'reins init shop-bot'],
  async run([folder = '.']) {
    const [{ scan }, { readLock, writeLock }] = await Promise.all([import('../sync/folder'), import('../sync/lock')]);
    const root = path.resolve(folder);
    // A project that has files already gets only the schema.
    const isEmpty = !scan(root).length;
    const contents = { ...(isEmpty && starterFiles(locale)), [SCHEMA_FILE]: await schemaText() };
    const files = Object.entries(contents).flatMap(([name, text]) => {
      const file = path.join(root, name);
      if (name !== SCHEMA_FILE && fs.existsSync(file)) return [];
      replaceFile(file, text);
      printSuccess({ en: `wrote  ${relPath(file)}`, zh: `已写入  ${relPath(file)}` });
      return relPath(file);
    });
    writeLock(root, readLock(root));
    const next = 'reins check, reins push, reins test support, reins release support';
    if (isEmpty) print({ en: `Next, in ${root}: ${next}`, zh: `下一步，在 ${root} 中运行：${next}` });
    return { root, files };
  },
};
