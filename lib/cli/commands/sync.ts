import fs from 'node:fs';
import { type CliCommand, PROJECT_OPTIONS, type ProjectOptions } from '../command';
import { exitWith } from '../failure';
import { connectToServer } from '../server';
import { signIn } from '../sign-in';
import type { SyncOptions } from '../sync/outcome';
import type { PushOptions } from '../sync/upload';
import { print } from '../terminal';

export const pullCommand: CliCommand<ProjectOptions & SyncOptions> = {
  usage: 'pull [files...]',
  summary: {
    en: "Write the server's prompts, corpora and ratios as files, keeping your edits",
    zh: '把服务器上的提示词、语料和比率写成文件，并保留本地的修改',
  },
  options: {
    '--force': { en: 'Discard your edits of these files', zh: '丢弃本地对这些文件的修改' },
    '--prune': { en: 'Delete here what was deleted on the server', zh: '在本地删除服务器上已删除的内容' },
    ...PROJECT_OPTIONS,
  },
  examples: ['reins pull', 'reins pull 售后/退款', 'reins pull --dir shop-bot'],
  async run(names, options) {
    const server = connectToServer(options);
    const [{ findRoot }, { pullFolder }] = await Promise.all([import('../sync/folder'), import('../sync/download')]);
    // Only a path that is written as one makes a folder, or a mistyped id would.
    const [first = ''] = names;
    if (/^\.{0,2}\/|\/$/.test(first) && !/\.\w+$/.test(first)) fs.mkdirSync(first, { recursive: true });
    const pulled = await pullFolder(server, findRoot(options, names), names, options);
    if (!pulled.changed && !pulled.failed) print({ en: 'Nothing to pull.', zh: '没有需要拉取的改动。' });
    return pulled;
  },
};

export const diffCommand: CliCommand<ProjectOptions & { exitCode?: true }> = {
  usage: 'diff [files...]',
  summary: { en: 'Show how the files differ from what the server has saved', zh: '对比本地文件与服务器上已保存的内容' },
  options: {
    '--exit-code': { en: 'Exit with 1 if anything differs', zh: '有差异时以退出码 1 结束' },
    ...PROJECT_OPTIONS,
  },
  examples: ['reins diff', 'reins diff corpora/examples --json'],
  async run(names, options) {
    const server = connectToServer(options);
    const [{ findRoot }, { showChanges }] = await Promise.all([import('../sync/folder'), import('../sync/changes')]);
    const changes = await showChanges(server, findRoot(options, names), names);
    if (!changes.files.length) print({ en: 'Nothing differs.', zh: '没有差异。' });
    else if (options.exitCode) exitWith('failed');
    return changes;
  },
};

export const pushCommand: CliCommand<ProjectOptions & PushOptions & { watch?: true; email?: string }> = {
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
    '--email <email>': {
      en: "Sign in for this push, to change ratios, which one environment's key may not",
      zh: '为本次推送登录，以便修改比率（只属于单个环境的密钥无权修改）',
    },
    ...PROJECT_OPTIONS,
  },
  examples: ['reins push', 'reins push prompts/售后/退款.yaml -m "Shorter greeting"', 'reins push --watch'],
  async run(names, { email, ...given }) {
    const server = connectToServer(given);
    const options = { ...given, person: email ? await signIn(server.url, server.project, email) : undefined };
    const { findRoot } = await import('../sync/folder');
    const root = findRoot(options, names);
    if (options.watch) return (await import('../sync/watch')).watchFolder(server, root, names, options);
    const pushed = await (await import('../sync/upload')).pushFolder(server, root, names, options);
    // A ratio needs no release.
    const saved = pushed.files.filter(({ result }) => ['created', 'updated', 'merged', 'deleted'].includes(result));
    if (saved.some(({ type }) => type !== 'ratio'))
      print({
        en: 'Saved, not yet live. Next: reins release <prompt>',
        zh: '已保存，尚未上线。下一步：reins release <提示词>',
      });
    else if (!pushed.changed && !pushed.failed) print({ en: 'Nothing to push.', zh: '没有需要推送的改动。' });
    return pushed;
  },
};
