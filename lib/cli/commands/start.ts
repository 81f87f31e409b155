import type { Command } from '../command';
import { launch } from '../launch';

export const start: Command<{ runtime?: true; panel: boolean }> = {
  usage: 'start',
  summary: { en: 'Serve the panel and the runtime on one port', zh: '在同一端口启动面板和运行时' },
  options: {
    '--runtime': { en: 'Serve the runtime alone', zh: '只启动运行时' },
    '--no-panel': { en: 'Serve the runtime and the API, without the pages', zh: '启动运行时和接口，不含页面' },
  },
  examples: [
    'reins start',
    'PORT=8080 REINS_DATA=/var/lib/reins reins start',
    'DATABASE_URL=postgresql://… REINS_SECRET=… reins start --runtime',
  ],
  run: (_, { runtime, panel }) => launch('start', runtime ? ['--runtime'] : panel ? [] : ['--no-panel']),
};
