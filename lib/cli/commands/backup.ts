import type { Wording } from '@/lib/domain/wording';
import type { CliCommand } from '../command';
import { printSuccess, printWarning, withProgress } from '../terminal';

type Summary = { file: string; rows: number; notes: string[] };

/** Runs a backup or a restore under a progress bar, and prints its notes. */
async function withInstall<Result extends Summary>(
  label: Wording,
  work: (functions: typeof import('../backup/backup'), onProgress: (share: number) => void) => Promise<Result>,
) {
  // Through `exit`, whose hooks remove a file that is half written.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  const functions = await import('../backup/backup');
  const summary = await withProgress(label, (report) =>
    work(functions, (share) => report(Math.round(share * 100), 100)),
  );
  for (const note of summary.notes) printWarning(note);
  return summary;
}

export const backupCommand: CliCommand = {
  usage: 'backup <file>',
  summary: {
    en: "Write all of this machine's install into one file, running or not",
    zh: '把本机安装的全部数据写入一个文件，运行中也可以',
  },
  examples: ['reins backup monday.reins', 'DATABASE_URL=postgresql://… reins backup monday.reins'],
  async run([name = '']) {
    const summary = await withInstall({ en: 'Backing up', zh: '正在备份' }, (install, onProgress) =>
      install.backUpInstall(name, { onProgress }),
    );
    const { rows, file } = summary;
    printSuccess({ en: `Backed up ${rows} rows to ${file}.`, zh: `已把 ${rows} 行数据备份到 ${file}。` });
    return summary;
  },
};

export const restoreCommand: CliCommand<{ replace?: true; newSecret?: true }> = {
  usage: 'restore <file>',
  summary: { en: 'Load a backup into an install that is stopped', zh: '把备份恢复到已停止的安装中' },
  options: {
    '--replace': { en: 'Discard the data that is there', zh: '丢弃现有的数据' },
    '--new-secret': {
      en: 'Go on although the stored keys will not open',
      zh: '即使已保存的密钥将无法解密，也继续恢复',
    },
  },
  examples: ['reins restore monday.reins', 'DATABASE_URL=postgresql://… reins restore monday.reins'],
  async run([name = ''], { replace, newSecret }) {
    const summary = await withInstall({ en: 'Restoring', zh: '正在恢复' }, (install, onProgress) =>
      install.restoreInstall(name, { replace, newSecret, onProgress }),
    );
    const { rows, file } = summary;
    printSuccess({ en: `Restored ${rows} rows from ${file}.`, zh: `已从 ${file} 恢复 ${rows} 行数据。` });
    return summary;
  },
};
