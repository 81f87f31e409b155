import { type Command, FOLDER_OPTIONS, type FolderOptions, SERVER_OPTIONS, type ServerOptions } from '../command';
import { exitWith } from '../failure';
import { connect } from '../server';
import { say } from '../terminal';

export const diff: Command<ServerOptions & FolderOptions & { exitCode?: true }> = {
  usage: 'diff [files...]',
  summary: { en: 'Show how the files differ from what the server has saved', zh: '对比本地文件与服务器上已保存的内容' },
  options: {
    '--exit-code': { en: 'Exit with 1 if anything differs', zh: '有差异时以退出码 1 结束' },
    ...FOLDER_OPTIONS,
    ...SERVER_OPTIONS,
  },
  examples: ['reins diff', 'reins diff corpora/examples --json'],
  async run(names, options) {
    const server = connect(options);
    const [{ findRoot }, { showChanges }] = await Promise.all([import('../sync/folder'), import('../sync/changes')]);
    const changes = await showChanges(server, findRoot(options, names), names);
    if (!changes.files.length) say({ en: 'Nothing differs.', zh: '没有差异。' });
    else if (options.exitCode) exitWith('failed');
    return changes;
  },
};
