// Clients that stop reading, or stop sending: others are served, and what they hold is taken back.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { shipBot, startModel } from './support/bot.mjs';
import { growthOf, MOST_GROWTH_MB, watchMemory } from './support/memory.mjs';
import { reportReplies, startCustomers } from './support/traffic.mjs';

/** Node needs a second look to tell a stalled write from a slow one. */
const DROPPED_AFTER_S = 2 * 30 + 3;
const PARAGRAPH = 'Your parcel is on its way, and should be with you tomorrow. '.repeat(500);
/** More than the kernel's buffers take, so that the rest stays with Reins. */
const LONG = 200;

export async function slowClient(context) {
  const { cluster, report, short } = context;
  const { replicas, key } = cluster;
  const model = await startModel(context, ({ messages }) => ({
    deltas: Array(Number(messages.at(-1).content)).fill(PARAGRAPH),
  }));
  const bot = await shipBot(cluster, model);
  const customers = await startCustomers(context, cluster, 100);
  const memory = watchMemory(replicas);

  /** Sends this share of a request, and gives its response unread. */
  function open(n, paragraphs, share = 1) {
    const body = JSON.stringify(bot.bodyOf(String(paragraphs), { stream: true }));
    const headers = { authorization: `Bearer ${key}`, 'content-length': body.length };
    const url = `${replicas[n % replicas.length].url}/v1/chat/completions`;
    const request = http.request(url, { method: 'POST', agent: false, headers }).on('error', () => {});
    context.defer(() => request.destroy());
    request.write(body.slice(0, body.length * share));
    return once(request, 'response').then(([response]) => response.on('error', () => {}));
  }
  const several = (count, start) => Array.from({ length: count }, (_, n) => start(n));
  const isWhole = (response) =>
    text(response).then(
      (all) => all.endsWith('data: [DONE]\n\n'),
      () => false,
    );

  const crowd = short ? 30 : 600;
  const statuses = [];
  for (const answer of several(crowd, (n) => open(n, 1, 0.5)))
    answer.then(
      ({ statusCode }) => statuses.push(statusCode),
      () => {},
    );
  const [paused, ...stalled] = await Promise.all(several(short ? 1 : replicas.length, (n) => open(n, LONG)));
  const isOver = sleep(short ? 0 : DROPPED_AFTER_S * 1000);
  await sleep(short ? 500 : 5000);
  report.equal('A reader that pauses gets all of a 6 MB reply', await isWhole(paused), true);
  for (let n = 0; n < crowd; n += 30) await Promise.all(several(30, (at) => open(at, 1)));
  await isOver;
  await customers.stop();

  report.figure('Clients that stop sending, and clients that stop reading', `${crowd} and ${crowd + stalled.length}`);
  if (!short) {
    report.equal('Stalled requests answered with 408', statuses.filter((status) => status === 408).length, crowd);
    const kept = (await Promise.all(stalled.map(isWhole))).filter(Boolean);
    report.equal(`Unread replies that Reins still held after ${DROPPED_AFTER_S} s`, kept.length, 0);
  }
  reportReplies(report, customers, 'Replies to others');
  report.figure('… the slowest, ms', customers.slowestMs);
  report.atMost("Growth of a replica's memory, MB", growthOf(memory()), MOST_GROWTH_MB);
}
