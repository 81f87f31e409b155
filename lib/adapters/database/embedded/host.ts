import fs from 'node:fs';
import type { Socket } from 'node:net';
import { protocol } from '@electric-sql/pglite';
import { removeAbandonedCopy } from './copy';
import { openEngine, vacuumAndCheckpoint } from './engine';
import { lockFolder } from './folder-lock';
import { asksForTls, readRequests } from './requests';

const TIDY_EVERY_MS = 30_000;

function die(error: unknown): never {
  console.error(error instanceof Error ? error.message : String(error));
  process.exit(1);
}

/** First come, first served. Resolves to the function that releases it. */
function createMutex() {
  let last: Promise<void> = Promise.resolve();
  return () =>
    new Promise<() => void>((granted) => {
      last = last.then(() => new Promise<void>(granted));
    });
}

/** The body of the database process: serves PGlite on a unix socket in `folder` until the parent disconnects. */
export async function hostDatabase(folder: string) {
  process.umask(0o077);
  fs.mkdirSync(folder, { recursive: true });
  fs.chmodSync(folder, 0o700);
  process.chdir(folder);
  // The parent drains its queues first, and then disconnects.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

  const acquire = createMutex();
  const started = await acquire();
  await lockFolder(serve).catch(die);
  const engine = await openEngine(die);

  async function run(request: Uint8Array) {
    const reply: Buffer[] = [];
    await engine.execProtocolRawStream(request, { onRawData: (bytes) => reply.push(Buffer.from(bytes)) }).catch(die);
    return Buffer.concat(reply);
  }

  /** There is one backend, so a client owns it from a whole request until its transaction ends. */
  async function serve(socket: Socket) {
    let release: (() => void) | undefined;
    try {
      for await (const request of readRequests(socket.on('error', () => {}))) {
        if (asksForTls(request)) return void socket.end('N');
        release ??= await acquire();
        socket.write(await run(request));
        if (engine.isInTransaction()) continue;
        release();
        release = undefined;
      }
    } catch {
      // A client that vanished is handled like one that left.
    }
    if (!release) return;
    await run(protocol.serialize.query('ROLLBACK'));
    release();
  }

  setInterval(async () => {
    const release = await acquire();
    await removeAbandonedCopy(engine).catch(console.error);
    await vacuumAndCheckpoint(engine).catch(die);
    release();
  }, TIDY_EVERY_MS);

  async function stop() {
    await acquire();
    await engine.close();
    process.exit(0);
  }
  started();
  if (process.connected) process.on('disconnect', stop).send?.('ready');
  else await stop();
}
