// What one replica and its database spend on a turn, on a PostgreSQL server that this starts. See docs/sizing.md.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../test/support/postgres.mjs';
import { launch, startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, ship } from '../test/support/ship.mjs';
import { until } from '../test/support/until.mjs';
import { closedLoop, openStreams } from './gateway/load.mjs';
import { guardedPrompt, knowledge } from './gateway/workload.mjs';
import { childrenOf, cpuMicroseconds, megabytes, peakMegabytes } from './support/processes.mjs';

const [WARM_UP_S, MEASURED_S] = [5, 6];
const STREAMS = { streams: 1000, seconds: 5, tokenMs: 100, windowMs: 120 };

/** Two hundred conversations at once, of ten turns each. */
function inConversation(n) {
  const conversation = `${n % 200}-${Math.floor(n / 2000)}`;
  return { user: `user-${conversation}`, reins: { conversation } };
}

const WORK = {
  'No conversation': undefined,
  'Stored conversation': inConversation,
  'Stored conversation, retrieval over 10,000 rows': (n) => ({ ...inConversation(n), model: 'retrieving' }),
};

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const whole = (value) => Math.round(value).toLocaleString('en');

function succeeded(result) {
  if (result.errors.length) throw new Error(`${result.errors.length} requests failed: ${result.errors[0]}`);
  return result;
}

/** The control server is stopped once the prompts are live, so that the database works for the replica alone. */
async function startInstall(stops) {
  const postgres = await startPostgres();
  const upstream = await launch(path.join(import.meta.dirname, 'gateway/upstream.mjs'), []);
  const reins = await startReins({ server: postgres.url });
  stops.push(reins.stop, upstream.kill, postgres.remove);
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: `${upstream.url}/v1`, apiKey: 'mock-key' }));
  await saveCorpus(reins.admin, 'faq', knowledge(), 'knowledge');
  await ship(reins.admin, guardedPrompt('shop'));
  await ship(reins.admin, guardedPrompt('retrieving', { knowledge: { corpus: 'faq', top: 3 } }));
  const headers = { authorization: `Bearer ${(await reins.key()).key}` };
  await reins.kill('SIGTERM');
  const { url, pid } = await reins.replica();
  await until('the replica to serve', async () => (await fetch(`${url}/v1/bundles/retrieving`, { headers })).ok);
  return { postgres, reins, replica: { url, pid, headers } };
}

/** Everything that turns use up, once the replica has written what it had queued. */
async function readMeters({ postgres, reins, replica }) {
  await sleep(600);
  const [database] = await reins.sql(`SELECT pg_database_size(current_database())::float AS stored,
    (pg_current_wal_lsn() - '0/0')::float AS logged,
    (SELECT count(*)::int - 1 FROM pg_stat_activity WHERE datname = current_database()) AS connections`);
  const databaseCpu = [postgres.pid, ...childrenOf(postgres.pid)].reduce(
    (sum, pid) => sum + (cpuMicroseconds(pid) || 0),
    0,
  );
  return { ...database, databaseCpu, cpu: cpuMicroseconds(replica.pid) };
}

async function measureTurns(install) {
  row(
    'Turn',
    'Replica, µs',
    'Turns/s a core',
    'Database, µs',
    'Stored, bytes',
    'Write-ahead log, bytes',
    'Connections',
  );
  console.log('|---|--:|--:|--:|--:|--:|--:|');
  const costs = [];
  for (const [name, fields] of Object.entries(WORK)) {
    const load = async (seconds) =>
      succeeded(await closedLoop(install.replica, { clients: 32, stream: true, seconds, fields }));
    await load(WARM_UP_S);
    const before = await readMeters(install);
    const { requests } = await load(MEASURED_S);
    const after = await readMeters(install);
    const [cpu, ...rest] = ['cpu', 'databaseCpu', 'stored', 'logged'].map((it) => (after[it] - before[it]) / requests);
    row(name, ...[cpu, 1e6 / cpu, ...rest, after.connections].map(whole));
    costs.push({ cpu, databaseCpu: rest[0], stored: rest[1] });
  }
  return costs;
}

/** Streams whose tokens come one at a time, as a model's do. */
async function measureStreams({ replica }) {
  const [memory, cpu] = [megabytes(replica.pid), cpuMicroseconds(replica.pid)];
  const whileOpen = sleep((STREAMS.seconds + 2) * 1000).then(() => megabytes(replica.pid));
  succeeded(await openStreams(replica, STREAMS));
  // Each stream also stays open while the others open, and for a second more.
  const tokens = (STREAMS.streams * (STREAMS.streams * 2 + 1000 + STREAMS.seconds * 1000)) / STREAMS.tokenMs;
  return {
    kilobytes: (((await whileOpen) - memory) * 1024) / STREAMS.streams,
    tokenCpu: (cpuMicroseconds(replica.pid) - cpu) / tokens,
  };
}

/** The sums of the sizing guide, for replies of 100 tokens and 30 days of retention. */
function printExamples({ cpu, databaseCpu, stored }, tokenCpu) {
  console.log(
    '\n| Turns a day | Peak turns/s | Replicas | Database cores | Database disk, GB |\n|--:|--:|--:|--:|--:|',
  );
  for (const turns of [10_000, 100_000, 1_000_000, 10_000_000]) {
    const peak = (turns / 86_400) * 5;
    const coresFor = (microseconds) => Math.ceil((2 * peak * microseconds) / 1e6) + 1;
    const needs = [peak, coresFor(cpu + 100 * tokenCpu), coresFor(databaseCpu), (turns * stored * 30) / 1e9];
    row(...[turns, ...needs.map(Math.ceil)].map(whole));
  }
}

export default async function sizing() {
  const stops = [];
  try {
    const install = await startInstall(stops);
    const { pid } = install.replica;
    // The thread that indexed the corpus ends after five idle seconds.
    await sleep(6500);
    const atRest = megabytes(pid);
    const { kilobytes, tokenCpu } = await measureStreams(install);
    const costs = await measureTurns(install);
    console.log('\n| A replica | |\n|---|--:|');
    row('Memory at rest, with both prompts loaded, MB', whole(atRest));
    row('Memory at its peak under this load, MB', whole(peakMegabytes(pid)));
    row(`Memory for each of ${whole(STREAMS.streams)} open streams, kB`, whole(kilobytes));
    row('Processor time for a token that arrives alone, µs', whole(tokenCpu));
    printExamples(costs.at(-1), tokenCpu);
  } finally {
    for (const stop of stops) await stop();
  }
}
