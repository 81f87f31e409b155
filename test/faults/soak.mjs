// A long run at half of peak load: memory stays flat, and every turn is recorded.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../../bench/gateway/load.mjs';
import { REPLY } from '../../bench/gateway/serve.mjs';
import { guardedPrompt } from '../../bench/gateway/workload.mjs';
import { ROOT } from '../../scripts/build.mjs';
import { launch } from '../support/reins.mjs';
import { shipBot } from './support/bot.mjs';
import { watchMemory } from './support/memory.mjs';
import { atRate, createCustomers, reportRecords, reportReplies } from './support/traffic.mjs';

const CLIENTS = 48;
/** Long messages, so that a replica's 96 MB of recent conversations is full early in the run. */
const DETAIL = ' It came on Tuesday, and the box was wet.'.repeat(20);

/** Turns a second, when each client sends its next as soon as it is answered. */
async function peakOf(customers, seconds) {
  const [started, before] = [performance.now(), customers.replies];
  const client = async () => {
    while (performance.now() - started < seconds * 1000) await customers.send();
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return ((customers.replies - before) * 1000) / (performance.now() - started);
}

/** The median of each fifth of the run. */
const fifthsOf = (samples) =>
  [0, 1, 2, 3, 4].map((n) => percentile(samples.slice((samples.length * n) / 5, (samples.length * (n + 1)) / 5), 0.5));

export async function soak({ cluster, report, short, defer }) {
  const upstream = await launch(path.join(ROOT, 'bench/gateway/upstream.mjs'), []);
  defer(upstream.kill);
  const bot = await shipBot(
    cluster,
    { url: `${upstream.url}/v1` },
    guardedPrompt('', { model: {}, on_repeat: 'count' }),
  );
  const say = (replica, said, options) => bot.say(replica, options.conversation ? said + DETAIL : said, options);
  const customers = createCustomers(cluster, { ...bot, say }, ({ text }) => text !== REPLY && text);
  if (!short) await peakOf(customers, 10);
  const peak = await peakOf(customers, short ? 0.5 : 5);

  const seconds = short ? 1.5 : 15 * 60;
  const memory = watchMemory([...cluster.replicas, cluster.reins]);
  const before = customers.replies;
  const stop = atRate(peak / 2, customers.send, peak);
  await sleep(seconds * 1000);
  await stop();
  const levels = memory().map(fifthsOf);

  report.figure(`Peak, with ${CLIENTS} clients: turns/s`, peak);
  const held = (customers.replies - before) / seconds;
  report.figure(`Held for ${seconds} s: turns/s`, held);
  report.atMostInFull('… short of half of the peak by, %', Math.max(0, 100 - (held * 200) / peak), 1);
  reportReplies(report, customers);
  report.figure('… the slowest, ms', customers.slowestMs);
  levels.forEach((fifths, at) => {
    const name = at < cluster.replicas.length ? `replica ${at + 1}` : 'the control server';
    report.figure(`Memory of ${name} in each fifth of the run, MB`, fifths.map(Math.round).join(', '));
  });
  const rise = Math.max(...levels.map((fifths) => (fifths[4] / fifths[2] - 1) * 100));
  report.atMostInFull('… the greatest rise from the middle fifth to the last, %', rise, 10);
  await reportRecords(report, cluster, customers);
}
