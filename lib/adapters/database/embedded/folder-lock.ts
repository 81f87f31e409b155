import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';

const SOCKET = '.s.PGSQL.5432';
/** An owner whose parent was killed needs a moment to close its files. */
const HANDOVER_MS = 4000;

export async function isFolderLocked(folder = '.'): Promise<boolean> {
  try {
    await once(net.connect(path.join(folder, SOCKET)).end(), 'connect');
    return true;
  } catch (error) {
    return !['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

/** The listening socket is the lock on the current folder. The lockfile only makes probe, unlink and listen one step. */
export async function lockFolder(serve: (socket: net.Socket) => void): Promise<void> {
  const deadline = Date.now() + HANDOVER_MS;
  while ((await isFolderLocked()) && Date.now() < deadline) await sleep(100);

  const retries = { retries: 70, factor: 1, minTimeout: 100 };
  const unlock = await lockfile.lock('.', { lockfilePath: 'starting', stale: 5000, retries });
  try {
    if (await isFolderLocked()) {
      throw new Error(
        `${process.cwd()} is in use by another Reins. Stop that one, or set REINS_DATA to another folder.`,
      );
    }
    fs.rmSync(SOCKET, { force: true });
    await once(net.createServer(serve).listen(SOCKET), 'listening');
  } finally {
    await unlock();
  }
}
