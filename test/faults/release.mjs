// A release or a rollback: every replica serves it soon, and no request fails or mixes two bundles.
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../../bench/gateway/load.mjs';
import { question } from '../../bench/gateway/workload.mjs';
import { seeded } from '../../bench/support/random.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';
import { until } from '../support/until.mjs';
import { shipBot, startModel } from './support/bot.mjs';
import { atRate, createCustomers, reportReplies } from './support/traffic.mjs';

/** Every part of an edition carries its number, and the model answers with the numbers that it was sent. */
function witness({ model, temperature, messages }) {
  const sent = JSON.stringify(messages);
  const found = (word) => [...new Set(sent.match(RegExp(`(?<=${word} )\\d+`, 'g')))].join('+');
  const numbers = [found('Prompt'), found('Example'), model.slice('edition-'.length), Math.round(temperature * 1000)];
  return { deltas: [numbers.join(' ')] };
}

export async function release(context) {
  const { cluster, report, short, seed } = context;
  const { admin } = cluster.reins;
  const random = seeded(seed);
  const bot = await shipBot(cluster, await startModel(context, witness));
  const editions = new Map();

  async function prepare(n) {
    const rows = Array.from({ length: short ? 50 : 500 }, (_, row) => ({
      input: question(row),
      output: `Example ${n}`,
    }));
    await saveCorpus(admin, bot.id, rows);
    await savePrompt(admin, {
      id: bot.id,
      model: { use: `${bot.id}/edition-${n}`, temperature: n / 1000 },
      messages: [{ role: 'system', content: `Prompt ${n}` }],
      examples: { corpus: bot.id, top: 3 },
      on_repeat: 'count',
    });
    const opened = await ok(admin.post('/releases', { prompt: bot.id, environment: 'staging' }));
    editions.set(opened.bundle, n);
    return opened;
  }

  /** The bundle that is due, from when every replica had it until the next move begins. */
  const settled = [];
  /** How long each replica took: from the time that the audit log gives the move, and from before its call was sent. */
  async function move(path, bundle) {
    // Or moves would keep step with the replicas' polls.
    await sleep(random() * 100);
    const sentAt = Date.now();
    if (settled.length) settled.at(-1).to = performance.now();
    const arrivals = cluster.replicas.map(async (replica) => {
      await until('a replica to follow', async () => (await bot.servedBy(replica)) === bundle, { everyMs: 5 });
      return Date.now();
    });
    const [, ...times] = await Promise.all([ok(admin.post(path, { reason: 'A drill' })), ...arrivals]);
    settled.push({ bundle, from: performance.now(), to: Infinity });
    const { items } = await ok(admin.get('/audit?limit=5'));
    const { at } = items.find(({ action }) => ['release.started', 'release.rolled_back'].includes(action));
    return times.map((time) => ({ sinceMove: time - Date.parse(at), sinceCall: time - sentAt }));
  }

  function faultOf({ text, bundle, sentAt, ms }) {
    const n = editions.get(bundle);
    if (text !== `${n} ${n} ${n} ${n}`) return `the header named edition ${n}, and the model saw ${text}`;
    const due = settled.findLast(({ from }) => from < sentAt);
    return sentAt + ms < due.to && bundle !== due.bundle && `edition ${n} came back`;
  }

  let live = await prepare(0);
  await move(`/releases/${live.id}/start`, live.bundle);
  const customers = createCustomers(cluster, bot, faultOf);
  const stop = atRate(short ? 50 : 200, customers.send);
  const delays = { release: [], rollback: [] };
  for (let n = 1; n <= (short ? 2 : 100); n++) {
    const next = await prepare(n);
    delays.release.push(...(await move(`/releases/${next.id}/start`, next.bundle)));
    if (n % 2) live = next;
    else delays.rollback.push(...(await move(`/releases/${next.id}/rollback`, live.bundle)));
  }
  await stop();

  for (const [kind, times] of Object.entries(delays)) {
    const [sinceMove, sinceCall] = ['sinceMove', 'sinceCall'].map((name) => times.map((time) => time[name]));
    report.figure(`A ${kind} reaches a replica (${times.length} times): p50 ms`, percentile(sinceMove, 0.5));
    report.atMostInFull('… p99 ms', percentile(sinceMove, 0.99), 250);
    report.figure('… p99 ms from before the call, with its checks', percentile(sinceCall, 0.99));
  }
  reportReplies(report, customers, 'Replies, each checked for one bundle in its header, prompt, examples and settings');
}
