import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/build.mjs';
import { CHROMIUM, hurry, openBrowser } from '../support/browser.mjs';
import { launch } from '../support/reins.mjs';
import { createSession, ok } from '../support/session.mjs';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. Only colours differ in the dark. */
async function violations() {
  const axe = Reflect.get(window, 'axe');
  const light = await axe.run({ resultTypes: ['violations'] });
  document.documentElement.classList.add('dark');
  for (const transition of document.getAnimations()) transition.cancel();
  const dark = await axe.run({ resultTypes: ['violations'], runOnly: ['color-contrast'] });
  document.documentElement.classList.remove('dark');
  for (const transition of document.getAnimations()) transition.cancel();
  return [...light.violations, ...dark.violations].flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html}`),
  );
}

describe.skipIf(!CHROMIUM)('the demo', () => {
  let folder;
  let demo;
  let browser;
  let viewer;
  let accounts;
  let shops;

  beforeAll(async () => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));
    demo = await launch(path.join(ROOT, 'dist/demo.js'), [], {
      TMPDIR: folder,
      REINS_DATA: path.join(folder, 'real'),
      DATABASE_URL: 'not even an address',
    });
    browser = await openBrowser(demo.url);
    ({ accounts, shops } = (await ok(createSession(() => demo.url).get('/api/v1/demo'))).demo);
    viewer = await signIn('viewer');
  });
  afterAll(async () => {
    await browser?.close();
    await demo?.kill();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const emojiByBundle = async (prompt) =>
    (await ok(viewer.get(`/ratios?${new URLSearchParams({ prompt })}`))).items.map(({ ratios }) => ratios.emoji);

  async function signIn(wanted) {
    const member = createSession(() => demo.url);
    await ok(member.logIn(accounts.find(({ role }) => role === wanted)));
    return member;
  }

  async function sendCustomers(count, { prompt = shops[0].prompt, shop = shops[0], name = 'guest' } = {}) {
    const engineer = await signIn('engineer');
    const { key } = await ok(engineer.post('/keys', { name: 'test', scope: 'runtime', environment: 'production' }));
    const app = createSession(() => demo.url, { authorization: `Bearer ${key}` });
    const { items } = await ok(viewer.get(`/corpora/${encodeURIComponent(shop.examples)}/rows`));
    for (const [at, { input }] of items.slice(0, count).entries()) {
      const messages = [{ role: 'user', content: input }];
      await ok(app.post('/v1/chat/completions', { model: prompt, user: `${name}-${at}`, messages }));
    }
  }

  test.each(['coffee-support', '茶铺客服'])('%s is live, and its replies have emoji', async (prompt) => {
    const [{ count, total }] = await emojiByBundle(prompt);
    expect(count / total).toBeGreaterThan(0.3);
  });

  test('the guide leads from the emoji ratio to a rollback', async () => {
    const page = await browser.page();
    const guide = page.getByRole('region', { name: 'Demo guide' });
    const reach = (name) => guide.getByRole('heading', { name }).waitFor();
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    async function confirm(name, action = name) {
      await press(name);
      await press(action, page.getByRole('dialog'));
    }

    await page.goto('/');
    await press('Start the tour');
    await guide.getByRole('link', { name: 'See the chart' }).click();
    await guide.getByRole('link', { name: 'Find the cause' }).click();
    await guide.getByText('50 of the 60 examples have emoji').waitFor();
    await confirm('Remove the emoji', 'Apply');
    await press('Save');

    await reach('Open a release');
    await press('Release', guide);
    await press('Open the release');
    await press('Run the sandbox');
    await confirm('Sign');
    await press('Continue as Sam Rivera (Engineer)');
    await guide.getByRole('button', { name: 'Role: Engineer' }).waitFor();
    await confirm('Sign', 'Sign and start');

    // The demo's own customers reach the canary, but would take half a minute to give it enough replies.
    await expect.poll(async () => (await emojiByBundle('coffee-support'))[1]?.total).toBeGreaterThan(0);
    await sendCustomers(50);
    await hurry(page, reach('Roll back'));
    const [before, after] = await emojiByBundle('coffee-support');
    expect([before.count > 0, after.count, after.total >= 20]).toEqual([true, 0, true]);
    await press('Roll back');
    await page.getByRole('dialog').getByLabel('Reason').fill('Trying the way back');
    await press('Roll back', page.getByRole('dialog'));
    await guide.getByRole('link', { name: 'Read the audit log' }).click();
    await page.getByText('Sam Rivera rolled back release').waitFor();
    expect(browser.errors).toEqual([]);
    await browser.recycle(page);
  });

  test('the second story leads, in Chinese, from a change that no ratio sees to a canary that rolls back by itself', async () => {
    const shop = shops.find(({ language }) => language === 'zh');
    const customers = (name) => sendCustomers(60, { prompt: shop.salesPrompt, shop, name });
    await customers('earlier');
    const page = await browser.page(await signIn('business'), { locale: 'zh-CN' });
    const guide = page.getByRole('region', { name: '演示向导' });
    const reach = (name) => hurry(page, guide.getByRole('heading', { name }).waitFor());
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();

    await page.goto('/');
    await press('故事');
    await page.locator('[role^=menuitem]', { hasText: '没人在盯的变化' }).click();
    await guide.getByRole('link', { name: '打开发布' }).click();
    await press('开始沙盒测试');
    await reach('看看有何变化');
    await page.getByText('请加店长微信').first().waitFor();
    await page.getByRole('button', { name: '设为比率', exact: true }).first().click();

    await reach('假装没看见');
    await press('签字');
    await press('签字', page.getByRole('dialog'));
    await press('切换为 Sam Rivera（工程师）');
    await guide.getByRole('button', { name: '角色：工程师' }).waitFor();
    await press('签字');
    await press('签字并开始', page.getByRole('dialog'));
    await reach('看着灰度');

    // The demo's own customers would take a minute.
    for (const name of ['a', 'b', 'c']) await customers(name);
    await reach('它自己回滚了');
    expect(await guide.innerText()).toContain('请加店长微信');
    await guide.getByRole('link', { name: '查看图表' }).click();
    await page.getByText('最近符合的对话').waitFor();
    expect(browser.errors).toEqual([]);
    await browser.recycle(page);
  });

  test.each([
    ['en-US', '中文', '店铺'],
    ['zh-CN', 'English', 'Shop'],
  ])('in %s, changing the language keeps the shop', async (locale, other, menu) => {
    const page = await browser.page(viewer, { locale });
    await page.goto('/');
    await page.getByRole('button', { name: other }).click();
    await page.getByRole('button', { name: menu }).click();
    const shop = await page.locator('[role^=menuitem][aria-checked=true]').innerText();
    expect(/\p{sc=Han}/u.test(shop)).toBe(locale === 'zh-CN');
    await browser.recycle(page);
  });

  test('axe finds nothing on any page of the navigation, light or dark', async () => {
    const page = await browser.page(await signIn('admin'));
    await page.goto('/');
    // The content security policy would refuse a script tag.
    await page.evaluate(AXE);
    const found = [];
    const sidebar = ' inbox prompts corpora playground releases ratios alerts turns governance connect settings';
    const settings = 'members keys providers environments webhooks wechat alerts privacy plugins audit export account';
    const hrefs = [...sidebar.split(' '), ...settings.split(' ').map((name) => `settings/${name}`)].map(
      (to) => `/${to}`,
    );
    for (const href of hrefs) {
      const link = page.getByRole('navigation').locator(`a[href="${href}"]`);
      await link.click();
      await link.and(page.locator('[aria-current]')).waitFor();
      await page.locator('h1').waitFor();
      await page.waitForFunction(() => !document.querySelector('[role=status][aria-label^=Loading]'));
      found.push(...(await page.evaluate(violations)).map((violation) => `${href} ${violation}`));
    }
    expect(found).toEqual([]);
    const links = page.getByRole('navigation').getByRole('link');
    expect(await links.evaluateAll((all) => all.map((link) => link.getAttribute('href')))).toEqual(hrefs);
  });

  test('it leaves nothing behind', async () => {
    expect(fs.readdirSync(folder)).toContainEqual(expect.stringMatching(/^reins-demo-/));
    await demo.kill('SIGINT');
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
