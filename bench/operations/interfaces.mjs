import path from 'node:path';
import { openBrowser } from '../../test/support/browser.mjs';
import { cliIn } from '../../test/support/cli.mjs';

export async function throughSdk(reins, { caller, rows }, watch) {
  const { Reins } = await import('../../dist/client/index.js');
  const sdk = new Reins({ url: reins.url, key: caller.key });
  const turn = (at) => ({ user: `user-${at}`, messages: [{ role: 'user', content: rows[at].input }] });
  const time = (name, work, runs) => watch.time('SDK', name, work, runs);
  await watch.aside(async () => {
    await time('the first render, with its download', () => sdk.render('main', turn(0)));
    await time('resolve', (at) => sdk.resolve('main', { user: `user-${at}` }), 200);
    await time('render', (at) => sdk.render('main', turn(at)), 200);
    await time('chat', (at) => sdk.chat('main', { ...turn(at), conversation: `chat-${at}` }), 200);
    await time('feedback', (at) => sdk.feedback({ conversation: `chat-${at}`, user: `user-${at}`, rating: 'up' }), 3);
    await sdk.close();
  });
}

export async function throughCli(reins, watch) {
  const env = { REINS_URL: reins.url, REINS_KEY: (await reins.key({ scope: 'deploy' })).key };
  const cli = cliIn(path.join(reins.data, 'project'), reins.data, env);
  const time = (name, line = name) =>
    watch.time('CLI', name, async () => {
      const { code, stdout, stderr } = await cli(line);
      // 1 is a finding of a check or a test.
      if (code > 1) throw new Error(`reins ${line}: ${stdout}${stderr}`);
    });
  const [prompt, corpus] = ['prompts/main.yaml', 'corpora/examples/large.jsonl'];
  await time('pull everything', 'pull');
  await time('pull', `pull ${prompt}`);
  await time('status');
  await time('check');
  cli.edit(corpus, '？', '吗？');
  await time('diff');
  await time('push a row', 'push');
  cli.edit(prompt, '{{ input.shop }}', '{{ input.shop }}。');
  await time('push');
  await time('test', 'test main');
  await time('release', 'release main');
  await time('rollback', 'rollback main');
  await time('export', 'export large --out rows.csv');
  await time('import', 'import rows.csv --corpus copy --kind examples');
  await time('export project', 'export --out project.zip');
}

/** Runs in the page: from following a link until the first frame with its heading and no placeholder. */
function follow(href) {
  const [started, before] = [performance.now(), document.querySelector('main h1')];
  window.next.router.push(href);
  return new Promise((resolve) => {
    (function look() {
      const heading = document.querySelector('main h1');
      const isDrawn =
        heading && heading !== before && !document.querySelector('main [role=status][aria-label^=Loading]');
      if (isDrawn || performance.now() - started > 30_000) resolve(performance.now() - started);
      else requestAnimationFrame(look);
    })();
  });
}

export async function throughPanel(reins, { canary }, watch) {
  const browser = await openBrowser(reins.url);
  const page = await browser.page(reins.admin);
  await page.goto('/connect', { waitUntil: 'networkidle' });
  const places = ['/', '/inbox', '/prompts', '/prompts/main', '/playground', '/releases', `/releases/${canary.id}`];
  for (const href of [
    ...places,
    '/ratios',
    '/alerts',
    '/turns',
    '/governance',
    '/connect',
    '/corpora',
    '/corpora/large',
  ]) {
    watch.note('Panel', href.includes(canary.id) ? 'release' : href, await page.evaluate(follow, href));
    await page.waitForTimeout(500);
  }
  await browser.close();
}
