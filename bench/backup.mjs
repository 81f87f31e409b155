// `npm run bench -- backup [--turns 20000] [--rows 100000] [--revisions 10]`: backup, restore, export and import, on
// the server in TEST_DATABASE_URL or else on the embedded database, while one customer keeps talking.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { buildServer, ROOT } from '../scripts/build.mjs';
import { startBot } from '../test/support/bot.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus } from '../test/support/ship.mjs';
import { fill } from './dashboards/fill.mjs';
import { childrenOf, megabytes } from './support/processes.mjs';
import { seeded } from './support/random.mjs';

const stage = (name) => console.error(`${Math.round(performance.now() / 1000)} s: ${name}`);
const inMegabytes = (bytes) => Math.round(bytes / 1e5) / 10;

async function fillCorpus(admin, { rows, revisions }) {
  const random = seeded(8);
  const words = (length) => String.fromCharCode(...Array.from({ length }, () => 0x4e00 + 800 * random() ** 3));
  const made = Array.from({ length: rows }, (_, at) => ({ _id: `r${at}`, input: words(15), output: words(50) }));
  await saveCorpus(admin, 'large', made);
  for (let round = 1; round < revisions; round++) {
    const update = [{ _id: `r${Math.floor(random() * rows)}`, cells: { output: words(50) } }];
    await ok(admin.patch('/corpora/large/rows', { base: round, update }));
  }
}

/** Times `work`, with the turns that `say` gets through meanwhile and the most memory that the processes hold. */
async function watch(work, pids, say) {
  const [started, turns] = [performance.now(), []];
  let [ended, peak] = [0, 0];
  const running = work.finally(() => (ended = performance.now()));
  running.catch(() => {});
  while (!ended) {
    const asked = performance.now();
    await say?.('hello', { user: 'bench', conversation: `bench-${asked}` });
    turns.push(performance.now() - asked);
    peak = Math.max(
      peak,
      pids().reduce((sum, pid) => sum + (megabytes(pid) || 0), 0),
    );
    await sleep(50);
  }
  turns.sort((a, b) => a - b);
  const waits = say && {
    'median turn, ms': Math.round(turns[turns.length >> 1]),
    'slowest turn, ms': Math.round(turns.at(-1)),
  };
  return [{ seconds: Math.round((ended - started) / 100) / 10, 'peak MB': Math.round(peak), ...waits }, await running];
}

async function command(reins, parameters, say) {
  stage(parameters[0]);
  const env = {
    ...process.env,
    REINS_DATA: reins.data,
    DATABASE_URL: process.env.TEST_DATABASE_URL ? reins.databaseUrl : '',
  };
  const child = spawn(process.execPath, [path.join(ROOT, 'dist/reins.js'), ...parameters], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const [figures, [code]] = await watch(once(child, 'exit'), () => [child.pid, ...childrenOf(child.pid)], say);
  if (code) throw new Error(`reins ${parameters[0]} failed.`);
  return figures;
}

async function moveProject({ admin, pid }, say) {
  stage('export');
  const [exported, zip] = await watch(ok(admin.get('/export')), () => [pid], say);
  await ok(admin.post('/api/v1/projects', { id: 'copy', name: 'Copy' }));
  stage('import');
  const form = new FormData();
  form.set('file', new File([zip], 'export.zip'));
  const [imported, { items }] = await watch(ok(admin.post('/api/v1/projects/copy/imports', form)), () => [pid], say);
  const { fingerprint, revision } = await ok(admin.get('/corpora/large'));
  if (!items.some((item) => item.fingerprint === fingerprint && item.revisions === revision))
    throw new Error('The corpus did not come back the same.');
  return { export: { ...exported, 'file MB': inMegabytes(zip.length) }, import: imported };
}

export default async function backup(args) {
  const defaults = { turns: '20000', rows: '100000', revisions: '10' };
  const options = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
  );
  const sizes = Object.fromEntries(
    Object.entries(parseArgs({ args, options }).values).map(([name, value]) => [name, +value]),
  );
  await buildServer();
  const reins = await startReins();
  const bot = await startBot(reins);
  try {
    stage('making turns');
    await fill(reins, { turns: sizes.turns, days: 3, prompts: 2 });
    stage('making the corpus');
    await fillCorpus(reins.admin, sizes);
    const say = await bot.ship();
    await say('warm up', { conversation: 'first' });
    const [idle] = await watch(sleep(1000), () => [reins.pid], say);
    const file = path.join(reins.data, 'bench.backup');
    const [{ size }] = await reins.sql('SELECT pg_size_pretty(pg_database_size(current_database())) AS size');
    const backedUp = {
      ...(await command(reins, ['backup', file], say)),
      'file MB': inMegabytes(fs.statSync(file).size),
    };
    const moved = await moveProject(reins, say);
    await reins.kill('SIGTERM');
    const restore = await command(reins, ['restore', file, '--replace']);
    console.log(`${process.env.TEST_DATABASE_URL ? 'Server' : 'Embedded'}, ${size}:`, sizes);
    console.log("Memory is the command's with its database process, or for the other rows the server's.");
    console.table({ idle, backup: backedUp, restore, ...moved });
  } finally {
    await Promise.all([reins.stop(), bot.model.close()]);
  }
}
