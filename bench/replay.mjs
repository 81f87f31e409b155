import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import OpenAI from 'openai';
import pLimit from 'p-limit';
import Papa from 'papaparse';
import { buildPanel } from '../scripts/build.mjs';
import { openBrowser } from '../test/support/browser.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { releaseToProduction, savePrompt, upload } from '../test/support/ship.mjs';

const USAGE = 'npm run bench -- replay <train.csv> <test.csv> [--percent 20] [--screenshot ratios.png]';
const CLIENTS = 8;

async function timed(label, work) {
  const startedAt = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - startedAt) / 1000).toFixed(2)} s`);
  return result;
}

/** The last two columns are the query and its label. */
const readQueries = (file) =>
  Papa.parse(fs.readFileSync(file, 'utf8'), { skipEmptyLines: true })
    .data.slice(1)
    .map((cells) => cells.slice(-2));

/** Live gets the file as it is. The canary differs by one corrected row. */
async function releaseBothArms(team, train, percent) {
  const { business, engineer } = team;
  const file = new File([fs.readFileSync(train)], path.basename(train));
  const { rows, revision } = await timed('Import', () => ok(upload(business, 'examples', file)));
  console.log(`Rows: ${rows}`);
  const messages = [{ role: 'system', content: 'Answer with the intent.' }];
  await savePrompt(business, {
    id: 'intents',
    model: { use: 'practice/nearest' },
    messages,
    examples: { corpus: 'examples', top: 4 },
  });
  await timed('First release (gate, sandbox, two signatures, start)', () => releaseToProduction(team, 'intents'));

  const [row] = (await ok(business.get('/corpora/examples/rows?limit=1'))).items;
  await ok(
    business.patch('/corpora/examples/rows', {
      base: revision,
      update: [{ _id: row._id, cells: { input: `${row.input}!` } }],
    }),
  );
  const canary = await timed('Second release', () => releaseToProduction(team, 'intents'));
  await ok(engineer.post(`/releases/${canary.id}/percent`, { percent }));
}

async function replay(client, queries) {
  const arms = {};
  async function ask([content, label], n) {
    const { data, response } = await client.chat.completions
      .create({ model: 'intents', user: `user-${n}`, messages: [{ role: 'user', content }] })
      .withResponse();
    const name = response.headers.get('x-reins-arm');
    arms[name] ??= { bundle: response.headers.get('x-reins-bundle'), replies: 0, right: 0 };
    arms[name].replies++;
    arms[name].right += Number(data.choices[0].message.content === label);
  }
  const limit = pLimit(CLIENTS);
  await Promise.all(queries.map((query, n) => limit(ask, query, n)));
  return arms;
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
  const options = { percent: { type: 'string', default: '20' }, screenshot: { type: 'string' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [train, test] = positionals;
  if (!test) return console.error(USAGE);
  if (values.screenshot) await buildPanel();

  const reins = await startReins({ panel: Boolean(values.screenshot) });
  try {
    await releaseBothArms(
      { business: await reins.as('business'), engineer: await reins.as('engineer') },
      train,
      Number(values.percent),
    );
    const client = new OpenAI({
      baseURL: `${reins.url}/v1`,
      apiKey: (await reins.key({ environment: 'production' })).key,
      maxRetries: 0,
    });
    const queries = readQueries(test);
    const arms = await timed(`Replay of ${queries.length} queries, ${CLIENTS} at a time`, () =>
      replay(client, queries),
    );

    const { items } = await ok(reins.admin.get('/ratios?prompt=intents&environment=production'));
    const summary = ({ bundle, replies, right }) => {
      const { turns, ratios } = items.find((item) => item.bundle === bundle);
      return {
        replies,
        'turns charted': turns,
        errors: ratios.error.count,
        'reply was the label': `${((100 * right) / replies).toFixed(1)}%`,
      };
    };
    console.table(Object.fromEntries(Object.entries(arms).map(([name, arm]) => [name, summary(arm)])));
    if (values.screenshot) await photograph(reins, values.screenshot);
  } finally {
    await reins.stop();
  }
}
