import type { Command } from '../command';
import { launch } from '../launch';

export const demo: Command = {
  usage: 'demo',
  summary: {
    en: 'Try Reins on a sample shop. Its data is deleted when it ends.',
    zh: '用示例店铺体验 Reins，结束后数据即删除',
  },
  examples: ['reins demo', 'PORT=4000 reins demo'],
  run: () => launch('demo', []),
};
