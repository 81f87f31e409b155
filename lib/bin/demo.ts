import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readSettings } from '@/lib/adapters/settings';
import { announceDemo } from '@/lib/control/base/demo/demo';
import { seed } from '@/lib/demo/seed';
import { startTraffic } from '@/lib/demo/traffic';
import { startServer, stopOnSignal } from './server';

// Of the environment only PORT is read: the demo never touches real data, and it hands out passwords, so it stays local.
const settings = readSettings({ PORT: process.env.PORT || '3100', REINS_LOG: 'error' });
const dataFolder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-demo-'));
process.on('exit', () => fs.rmSync(dataFolder, { recursive: true, force: true, maxRetries: 5 }));

console.log('Setting up the demo… 正在准备演示…');
const starting = startServer({ ...settings, dataFolder }, 'panel');
const customers = new AbortController();
async function stop() {
  customers.abort();
  const server = await starting.catch(() => undefined);
  await server?.stop();
}
stopOnSignal(stop);
process.on('SIGHUP', () => process.emit('SIGTERM'));

try {
  const { url, services, setupLink = '' } = await starting;
  const { accounts, shops, key } = await seed(setupLink);
  await startTraffic(url, key, shops, customers.signal);
  announceDemo(services, { accounts, shops });
  for (const { email, password } of accounts) console.log(`  ${email.padEnd(24)}${password}`);
  console.log('Open the address and pick a role. Ctrl+C ends the demo and deletes its data.');
  console.log(`The demo is serving ${url}`);
} catch (error) {
  if (!customers.signal.aborted) {
    const { code, message } = error as NodeJS.ErrnoException;
    console.error(`The demo could not start: ${message}${code === 'EADDRINUSE' ? '. Set PORT to a free port.' : ''}`);
    await stop();
    process.exit(1);
  }
}
