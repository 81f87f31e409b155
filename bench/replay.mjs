import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { buildPanel } from '../scripts/build.mjs';
import { review } from '../test/real/release.mjs';
import { openBrowser } from '../test/support/browser.mjs';
import { cliIn } from '../test/support/cli.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { releaseToProduction, savePrompt, upload } from '../test/support/ship.mjs';
import { replayOnModel } from './replay/real.mjs';
import { connectModel, MODEL_OPTION } from './support/real-model.mjs';

const USAGE = `npm run bench -- replay <train.csv> <test.csv> [--percent 20] [--screenshot ratios.png]
  [--real [--queries 300] [--model <name on the Hugging Face hub>]]`;

const PRACTICE = {
  fields: { model: { use: 'practice/nearest' } },
  release: (team) => releaseToProduction(team, 'intents'),
};

const onRealModel = ({ use }) => ({
  // Asking again after a repeat would count a second call's cached tokens in the same turn.
  fields: { model: { use, temperature: 0, max_tokens: 12 }, on_repeat: 'count' },
  // A tiny model gives no verdict as a judge.
  release: async (team) => (await review(team, 'intents', { judge: false })).release,
});

async function timed(label, work) {
  const startedAt = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - startedAt) / 1000).toFixed(2)} s`);
  return result;
}

/** Live gets the file as it is. The canary differs by one corrected row. */
async function releaseBothArms(team, train, percent, { fields, release }) {
  const { business, engineer } = team;
  const file = new File([fs.readFileSync(train)], path.basename(train));
  const { rows, revision } = await timed('Import', () => ok(upload(business, 'examples', file)));
  console.log(`Rows: ${rows}`);
  const messages = [{ role: 'system', content: 'Answer with the intent.' }];
  await savePrompt(business, {
    id: 'intents',
    ...fields,
    messages,
    examples: { corpus: 'examples', top: 4 },
  });
  await timed('First release (gate, sandbox, two signatures, start)', () => release(team));

  const [row] = (await ok(business.get('/corpora/examples/rows?limit=1'))).items;
  await ok(
    business.patch('/corpora/examples/rows', {
      base: revision,
      update: [{ _id: row._id, cells: { input: `${row.input}!` } }],
    }),
  );
  const canary = await timed('Second release', () => release(team));
  await ok(engineer.post(`/releases/${canary.id}/percent`, { percent }));
  return canary;
}

async function replay(reins, file) {
  const [runtime, deploy] = await Promise.all(
    ['runtime', 'deploy'].map((scope) => reins.key({ scope, environment: 'production' })),
  );
  const cli = cliIn('.', reins.data, { REINS_URL: reins.url, REINS_KEY: deploy.key, REINS_RUNTIME_KEY: runtime.key });
  const { stdout, stderr } = await cli(['replay', 'intents', file]);
  console.log(stdout + stderr);
}

async function photograph(reins, file) {
  const browser = await openBrowser(reins.url);
  const page = await browser.page(reins.admin);
  await page.goto('/ratios');
  await page.locator('.series-canary').first().waitFor({ state: 'attached' });
  await page.screenshot({ path: file, fullPage: true });
  await browser.close();
}

/** The main job on a labelled data set: import, release, and replay its test queries with a canary running. */
export default async function run(args) {
  const options = {
    percent: { type: 'string', default: '20' },
    screenshot: { type: 'string' },
    real: { type: 'boolean' },
    queries: { type: 'string', default: '300' },
    ...MODEL_OPTION,
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [train, test] = positionals;
  if (!test) return console.error(USAGE);
  if (values.screenshot) await buildPanel();

  const reins = await startReins({ panel: Boolean(values.screenshot) });
  let real;
  try {
    if (values.real) real = await connectModel(reins, values.model);
    const team = { business: await reins.as('business'), engineer: await reins.as('engineer') };
    const canary = await releaseBothArms(team, train, Number(values.percent), real ? onRealModel(real) : PRACTICE);
    await (real ? replayOnModel(reins, test, Number(values.queries), canary) : replay(reins, test));
    if (values.screenshot) await photograph(reins, values.screenshot);
  } finally {
    await Promise.all([reins.stop(), real?.stop()]);
  }
}
