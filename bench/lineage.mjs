import { buildPanel } from '../scripts/build.mjs';
import { openBrowser } from '../test/support/browser.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../test/support/ship.mjs';

const CORPORA = 20;
const ROUTES = 12;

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
  for (let at = prompts - 2; at >= 0; at--) {
    const targets = Array.from({ length: ROUTES }, (_, place) => at * ROUTES + place + 1).filter(
      (to) => to < prompts - 1,
    );
    // Those near the root route to fewer, since a bundle holds a limited number of prompts.
    const routing_rules = targets
      .slice(0, at > 3 ? ROUTES : 2)
      .map((to) => ({ condition: `input.desk == ${to}`, target: `desk-${to}` }));
    const examples = { corpus: `examples-${at % CORPORA}` };
    await (at % 5 ? savePrompt : ship)(
      admin,
      promptOf(`desk-${at}`, `Desk ${at}. {% include "tone" %}`, { routing_rules, examples }),
    );
  }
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
  window.drawn = new Promise((resolve) => {
    new MutationObserver(() => {
      if (document.querySelectorAll('[data-arrows]:has(path)').length === 2)
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    }).observe(document, { childList: true, subtree: true });
  });
}

/** From a click on the tab, or from an empty window, until both graphs are drawn. */
async function measure(reins, screenshot) {
  const browser = await openBrowser(reins.url);
  const rows = [];
  async function time(what, run) {
    const runs = [];
    for (let count = 0; count < 3; count++) runs.push(Math.round(await run()));
    rows.push({ what, firstMs: runs[0], medianMs: runs.toSorted((one, other) => one - other)[1] });
  }
  async function timed(work) {
    const started = performance.now();
    await work();
    return performance.now() - started;
  }
  async function open(first, act, path) {
    const page = await browser.page(reins.admin);
    await page.addInitScript(startStopwatch);
    if (first) await page.goto(first, { waitUntil: 'networkidle' });
    await act(page);
    const ms = await page.evaluate(() => window.drawn);
    if (path) await page.screenshot({ path, fullPage: true });
    await page.context().close();
    return ms;
  }
  try {
    const click = (page) => page.getByRole('tab', { name: 'Lineage' }).click();
    await time('the tab, nothing cached', () => open('/governance', click));
    await time('the tab of the prompt that all use, with the longest history', () =>
      open('/prompts/tone?tab=live', click),
    );
    await time('the whole page, nothing cached', () => open(undefined, (page) => page.goto('/governance?tab=lineage')));
    for (const path of ['/dependencies', '/prompts/tone/lineage', '/lead-time?environment=staging'])
      await time(`GET ${path}`, () => timed(() => ok(reins.admin.get(path))));
    console.table(rows);
    if (screenshot) await open(undefined, (page) => page.goto('/governance?tab=lineage'), screenshot);
  } finally {
    await browser.close();
  }
}

export default async function lineage([prompts = 500, versions = 5000, screenshot]) {
  await buildPanel();
  const reins = await startReins({ panel: true });
  try {
    await seed(reins, Number(prompts), Number(versions));
    console.log(`${prompts} prompts, ${versions} versions`);
    await measure(reins, screenshot);
  } finally {
    await reins.stop();
  }
}
