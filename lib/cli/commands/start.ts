import { pathToFileURL } from 'node:url';
import { builtFile } from '@/lib/adapters/install';
import type { CliCommand } from '../command';
import { isJsonOnly, printJson } from '../terminal';

/** Runs the entry that `npm start` or `npm run demo` runs, in this process, so that signals reach it. */
async function launch(entry: 'start' | 'demo', flags: string[]): Promise<undefined> {
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  process.argv.splice(2, process.argv.length, ...flags);
  if (isJsonOnly) console.log = (message) => printJson({ message }, 0);
  await import(pathToFileURL(builtFile(`${entry}.js`)).href);
}

export const startCommand: CliCommand<{ runtime?: true; panel: boolean }> = {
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

export const demoCommand: CliCommand = {
  usage: 'demo',
  summary: {
    en: 'Try Reins on a sample shop. Its data is deleted when it ends.',
    zh: '用示例店铺体验 Reins，结束后数据即删除',
  },
  examples: ['reins demo', 'PORT=4000 reins demo'],
  run: () => launch('demo', []),
};
