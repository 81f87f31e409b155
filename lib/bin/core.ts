import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import { watchChanges } from '@/lib/adapters/database/changes';
import { connect } from '@/lib/adapters/database/client';
import { startEmbedded } from '@/lib/adapters/database/embedded/start';
import { migrate } from '@/lib/adapters/database/migrate';
import { openQueue } from '@/lib/adapters/queue';
import { createSecrets, storedSecret } from '@/lib/adapters/secrets';
import { createLog } from '@/lib/adapters/telemetry/log';
import { createKeyring } from '@/lib/control/access/keyring';
import type { Core } from '@/lib/control/services';
import type { Settings } from './settings';
import { createWorkers } from './workers';

/** Opens the database, brings it up to date, and starts what everything else rests on. */
export async function openCore(settings: Settings, runtimeOnly: boolean, onStop: Core['onStop']) {
  // By default V8 recompiles most of Prisma's WebAssembly at start, for 65 MB and most of a second. Hot code still is.
  v8.setFlagsFromString('--wasm-tiering-budget=200000000');
  const log = createLog(settings.logLevel);
  fs.mkdirSync(settings.dataFolder, { recursive: true, mode: 0o700 });

  let url = settings.databaseUrl;
  if (!url) {
    const embedded = await startEmbedded(path.join(settings.dataFolder, 'db'), (error) => log.error(error.message));
    onStop(embedded.stop);
    url = embedded.url;
  }
  await migrate(url);
  const db = connect(url);
  onStop(() => db.$disconnect());
  const changes = watchChanges(db, log);
  onStop(changes.stop);
  const workers = createWorkers(url, runtimeOnly ? 'serving' : 'editing');
  onStop(workers.stop);
  const queue = await openQueue(db, log);

  const core: Core = {
    db,
    changes,
    log,
    onStop,
    secrets: createSecrets(settings.secret ?? storedSecret(settings.dataFolder)),
    keyring: await createKeyring(db, changes),
    offload: workers.offload,
    enqueue: ({ name, timeoutSeconds }, input, options) => queue.send({ name, input }, { timeoutSeconds, ...options }),
  };
  return { core, queue };
}
