import type { Command } from '../command';
import { readLogins, writeLogins } from '../credentials';
import { targetOf } from '../server';
import { say } from '../terminal';

export const logout: Command = {
  usage: 'logout [address]',
  summary: { en: 'Forget the keys stored for a server', zh: '删除本机保存的某个服务器的密钥' },
  examples: ['reins logout', 'reins logout https://reins.example.com'],
  async run([address]) {
    const { url } = targetOf({ url: address });
    const logins = readLogins();
    const kept = logins.filter((login) => login.url !== url);
    const forgotten = logins.length - kept.length;
    if (forgotten) writeLogins(kept);
    say(
      forgotten
        ? {
            en: `Logged out of ${url}. A key works until it expires, or is revoked in the panel's settings.`,
            zh: `已退出 ${url}。密钥在过期或在面板的设置中作废之前仍然有效。`,
          }
        : { en: `No key is stored for ${url}.`, zh: `本机没有保存 ${url} 的密钥。` },
    );
    return { url, forgotten };
  },
};
