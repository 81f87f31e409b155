import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDatabaseProxy } from '../../support/database-proxy.mjs';
import { startPostgres } from '../../support/postgres.mjs';
import { startReins } from '../../support/reins.mjs';
import { until } from '../../support/until.mjs';
import { createDisk } from './disk.mjs';

const env = { REINS_SECRET: randomUUID(), REINS_LOG: process.env.REINS_LOG ?? 'silent' };

async function startInstall(options) {
  const reins = await startReins({ env, ...options });
  process.once('exit', () => fs.rmSync(reins.data, { recursive: true, force: true, maxRetries: 5 }));
  const [{ key }, signer] = await Promise.all([reins.key(), reins.as('engineer')]);
  return { reins, key, signer };
}

async function startReplica(reins, variables) {
  const replica = {
    async start() {
      const server = await reins.replica(['--runtime'], variables);
      await until('a replica to be ready', async () => (await fetch(`${server.url}/readyz`)).ok);
      return Object.assign(replica, server, { resting: false });
    },
    /** As a load balancer would have it: no new requests, and then SIGTERM. */
    async stop() {
      replica.resting = true;
      await sleep(200);
      await replica.kill('SIGTERM');
    },
  };
  return replica.start();
}

/** One process with its embedded database on a disk of its own, in the same shape as a cluster. */
async function startEmbedded() {
  const disk = createDisk();
  const install = await startInstall({ embedded: true, folder: disk.folder });
  return { ...install, name: 'Embedded', replicas: [install.reins], disk };
}

/**
 * A control server and three replicas, each with a data folder of its own, on one PostgreSQL server. The last replica
 * is `fragile`: it reaches the database through `proxy`, and keeps its data on `disk`. `embedded()` gives a second
 * install, started at its first use.
 */
export async function startCluster() {
  const postgres = await startPostgres();
  const install = await startInstall({ server: postgres.url });
  const { reins } = install;
  const proxy = await startDatabaseProxy(reins.databaseUrl);
  const disk = createDisk();
  const replicas = await Promise.all([
    startReplica(reins, { REINS_DATA: path.join(reins.data, 'first') }),
    startReplica(reins, { REINS_DATA: path.join(reins.data, 'second') }),
    startReplica(reins, { REINS_DATA: path.join(disk.folder, 'third'), DATABASE_URL: proxy.url }),
  ]);
  let alone;
  const embedded = () => (alone ??= startEmbedded());
  return { ...install, name: 'Server', replicas, fragile: replicas.at(-1), postgres, proxy, disk, embedded };
}
