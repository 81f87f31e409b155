// kill -9: nothing that was acknowledged is lost, and no action happens twice.
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf } from '../../bench/support/processes.mjs';
import { seeded } from '../../bench/support/random.mjs';
import { killFamily } from '../support/postgres.mjs';
import { openLedger } from './support/ledger.mjs';
import { startCustomers } from './support/traffic.mjs';

function victimsOfCluster({ reins, postgres, replicas }) {
  const restart = (server) => server.kill().then(server.start);
  return [
    (random) => restart(replicas[Math.floor(random() * replicas.length)]),
    () => restart(postgres),
    () => reins.restart('SIGKILL'),
    // The database, and then a replica that has been holding turns for it.
    async (random) => {
      const replica = replicas[Math.floor(random() * replicas.length)];
      await postgres.kill();
      await sleep(random() * 500);
      await replica.kill();
      await postgres.start();
      await replica.start();
    },
  ];
}

const victimsOfEmbedded = ({ reins }) => [
  // Reins itself brings its database back.
  () => process.kill(childrenOf(reins.pid)[0], 'SIGKILL'),
  () => {
    killFamily(reins.pid);
    return reins.restart('SIGKILL');
  },
  () => reins.restart('SIGKILL'),
];

/** Each round waits until every kind of write works again, so that the next kill falls amid all of them. */
async function killRepeatedly(context, install, victims, rounds) {
  const random = seeded(context.seed);
  const [ledger, customers] = await Promise.all([openLedger(context, install), startCustomers(context, install, 20)]);
  await ledger.progress();
  for (let round = 0; round < rounds; round++) {
    await sleep(random() * 300);
    await victims[round % victims.length](random);
    await ledger.progress();
    if (round % 20 === 19) console.error(`${install.name}: ${round + 1} of ${rounds} rounds`);
  }
  await Promise.all([ledger.close(), customers.stop()]);
  return { name: install.name, rounds, ledger };
}

export async function kill(context) {
  const { cluster, report, short } = context;
  const runs = await Promise.all([
    killRepeatedly(context, cluster, victimsOfCluster(cluster), short ? 3 : context.rounds),
    cluster
      .embedded()
      .then((alone) => killRepeatedly(context, alone, victimsOfEmbedded(alone), short ? 2 : context.rounds)),
  ]);
  for (const { name, rounds, ledger } of runs) {
    report.figure(`${name}: rounds`, rounds);
    await ledger.report(report);
  }
}
