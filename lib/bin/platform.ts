import path from 'node:path';
import v8 from 'node:v8';
import type { Logger } from 'pino';
import { watchChanges } from '@/lib/adapters/database/changes';
import { connectDatabase } from '@/lib/adapters/database/client';
import { startEmbedded } from '@/lib/adapters/database/embedded/start';
import { Erasures } from '@/lib/adapters/database/erasures';
import { Link } from '@/lib/adapters/database/link';
import { migrate } from '@/lib/adapters/database/migrate';
import { createQueue } from '@/lib/adapters/database/queue';
import { Instances } from '@/lib/adapters/instances';
import { openSnapshot } from '@/lib/adapters/outage/snapshot';
import { createSpool } from '@/lib/adapters/outage/spool';
import { createSecrets, storedSecret } from '@/lib/adapters/secrets';
import type { Settings } from '@/lib/adapters/settings';
import { makeDataFolder, snapshotFolder, spoolFolder } from '@/lib/adapters/settings';
import { createLog } from '@/lib/adapters/telemetry/log';
import { SAVED_SERVING } from '@/lib/serving/bundles/snapshot';
import { createKeyring } from '@/lib/serving/platform/keyring';
import type { Platform } from '@/lib/serving/platform/services';
import { createWorkers } from '@/lib/serving/platform/workers';

async function databaseUrl({ databaseUrl, dataFolder }: Settings, log: Logger, onStop: Platform['onStop']) {
  if (databaseUrl) return databaseUrl;
  const embedded = await startEmbedded(path.join(dataFolder, 'db'), (error) => log.error(error.message));
  onStop(embedded.stop);
  return embedded.url;
}

/** Starts what everything else rests on. Without the database it still does, if there is a snapshot to serve from. */
export async function openPlatform(settings: Settings, runtimeOnly: boolean, onStop: Platform['onStop']) {
  // By default V8 recompiles most of Prisma's WebAssembly at start, for 65 MB and most of a second. Hot code still is.
  v8.setFlagsFromString('--wasm-tiering-budget=200000000');
  const { dataFolder } = settings;
  const log = createLog(settings.logLevel);
  makeDataFolder(settings);

  const url = await databaseUrl(settings, log, onStop);
  const snapshot = await openSnapshot(snapshotFolder(settings), settings.databaseUrl, log);
  const link = new Link(url, log, () => migrate(url));
  const db = connectDatabase(url, () => link.up);
  const workers = createWorkers(url, runtimeOnly ? 'serving' : 'editing');
  link.on('down', db.destroyConnections).on('down', workers.sever).on('up', workers.sever);
  link.on('up', () => snapshot.bindToInstall(link.install as string));
  onStop(async () => {
    await snapshot.settled();
    await workers.stop();
    await db.$disconnect();
    link.stop();
  });
  await link.start(snapshot.has(SAVED_SERVING) && snapshot.has('install'));

  const spool = createSpool({
    folder: () => path.join(spoolFolder(settings), snapshot.install() as string),
    canDeliver: () => !link.degraded,
    limitBytes: settings.spoolBytes,
    log,
  });
  link.on('up', spool.deliver);
  onStop(spool.stop);
  const changes = watchChanges(db, link, snapshot, log);
  const queue = createQueue(db, log);
  onStop(queue.stop);

  const platform: Platform = {
    db,
    link,
    changes,
    erasures: await new Erasures().follow(db, changes),
    snapshot,
    spool,
    instances: new Instances(),
    log,
    onStop,
    secrets: createSecrets(settings.secret ?? storedSecret(dataFolder)),
    keyring: await createKeyring(db, changes),
    offload: workers.offload,
    enqueue: ({ name, timeoutSeconds }, input, options) => queue.send({ name, input }, { timeoutSeconds, ...options }),
  };
  return { platform, queue };
}
