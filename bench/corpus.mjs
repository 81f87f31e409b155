// A corpus of 100,000 rows through HTTP, or in a browser: `npm run bench -- corpus [labelled.csv] [--browser]`.
import { setTimeout as sleep } from 'node:timers/promises';
import Papa from 'papaparse';
import { CHROMIUM, openBrowser } from '../test/support/browser.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { upload } from '../test/support/ship.mjs';
import { grow, readLabelled } from './support/tables.mjs';

const SIZE = 100_000;
const CELL = 'td[data-row="2"][data-column="1"]';

/** Chinese sentences of about twenty characters, the same on every run. */
function madeUpRows() {
  let seed = 1;
  const next = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed;
  };
  const word = () => String.fromCharCode(0x4e00 + (next() % 2500), 0x4e00 + (next() % 2500));
  return Array.from({ length: 10_000 }, () => ({ input: Array.from({ length: 7 }, word).join(' '), output: word() }));
}

const csvOf = (rows) => new File([Papa.unparse(rows)], 'rows.csv');

async function overHttp({ admin }, rows, time) {
  const [first, rewritten] = [rows, rows.map((row) => ({ ...row, output: `${row.output}!` }))].map(csvOf);
  console.log(`${rows.length} rows, ${(first.size / 1e6).toFixed(1)} MB as CSV`);
  let importing = true;
  const longestWait = (async () => {
    let longest = 0;
    for (; importing; await sleep(20)) {
      const start = performance.now();
      await ok(admin.get('/corpora'));
      longest = Math.max(longest, performance.now() - start);
    }
    return longest;
  })();
  await time('import CSV', 10_000, () => ok(upload(admin, 'large', first)));
  importing = false;
  console.log(`The slowest other request during that import took ${Math.round(await longestWait)} ms.`);

  const get = (path) => ok(admin.get(`/corpora/large${path}`));
  const { items } = await time('open: the first 100 rows', 1000, () => get('/rows'));
  const far = await time('the last 100 rows', 1000, () => get(`/rows?cursor=1-${SIZE - 100}`));
  const save = (base, edits) => ok(admin.patch('/corpora/large/rows', { base, ...edits }));
  const edit = ({ _id }) => ({ update: [{ _id, cells: { output: 'changed' } }] });
  await time('save one edit', 300, () => save(1, edit(items[5])));
  await time('save one stale edit', 300, () => save(1, edit(far.items[5])));
  await time('insert one row', 300, () => save(3, { add: [{ after: items[9]._id, cells: { input: 'new' } }] }));
  await time('diff of three edits', 1000, () => get('/diff?from=1'));
  await time("one row's history", 1000, () => get(`/rows/${items[5]._id}/history`));
  await time('search, finding nothing', undefined, () => get('/rows?q=运费谁承担'));
  await time('import with every row changed', 10_000, () => ok(upload(admin, 'large', rewritten)));
  await time('diff of every row', 1000, () => get('/diff'));
  await time('export CSV', undefined, () => get('/export?format=csv'));
  const workbook = new File([await time('export XLSX', undefined, () => get('/export?format=xlsx'))], 'rows.xlsx');
  await time('import XLSX', 10_000, () => ok(upload(admin, 'workbook', workbook)));
}

/** The gaps between frames while scrolling by a screen in four frames. */
function scrollFrames(table) {
  const gaps = [];
  return new Promise((done) => {
    let last = performance.now();
    function step(now) {
      gaps.push(now - last);
      last = now;
      table.parentElement.scrollTop += 120;
      if (gaps.length < 150) requestAnimationFrame(step);
      else done(gaps.sort((a, b) => a - b));
    }
    requestAnimationFrame(step);
  });
}

async function inBrowser(reins, rows, time) {
  await ok(upload(reins.admin, 'large', csvOf(rows)));
  const browser = await openBrowser(reins.url);
  const page = await browser.page(reins.admin);
  await page.goto('/corpora');
  const link = page.getByRole('link', { name: 'large' });
  await link.hover();
  // Checked at every frame, since a locator's own waiting backs off to half a second.
  const until = (selector, text) =>
    page.waitForFunction(
      ([selector, text]) => document.querySelector(selector)?.textContent.includes(text),
      [selector, text],
    );
  async function timeStep(name, target, act, selector, text) {
    await time(name, target, () => act().then(() => until(selector, text)));
  }
  await timeStep('open: first rows on screen', 1000, () => link.dispatchEvent('click'), CELL, '');
  await time('then all rows loaded', undefined, () => until('footer [role=status]', '100,000'));
  await page.getByText('rows checked').waitFor();
  await page.locator(CELL).click();
  await page.keyboard.insertText('changed');
  await timeStep('commit a cell', undefined, () => page.keyboard.press('Enter'), CELL, 'changed');
  await timeStep('save one edit', 300, () => page.keyboard.press('Control+s'), '[data-sonner-toast]', 'Saved');
  await sleep(5000);
  const gaps = await page.getByRole('table').evaluate(scrollFrames);
  console.log(
    `Scrolling: a frame every ${gaps[75].toFixed(1)} ms (median), ${gaps[142].toFixed(1)} ms (95th percentile).`,
  );
  await timeStep(
    'search, with its 200 ms pause',
    undefined,
    () => page.getByRole('searchbox').fill('运费谁承担'),
    'footer [role=status]',
    '0 of',
  );
  await browser.close();
}

export default async function corpus(parameters) {
  const panel = parameters.includes('--browser');
  if (panel && !CHROMIUM) throw new Error('--browser needs Chromium.');
  const file = parameters.find((parameter) => !parameter.startsWith('-'));
  const given = file ? readLabelled(file) : madeUpRows();
  const answerOf = (at) => [1, 2, 3].map((step) => given[(at * step * 31 + step) % given.length].input).join(', ');
  const rows = grow(given, SIZE).map(({ input, output }, at) => ({ input, output: answerOf(at), topic: output }));
  const table = {};
  async function time(name, target, work) {
    const start = performance.now();
    const result = await work();
    table[name] = { ms: Math.round(performance.now() - start), ...(target && { 'target ms': target }) };
    return result;
  }
  const reins = await startReins({ panel });
  try {
    await (panel ? inBrowser : overHttp)(reins, rows, time);
  } finally {
    await reins.stop();
    console.table(table);
  }
}
