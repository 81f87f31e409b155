import { maintain } from '../backup/maintenance';
import type { Command } from '../command';
import { say } from '../terminal';

export const backup: Command = {
  usage: 'backup <file>',
  summary: {
    en: "Write all of this machine's install into one file, running or not",
    zh: '把本机安装的全部数据写入一个文件，运行中也可以',
  },
  examples: ['reins backup monday.reins', 'DATABASE_URL=postgresql://… reins backup monday.reins'],
  async run([name = '']) {
    const summary = await maintain({ en: 'Backing up', zh: '正在备份' }, (install, onProgress) =>
      install.backup(name, { onProgress }),
    );
    const { rows, file } = summary;
    say({ en: `Backed up ${rows} rows to ${file}.`, zh: `已把 ${rows} 行数据备份到 ${file}。` }, 'green');
    return summary;
  },
};
