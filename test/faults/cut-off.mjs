// One replica loses the database: the release page shows it as behind, and it catches up soon after it returns.
import { setTimeout as sleep } from 'node:timers/promises';
import { ok } from '../support/session.mjs';
import { until } from '../support/until.mjs';
import { shipBot, startModel } from './support/bot.mjs';
import { reportRecords, reportReplies, startCustomers } from './support/traffic.mjs';

/** Longer than several missed heartbeats, so that the replica cannot pass by dropping out of the list. */
const SECONDS = 25;

export async function cutOff(context) {
  const { cluster, report, short } = context;
  const { reins, proxy, fragile } = cluster;
  const bot = await shipBot(cluster, await startModel(context, () => 'OK'));
  const customers = await startCustomers(context, cluster, 100);

  /** The replicas that the release page shows with this bundle. Those killed earlier never held the prompt. */
  async function shownWith(bundle) {
    const { items } = await ok(reins.admin.get('/replicas'));
    return items.flatMap(({ id, serving }) =>
      serving.filter(({ prompt, live }) => prompt === bot.id && live === bundle).map(({ behind }) => ({ id, behind })),
    );
  }
  const everyoneShows = (bundle) => async () => (await shownWith(bundle)).length === cluster.replicas.length + 1;

  let { bundle } = bot.first;
  await until('every replica to report', everyoneShows(bundle));
  for (const [how, cut, seconds] of [
    ['Refused', proxy.refuse, 3],
    ['Silent', proxy.silence, SECONDS],
  ]) {
    const old = bundle;
    cut();
    const isOver = sleep(short ? 500 : seconds * 1000);
    ({ bundle } = await bot.release({ messages: [{ role: 'system', content: how }] }));
    await until('the others to report', async () => (await shownWith(bundle)).length === cluster.replicas.length);
    await isOver;
    const behind = (await shownWith(old)).filter((replica) => replica.behind);
    report.equal(`${how} for ${short ? 0.5 : seconds} s: replicas shown as behind`, behind.length, 1);
    report.equal('… it serves the last good bundle', (await bot.servedBy(fragile)) === old, true);

    const returned = performance.now();
    await proxy.restore();
    await until('it to catch up', async () => (await bot.servedBy(fragile)) === bundle, { everyMs: 5 });
    report.atMostInFull('… it serves the release after its return, ms', performance.now() - returned, 1000);
    await until('the page to show that', everyoneShows(bundle));
    report.figure('… and is shown as current after, ms', performance.now() - returned);
  }
  await customers.stop();
  reportReplies(report, customers);
  report.figure('… the slowest, ms', customers.slowestMs);
  await reportRecords(report, cluster, customers);
}
