import { ok } from '../../test/support/session.mjs';
import { median } from '../support/median.mjs';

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

export async function timeDashboards({ admin }) {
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
