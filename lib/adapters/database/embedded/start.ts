import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtFile } from '../../install';

/** A socket's path holds about 100 bytes, of which its name takes 14. */
const LONGEST_FOLDER_BYTES = 80;

/** Where the database in this folder listens. A long path is reached through a link, which `forget` removes. */
export function embeddedAddress(folder: string) {
  const shortcuts =
    Buffer.byteLength(folder) > LONGEST_FOLDER_BYTES && fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));
  const host = shortcuts ? path.join(shortcuts, 'db') : folder;
  if (shortcuts) fs.symlinkSync(folder, host);
  return {
    host,
    url: `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(host)}`,
    forget: () => shortcuts && fs.rmSync(shortcuts, { recursive: true }),
  };
}

function spawnHost(folder: string): Promise<ChildProcess> {
  const child = fork(builtFile('database.js'), [folder], { execArgv: [], stdio: ['ignore', 'inherit', 'pipe', 'ipc'] });
  let said = '';
  child.stderr?.on('data', (text) => {
    said = (said + text).slice(-2000);
  });
  return new Promise((resolve, reject) => {
    child.once('message', () => {
      child.stderr?.pipe(process.stderr, { end: false });
      resolve(child);
    });
    child.once('close', () => reject(new Error(said.trim() || 'The embedded database did not start.')));
  });
}

/** Runs the embedded database in a child process, and starts it again if it dies. */
export async function startEmbedded(folder: string, onOutage: (error: Error) => void) {
  let stopping = false;
  let child: ChildProcess;

  async function start() {
    child = await spawnHost(folder);
    if (stopping) child.disconnect();
    child.once('exit', () => recover(new Error('The embedded database stopped.')));
  }
  async function recover(error: Error) {
    if (stopping) return;
    onOutage(error);
    await sleep(500);
    await start().catch(recover);
  }
  await start();

  const { url, forget } = embeddedAddress(folder);
  return {
    url,
    async stop() {
      stopping = true;
      if (child.connected) {
        child.disconnect();
        await once(child, 'exit');
      }
      forget();
    },
  };
}
