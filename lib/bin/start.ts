import { parseArgs } from 'node:util';
import { readSettings } from '@/lib/adapters/settings';
import { localize, type TerminalText } from '@/lib/cli/terminal';
import { Problem } from '@/lib/domain/problem';
import { startServer, stopOnSignal } from './server';

function explain(error: unknown): TerminalText[] {
  if (error instanceof Problem) return [error.details.cause, error.details.fix ?? []].flat();
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE')
    return [`${message}.`, { en: 'Set PORT to a free port.', zh: '请把 PORT 设为空闲的端口。' }];
  return [message || String(code)];
}

try {
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({ options: { runtime: flag, 'no-panel': flag, dev: flag } });
  const mode = values.runtime ? 'runtime' : values['no-panel'] ? 'api' : values.dev ? 'dev' : 'panel';
  const { url, setupLink, stop } = await startServer(readSettings(process.env), mode);
  stopOnSignal(stop);
  if (setupLink) console.log(`Create the first admin at ${setupLink}`);
  console.log(`Reins is serving ${url}`);
} catch (error) {
  const parts = [{ en: 'Reins could not start:', zh: 'Reins 无法启动：' }, ...explain(error)];
  console.error(parts.map(localize).join(' '));
  process.exit(1);
}
