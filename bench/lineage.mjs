import pLimit from 'p-limit';
import { stringify } from 'yaml';
import { buildPanel } from '../scripts/build.mjs';
import { openBrowser } from '../test/support/browser.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, ship } from '../test/support/ship.mjs';

const CORPORA = 20;
const ROUTES = 12;
const RUNS = 3;

/** A tree of routes with shared fragments, corpora and models, a fifth of it live. Earlier revisions are copied in with SQL. */
async function seed({ admin, sql }, prompts, versions) {
  for (let at = 0; at < CORPORA; at++) await saveCorpus(admin, `examples-${at}`, [{ input: 'hi', output: `${at}` }]);
  const promptOf = (id, content, more) => ({
    id,
    model: { use: 'practice/nearest' },
    messages: [{ role: 'system', content }],
    ...more,
  });
  await ship(admin, promptOf('tone', 'Be kind.'));
  // The graph shows how things stand in production.
  await ok(
    admin.patch('/environments/production', { policy: { sandbox: 'optional', signatures: {}, quality: 'warn' } }),
  );
  const desks = [];
  for (let at = 0; at < prompts - 1; at++) {
    const targets = Array.from({ length: ROUTES }, (_, place) => at * ROUTES + place + 1).filter(
      (to) => to < prompts - 1,
    );
    // Those near the root route to fewer, since a bundle holds a limited number of prompts.
    const routing_rules = targets
      .slice(0, at > 3 ? ROUTES : 2)
      .map((to) => ({ condition: `input.desk == ${to}`, target: `desk-${to}` }));
    const examples = { corpus: `examples-${at % CORPORA}` };
    desks.push(promptOf(`desk-${at}`, `Desk ${at}. {% include "tone" %}`, { routing_rules, examples }));
  }
  const limit = pLimit(4);
  const inTurn = (items, work) => Promise.all(items.map((item) => limit(work, item)));
  await inTurn(desks, (desk) => ok(admin.put(`/prompts/${desk.id}`, { source: stringify(desk) })));
  await inTurn(
    desks.filter((_, at) => at % 5 === 0),
    async ({ id: prompt }) => {
      const { id } = await ok(admin.post('/releases', { prompt, environment: 'production' }));
      await ok(admin.post(`/releases/${id}/start`));
    },
  );
  // A fifth of them belong to one prompt.
  const each = Math.ceil((0.8 * versions) / prompts);
  await sql(`
    INSERT INTO "PromptRevision" (project, prompt, number, fingerprint, source, "authorId", restores)
    SELECT project, prompt, n, fingerprint, source, "authorId", CASE WHEN n % 7 = 0 THEN n - 3 END FROM "PromptRevision",
      generate_series(2, CASE prompt WHEN 'tone' THEN ${Math.ceil(versions / 5) + each} ELSE ${each} END) n;
    UPDATE "Prompt" SET revision = (SELECT max(number) FROM "PromptRevision" WHERE prompt = id)`);
}

/** Runs in the page, so that the time which the driver takes to find the tab is not counted. Stops after the paint. */
function startStopwatch() {
  let started = 0;
  addEventListener('pointerdown', ({ timeStamp }) => {
    started = timeStamp;
  });
  function stop() {
    const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
    const bytes = scripts.reduce((sum, file) => sum + (file.startTime >= started ? file.decodedBodySize : 0), 0);
    window.drawn = { ms: performance.now() - started, scriptKB: Math.round(bytes / 1000) };
  }
  const observer = new MutationObserver(() => {
    if (document.querySelectorAll('[data-arrows]:not([data-arrows="0"])').length < 2) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(stop));
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** From a click on the tab, or from an empty window, until both graphs are drawn. Each run has an empty cache. */
async function measure(reins, screenshot) {
  const browser = await openBrowser(reins.url);
  const rows = [];
  async function time(what, run) {
    const runs = [];
    for (let count = 0; count < RUNS; count++) runs.push(await run());
    const [firstMs] = runs.map(({ ms }) => Math.round(ms));
    const { ms, ...rest } = runs.toSorted((one, other) => one.ms - other.ms)[RUNS >> 1];
    rows.push({ what, firstMs, medianMs: Math.round(ms), ...rest });
  }
  async function call(path) {
    const started = performance.now();
    await ok(reins.admin.get(path));
    return { ms: performance.now() - started };
  }
  async function open(address, { byTab, path } = {}) {
    const page = await browser.page(reins.admin);
    await page.addInitScript(startStopwatch);
    await page.goto(address, { waitUntil: byTab ? 'networkidle' : 'commit' });
    if (byTab) await page.getByRole('tab', { name: 'Lineage' }).click();
    const drawn = await (await page.waitForFunction(() => window.drawn, undefined, { polling: 100 })).jsonValue();
    if (path) await page.screenshot({ path, fullPage: true });
    await page.context().close();
    return drawn;
  }
  try {
    await time('a click on the tab', () => open('/governance', { byTab: true }));
    await time('the same on the prompt with the longest history', () =>
      open('/prompts/tone?tab=live', { byTab: true }),
    );
    await time('the whole page', () => open('/governance?tab=lineage'));
    for (const path of ['/dependencies', '/prompts/tone/lineage', '/lead-time'])
      await time(`GET ${path}`, () => call(path));
    console.table(rows);
    if (screenshot) await open('/governance?tab=lineage', { path: screenshot });
  } finally {
    await browser.close();
  }
}

export default async function lineage([prompts = 500, versions = 5000, screenshot]) {
  await buildPanel();
  const reins = await startReins({ panel: true });
  try {
    const started = performance.now();
    await seed(reins, Number(prompts), Number(versions));
    const [saved] = await reins.sql(
      'SELECT count(DISTINCT prompt) AS prompts, count(*) AS versions FROM "PromptRevision"',
    );
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`${saved.prompts} prompts and ${saved.versions} versions, saved in ${seconds} s`);
    await measure(reins, screenshot);
  } finally {
    await reins.stop();
  }
}
