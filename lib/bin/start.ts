import { parseArgs } from 'node:util';
import { startServer, stopOnSignal } from './server';
import { readSettings } from './settings';

try {
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({ options: { runtime: flag, 'no-panel': flag, dev: flag } });
  const mode = values.runtime ? 'runtime' : values['no-panel'] ? 'api' : values.dev ? 'dev' : 'panel';
  const { url, setupLink, stop } = await startServer(readSettings(process.env), mode);
  stopOnSignal(stop);
  if (setupLink) console.log(`Create the first admin at ${setupLink}`);
  console.log(`Reins is serving ${url}`);
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  console.error(
    `Reins could not start: ${message || code}${code === 'EADDRINUSE' ? '. Set PORT to a free port.' : ''}`,
  );
  process.exit(1);
}
