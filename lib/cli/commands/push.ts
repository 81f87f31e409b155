import { type Command, FOLDER_OPTIONS, type FolderOptions, SERVER_OPTIONS, type ServerOptions } from '../command';
import { connect } from '../server';
import type { PushOptions } from '../sync/upload';
import { say } from '../terminal';

export const push: Command<ServerOptions & FolderOptions & PushOptions & { watch?: true }> = {
  usage: 'push [files...]',
  summary: {
    en: 'Save changed files on the server. Nothing goes live yet.',
    zh: '把有改动的文件保存到服务器（此时还不会上线）',
  },
  options: {
    '-m, --message <text>': { en: 'A note for the history', zh: '写入历史记录的说明' },
    '-w, --watch': { en: 'Push on each save, and put it live in staging', zh: '每次保存时自动推送，并在 staging 上线' },
    '--force': {
      en: "Save over a colleague's edit, which stays in the history",
      zh: '覆盖同事的修改（其内容仍保留在历史中）',
    },
    '--prune': { en: 'Delete on the server what was deleted here', zh: '在服务器上删除本地已删除的内容' },
    ...FOLDER_OPTIONS,
    ...SERVER_OPTIONS,
  },
  examples: ['reins push', 'reins push prompts/售后/退款.yaml -m "Shorter greeting"', 'reins push --watch'],
  async run(names, options) {
    const server = connect(options);
    const { findRoot } = await import('../sync/folder');
    const root = findRoot(options, names);
    if (options.watch) return (await import('../sync/watch')).watchFolder(server, root, names, options);
    const pushed = await (await import('../sync/upload')).pushFolder(server, root, names, options);
    if (pushed.changed)
      say({
        en: 'Saved, not yet live. Next: reins release <prompt>',
        zh: '已保存，尚未上线。下一步：reins release <提示词>',
      });
    else if (!pushed.failed) say({ en: 'Nothing to push.', zh: '没有需要推送的改动。' });
    return pushed;
  },
};
