// A full disk, under a replica's spool and under the embedded database: replies go on, and room is all that it takes.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { upload } from '../support/ship.mjs';
import { until } from '../support/until.mjs';
import { openLedger } from './support/ledger.mjs';
import { growthOf, MOST_GROWTH_MB, watchMemory } from './support/memory.mjs';
import { reportRecords, reportReplies, startCustomers } from './support/traffic.mjs';

/** Saves that pile up may start two more worker threads. */
const THREADS_MB = 200;

/** The replica is cut off too, or it would have nothing to spool. */
async function underSpool(context, seconds) {
  const { cluster, report } = context;
  const { disk, proxy, fragile } = cluster;
  const customers = await startCustomers(context, cluster, 100);
  const memory = watchMemory([fragile]);
  const makeRoom = disk.fill([fragile.pid]);
  proxy.refuse();
  await sleep(seconds * 1000);
  makeRoom();
  await sleep(500);
  await proxy.restore();
  await customers.stop();
  const growth = growthOf(memory());

  return async () => {
    reportReplies(report, customers, 'Spool: replies');
    report.atMost('Spool: growth of memory, MB', growth, MOST_GROWTH_MB);
    await reportRecords(report, cluster, customers);
  };
}

async function underDatabase(context, seconds) {
  const { cluster, report } = context;
  const alone = await cluster.embedded();
  const { reins, disk } = alone;
  const [ledger, customers] = await Promise.all([openLedger(context, alone), startCustomers(context, alone, 30)]);
  await ledger.progress();
  const memory = watchMemory([reins]);

  // Random, so that it fits no page that the database already has.
  const file = () => new File([`input,output\nx,${randomBytes(10_000).toString('hex')}`], 'rows.csv');
  const save = () => upload(reins.admin, 'ballast', file(), { mode: 'append' });
  const makeRoom = disk.fill([reins.pid]);
  const refusals = [];
  const saveIsRefused = async () => {
    const { status, body } = await save();
    return status >= 300 && refusals.push(`${status} ${body.code}`);
  };
  await until('a save to be refused', saveIsRefused);
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(250)) await saveIsRefused();
  makeRoom();
  const freed = performance.now();
  await until('a save to work', async () => (await save()).status < 300);
  const recoveryMs = performance.now() - freed;
  await ledger.progress();
  await Promise.all([ledger.close(), customers.stop()]);
  const growth = growthOf(memory());

  return async () => {
    const unclear = refusals.filter((refusal) => refusal !== '507 disk_full');
    // Under a file-size limit the disk has room.
    if (disk.mounted) report.none(`Embedded: refusals that do not name the disk, of ${refusals.length}`, unclear);
    report.figure('Embedded: saves work again after, ms', recoveryMs);
    reportReplies(report, customers, 'Embedded: replies');
    report.atMost('Embedded: growth of memory, MB', growth, MOST_GROWTH_MB + THREADS_MB);
    await reportRecords(report, alone, customers);
    await ledger.report(report);
  };
}

export async function fullDisk(context) {
  const seconds = context.short ? 1 : 15;
  context.report.figure(`Full for ${seconds} s, by means of`, context.cluster.disk.kind);
  for (const report of await Promise.all([underSpool(context, seconds), underDatabase(context, seconds)]))
    await report();
}
