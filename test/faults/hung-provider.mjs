// A provider that takes requests and never finishes them: a clear error in time, and nothing left behind.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until.mjs';
import { shipBot, startModel } from './support/bot.mjs';
import { growthOf, MOST_GROWTH_MB, watchMemory } from './support/memory.mjs';
import { atRate, reportReplies, startCustomers } from './support/traffic.mjs';

const HANGS = [new Promise(() => {}), { deltas: [], end: 'hang' }, { deltas: ['Half a rep'], end: 'hang' }];
const CLEAR = ['model_timeout', 'model_breaker_open'];

export async function hungProvider(context) {
  const { cluster, report, short } = context;
  const { replicas } = cluster;
  const [seconds, timeoutMs] = short ? [1, 400] : [15, 3000];
  const hung = [];
  let isHung = true;
  const model = await startModel(context, (body) => (isHung ? HANGS[hung.push(body) % HANGS.length] : 'Back.'));
  // Without the breaker every call waits out its timeout, which is the worst for memory.
  const bots = await Promise.all(
    [true, false].map((breaker) =>
      shipBot(cluster, model, { model: { timeout: `${timeoutMs}ms`, retries: 0, breaker } }),
    ),
  );
  const customers = await startCustomers(context, cluster, 100);
  const memory = watchMemory(replicas);

  const replies = [];
  const ask = async (n) =>
    replies.push(await bots[n % 2].say(replicas[n % replicas.length], `Question ${n}`, { stream: n % 4 < 2 }));
  const stop = atRate(short ? 60 : 400, ask, 1500);
  await sleep(seconds * 1000);
  await stop();
  const stillOpen = () => hung.filter(({ hungUp }) => !hungUp).length;
  await until('Reins to hang up', () => stillOpen() === 0, { seconds: 5 }).catch(() => {});

  isHung = false;
  const healed = performance.now();
  const recoveries = bots.flatMap((bot) =>
    replicas.map((replica) => until('a reply', async () => (await bot.say(replica, 'Now?')).text === 'Back.')),
  );
  await Promise.all(recoveries);
  const recoveryMs = performance.now() - healed;
  await customers.stop();

  const unclear = replies.filter(({ error }) => !CLEAR.includes(error?.code) || !error.message);
  report.none(
    `Calls that did not end in a clear error, of ${replies.length}`,
    unclear.map(({ error }) => error?.code ?? 'a success'),
  );
  const slowestMs = Math.max(...replies.map(({ ms }) => ms));
  report.atMostInFull(`… the slowest, with a timeout of ${timeoutMs} ms`, slowestMs, timeoutMs + 1000);
  report.equal('Connections to the provider left open', stillOpen(), 0);
  report.atMostInFull('Every replica answers again after, ms', recoveryMs, 2000);
  reportReplies(report, customers, 'Replies on another provider');
  report.atMost("Growth of a replica's memory, MB", growthOf(memory()), MOST_GROWTH_MB);
}
