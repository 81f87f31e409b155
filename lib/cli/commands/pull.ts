import fs from 'node:fs';
import { type Command, FOLDER_OPTIONS, type FolderOptions, SERVER_OPTIONS, type ServerOptions } from '../command';
import { connect } from '../server';
import type { Choices } from '../sync/outcome';
import { say } from '../terminal';

export const pull: Command<ServerOptions & FolderOptions & Choices> = {
  usage: 'pull [files...]',
  summary: {
    en: "Write the server's prompts and corpora as files, keeping your edits",
    zh: '把服务器上的提示词和语料写成文件，并保留本地的修改',
  },
  options: {
    '--force': { en: 'Discard your edits of these files', zh: '丢弃本地对这些文件的修改' },
    '--prune': { en: 'Delete here what was deleted on the server', zh: '在本地删除服务器上已删除的内容' },
    ...FOLDER_OPTIONS,
    ...SERVER_OPTIONS,
  },
  examples: ['reins pull', 'reins pull 售后/退款', 'reins pull --dir shop-bot'],
  async run(names, options) {
    const server = connect(options);
    const [{ findRoot }, { pullFolder }] = await Promise.all([import('../sync/folder'), import('../sync/download')]);
    // Only a path that is written as one makes a folder, or a mistyped id would.
    const [first = ''] = names;
    if (/^\.{0,2}\/|\/$/.test(first) && !/\.\w+$/.test(first)) fs.mkdirSync(first, { recursive: true });
    const pulled = await pullFolder(server, findRoot(options, names), names, options);
    if (!pulled.changed && !pulled.failed) say({ en: 'Nothing to pull.', zh: '没有需要拉取的改动。' });
    return pulled;
  },
};
