// `npm run bench -- operations [--all] [--scales 1,10]`: every operation, at a usual size and at ten times it.
import { parseArgs } from 'node:util';
import { buildPanel } from '../scripts/build.mjs';
import { startReins } from '../test/support/reins.mjs';
import { throughCli, throughPanel, throughSdk } from './operations/interfaces.mjs';
import { createStopwatch } from './operations/stopwatch.mjs';
import { doTheRest, readEverything } from './operations/sweep.mjs';
import { doTheWork, furnish } from './operations/work.mjs';

const USUAL = { prompts: 20, rows: 10_000, turns: 30_000 };

/** What people do most, by its name in each interface: HTTP, SDK, CLI and panel. */
const JOBS = {
  'A reply': ['chat', 'chat'],
  'Render a prompt': ['render', 'render'],
  Feedback: ['feedback', 'feedback'],
  'List prompts': ['prompts.list', '', 'status', '/prompts'],
  'Open a prompt': ['prompts.get', 'resolve', 'pull', '/prompts/main'],
  'Save a prompt': ['prompts.save', '', 'push'],
  'Import a corpus': ['corpora.import', '', 'import'],
  'Open a corpus': ['corpora.rows', '', '', '/corpora/large'],
  'Save a row': ['corpora.edit', '', 'push a row'],
  'Diff a corpus': ['corpora.diff', '', 'diff'],
  'Quality gate': ['quality.check', '', 'check'],
  'Export a corpus': ['corpora.export', '', 'export'],
  'Open a release': ['releases.create', '', 'release'],
  'Review a release': ['releases.get', '', '', 'release'],
  'Roll back': ['releases.rollback', '', 'rollback'],
  Charts: ['ratios.series', '', '', '/ratios'],
  'List turns': ['turns.list', '', '', '/turns'],
  'Export the project': ['projects.export', '', 'export project'],
};
const INTERFACES = ['HTTP', 'SDK', 'CLI', 'Panel'];

async function measure(scale) {
  const reins = await startReins({ panel: true });
  const watch = await createStopwatch(reins);
  try {
    const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, Math.ceil(count * scale)]));
    console.error(`Timing ${size.prompts} prompts, ${size.rows} rows and ${size.turns} turns…`);
    const shop = await furnish(reins, size, watch);
    const made = await doTheWork(reins, shop, watch);
    await readEverything(reins, made, watch);
    await throughSdk(reins, shop, watch);
    await throughCli(reins, watch);
    await throughPanel(reins, made, watch);
    await doTheRest(reins, shop, made);
    return watch;
  } finally {
    watch.stop();
    await reins.stop();
  }
}

export default async function operations(args) {
  const options = { all: { type: 'boolean' }, scales: { type: 'string', default: '1,10' } };
  const { values } = parseArgs({ args, options });
  await buildPanel();
  const watches = [];
  for (const scale of values.scales.split(',')) watches.push(await measure(Number(scale)));

  const cell = (way, name) => watches.map((watch) => Number(watch.median(way, name)?.toPrecision(2))).join(' → ');
  const row = (names) => Object.fromEntries(INTERFACES.map((way, at) => [way, names[at] ? cell(way, names[at]) : '']));
  console.log('Median milliseconds, at each size:');
  console.table(Object.fromEntries(Object.entries(JOBS).map(([job, names]) => [job, row(names)])));

  const largest = watches.at(-1);
  for (const [at, way] of INTERFACES.entries()) {
    const others = largest.slowestFirst(way).filter((name) => !Object.values(JOBS).some((names) => names[at] === name));
    if (!others.length) continue;
    console.log(
      `${way}, ${others.length} others. The middle one: ${cell(way, others[others.length >> 1])}. The slowest:`,
    );
    for (const name of others.slice(0, values.all ? undefined : 12)) console.log(`  ${name}: ${cell(way, name)}`);
  }
  console.log(`Not timed: ${largest.untimed().join(', ') || 'none'}`);
}
