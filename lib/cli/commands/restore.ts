import { maintain } from '../backup/maintenance';
import type { Command } from '../command';
import { say } from '../terminal';

export const restore: Command<{ replace?: true; newSecret?: true }> = {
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
    const summary = await maintain({ en: 'Restoring', zh: '正在恢复' }, (install, onProgress) =>
      install.restore(name, { replace, newSecret, onProgress }),
    );
    const { rows, file } = summary;
    say({ en: `Restored ${rows} rows from ${file}.`, zh: `已从 ${file} 恢复 ${rows} 行数据。` }, 'green');
    return summary;
  },
};
