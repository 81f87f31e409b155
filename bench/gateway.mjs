// Reins, with the emoji guard, 500 prohibited words and recording on, beside Portkey and a bare proxy, which do none of that.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { saveCorpus, ship } from '../test/support/ship.mjs';
import { timeCompiling } from './gateway/compile.mjs';
import { startGateways } from './gateway/gateways.mjs';
import { closedLoop, openStreams } from './gateway/load.mjs';
import { PROTOCOLS } from './gateway/protocols.mjs';
import { appPrompt, guardedPrompt, knowledge } from './gateway/workload.mjs';
import { cpuMicroseconds, peakMegabytes } from './support/processes.mjs';

const USAGE = `npm run bench -- gateway [--row json|stream|latency|conversation|app|open|compile]... [--seconds 6] [--warmup 4]
  [--streams 2000] [--token-ms 100] [--portkey FOLDER, to keep its install] [--alone, without the peers]
TEST_DATABASE_URL names a PostgreSQL server. Without it Reins uses its embedded database.`;
const ROUNDS = 3;
const TURNS_PER_CONVERSATION = 10;

const figure = (value) => (Number.isFinite(value) ? value.toFixed(value >= 100 ? 0 : 2) : '');

function print(label, results, pick, goal) {
  const [bare, portkey, reins] = ['bare', 'portkey', 'reins'].map((name) => results[name] && pick(results[name]));
  const ratio = figure(reins / portkey);
  const judged = goal?.ofPortkey ? reins / portkey : reins;
  const met =
    goal &&
    Number.isFinite(judged) &&
    (judged >= (goal.least ?? 0) && judged <= (goal.most ?? Infinity) ? 'met' : 'MISSED');
  const target =
    goal && `${goal.least ? `≥ ${goal.least}` : `≤ ${goal.most}`}${goal.ofPortkey ? '×' : ''} ${met || ''}`;
  console.log(
    `| ${[label, figure(bare), figure(portkey), figure(reins), ratio && `${ratio}×`, target ?? ''].join(' | ')} |`,
  );
}

/** Measures each gateway in turn. A failed request of Reins fails the run. */
async function each(targets, measure) {
  const results = {};
  for (const [name, target] of Object.entries(targets)) {
    results[name] = await measure(target, name);
    const { errors } = results[name];
    if (errors.length) console.log(`${name}: ${errors.length} failed (${[...new Set(errors)].join(', ')})`);
    if (errors.length && name === 'reins') process.exitCode = 1;
  }
  // What Reins writes behind must not slow the next gateway.
  await sleep(500);
  return results;
}

