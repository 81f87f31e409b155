// `npm run bench -- dashboards [--turns 200000]`: on the server in TEST_DATABASE_URL, or else on the embedded database.
import { parseArgs } from 'node:util';
import { buildServer } from '../scripts/build.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { fill } from './dashboards/fill.mjs';
import { median } from './support/median.mjs';

const RUNS = 5;
const PERIODS = { '1 h': 60, '24 h': 1440, '7 d': 10_080, '30 d': 43_200 };
const [DASHBOARD_MS, TRACE_MS] = [300, 100];

/** Each call that a screen makes. prompt-1 is the busiest. */
const CALLS = {
  'Behaviour: bundles': '/ratios?',
  'Behaviour: charts': '/ratios/series?fit=true&',
  'Behaviour: one prompt': '/ratios/series?fit=true&prompt=prompt-1&',
  'Behaviour: by channel': '/ratios/series?fit=true&by=channel&',
  Health: '/ratios/series?fit=true&by=prompt&p95=true&',
  'Attribution and Feedback: charts': '/ratios/series?fit=true&by=prompt&',
  'Attribution: bubbles': '/ratios/attribution?',
  'Cost: by model': '/ratios/series?fit=true&by=model&',
  'Feedback: topics': '/feedback/topics?',
  'Feedback: latest': '/feedback?limit=20&',
  Triage: '/triage?prompt=prompt-1&ratio=emoji&',
  'Turns: with emoji': '/turns?limit=50&ratio=emoji&',
  'Turns: of one user': '/turns?limit=50&user=u7&',
};

async function time(admin, paths) {
  const times = [];
  for (const path of paths) {
    const started = performance.now();
    await ok(admin.get(path));
    times.push(performance.now() - started);
  }
  return times;
}

async function measure({ admin }) {
  const table = {};
  for (const [name, path] of Object.entries(CALLS)) {
    table[name] = {};
    for (const [period, minutes] of Object.entries(PERIODS))
      table[name][period] = Math.round(median(await time(admin, Array(RUNS).fill(`${path}minutes=${minutes}`))));
  }
  // A turn from each day, opened once.
  const paths = [];
  for (let day = 0; day < 29; day++) {
    const to = new Date(Date.now() - day * 86_400_000).toISOString();
    paths.push(`/turns/${(await ok(admin.get(`/turns?limit=1&to=${to}`))).items[0].requestId}`);
  }
  const traces = await time(admin, paths);
  const slowest = Math.max(...Object.values(table).flatMap(Object.values));
  console.log(`Milliseconds over HTTP, the median of ${RUNS}:`);
  console.table(table);
  console.log(`Slowest dashboard call: ${slowest} ms (target ${DASHBOARD_MS})`);
  console.log(
    `A trace: median ${median(traces).toFixed(0)} ms, slowest ${Math.max(...traces).toFixed(0)} ms (target ${TRACE_MS})`,
  );
}

export default async function dashboards(args) {
  const turns = Number(parseArgs({ args, options: { turns: { type: 'string', default: '200000' } } }).values.turns);
  const isServer = Boolean(process.env.TEST_DATABASE_URL);
  await buildServer();
  const reins = await startReins();
  try {
    const started = performance.now();
    await fill(reins, {
      turns,
      concurrency: isServer ? 2 : 1,
      onDay: (left) => process.stderr.write(`\rFilling: ${left} days left `),
    });
    const [{ rollups, size }] = await reins.sql(
      'SELECT count(*) AS rollups, pg_size_pretty(pg_database_size(current_database())) AS size FROM "Rollup"',
    );
    const seconds = Math.round((performance.now() - started) / 1000);
    const { items } = await ok(reins.admin.get('/ratios?minutes=50000'));
    const counted = items.reduce((sum, bundle) => sum + bundle.turns, 0);
    console.log(
      `\n${isServer ? 'Server' : 'Embedded'}: ${counted} turns and ${rollups} rollups, ${size}, filled in ${seconds} s`,
    );
    await measure(reins);
  } finally {
    await reins.stop();
  }
}