function rowsOf({ targets, reins }, options, served) {
  const { direct, ...gateways } = targets;
  const [seconds, warmup] = [Number(options.seconds), Number(options.warmup)];

  /** The gateways take turns, and each one's middle round counts, so that a busy moment favours none of them. */
  async function loop(among, load, forReins) {
    const round = (length) =>
      each(among, async (target, name) => {
        const before = cpuMicroseconds(target.pid);
        const result = await closedLoop(target, {
          ...load,
          seconds: length,
          fields: name === 'reins' ? forReins : undefined,
          protocol: target.protocol,
        });
        if (name === 'reins') served.count += result.requests;
        return { ...result, cpu: (cpuMicroseconds(target.pid) - before) / result.requests };
      });
    await round(warmup);
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await round(seconds / ROUNDS));
    const middle = (name) => rounds.map((results) => results[name]).sort((a, b) => a.rate - b.rate)[ROUNDS >> 1];
    return Object.fromEntries(Object.keys(among).map((name) => [name, middle(name)]));
  }

  async function throughput(label, least, load, forReins) {
    const results = await loop(gateways, { clients: 32, ...load }, forReins);
    print(`${label}, 32 clients: requests/s`, results, ({ rate }) => rate, { least, ofPortkey: true });
    print('… its own processor time a request, µs', results, ({ cpu }) => cpu);
  }

  async function latency(label, most, stream) {
    const results = await loop(targets, { clients: 1, stream });
    print(`Added latency, ${label}, 1 client: p50 ms`, results, ({ p50 }) => p50 - results.direct.p50, {
      most,
      ofPortkey: true,
    });
  }

  return {
    json: () => throughput('JSON', 3, { stream: false }),
    stream: () => throughput('Streamed', 5, { stream: true }),
    async latency() {
      await latency('JSON', 0.5, false);
      await latency('streamed', 0.1, true);
    },
    async conversation() {
      await saveCorpus(reins.admin, 'faq', knowledge(), 'knowledge');
      await ship(reins.admin, guardedPrompt('stored', { knowledge: { corpus: 'faq', top: 3 } }));
      while (!JSON.stringify(await (await fetch(`${reins.url}/v1/models`, targets.reins)).json()).includes('"stored"'))
        await sleep(100);
      await throughput('Stored conversation with retrieval over 10,000 rows', 1, { stream: false }, (n) => {
        const conversation = `${n % 200}-${Math.floor(n / (200 * TURNS_PER_CONVERSATION))}`;
        return { model: 'stored', user: `user-${conversation}`, reins: { conversation } };
      });
    },
    async app() {
      const headers = { authorization: `Bearer ${(await reins.key({ provider: 'mock' })).key}` };
      const { portkey } = gateways;
      for (const kilobytes of [1, 8])
        for (const [name, protocol] of Object.entries(PROTOCOLS)) {
          // Portkey is asked in chat's terms, which it need not translate.
          const among = { ...(portkey && { portkey }), reins: { ...targets.reins, headers, protocol } };
          const results = await loop(among, { clients: 32, system: appPrompt(kilobytes * 1000) }, () => ({
            model: 'mock',
          }));
          print(`Passed through as ${name}, a ${kilobytes} kB system prompt: requests/s`, results, ({ rate }) => rate, {
            least: 2,
            ofPortkey: true,
          });
          print('… its own processor time a request, µs', results, ({ cpu }) => cpu);
        }
    },
    async open() {
      const load = { streams: Number(options.streams), tokenMs: Number(options['token-ms']), seconds };
      const { url, pid } = await reins.replica();
      const results = await each({ ...gateways, reins: { ...targets.reins, url, pid } }, async (target, name) => ({
        ...(await openStreams(target, { ...load, windowMs: name === 'reins' ? 120 : 0 })),
        memory: peakMegabytes(target.pid),
      }));
      served.count += load.streams;
      print(
        `${load.streams} open streams, a token every ${load.tokenMs} ms: peak MB`,
        results,
        ({ memory }) => memory,
        { most: 400 },
      );
      print('… lateness of a frame: p99 ms', results, ({ p99 }) => p99, { most: 50 });
      print('… streams that opened after measuring began', results, ({ openedLate }) => openedLate, { most: 0 });
    },
    async compile() {
      const results = { reins: await timeCompiling() };
      print('Compiling a prompt: p50 ms', results, ({ usual }) => usual, { most: 5 });
      print('… with 500 prohibited words', results, ({ withWords }) => withWords, { most: 5 });
    },
  };
}

export default async function gateway(args) {
  const text = (value) => ({ type: 'string', default: value });
  const { values: options } = parseArgs({
    args,
    options: {
      row: { type: 'string', multiple: true },
      seconds: text('6'),
      warmup: text('4'),
      streams: text('2000'),
      'token-ms': text('100'),
      portkey: text(),
      alone: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const known = (row) => /^(json|stream|latency|conversation|app|open|compile)$/.test(row);
  if (options.help || options.row?.every(known) === false) return console.log(USAGE);

  const stops = [];
  try {
    const started = await startGateways(options, stops);
    const served = { count: 0 };
    const rows = rowsOf(started, options, served);
    console.log(
      `Reins on ${process.env.TEST_DATABASE_URL ? 'a PostgreSQL server' : 'its embedded database'}, Node ${process.version}\n`,
    );
    console.log('| Work | Bare proxy | Portkey 1.15.2 | Reins | Reins ÷ Portkey | Target |\n|---|--:|--:|--:|--:|---|');
    for (const row of options.row ?? Object.keys(rows)) await rows[row]();
    await sleep(2000);
    const [{ count }] = await started.reins.sql('SELECT count(*) FROM "Turn"');
    console.log(`\nReins served ${served.count} turns and recorded ${count}.`);
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}
