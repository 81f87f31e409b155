import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ageTurns } from '../support/age-turns.mjs';
import { CHROMIUM } from '../support/browser.mjs';
import { casesOf, numbered, oftenSaying, startDriftingShop, usualReply, WECHAT } from '../support/drifting-shop.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('what changed', () => {
  const panel = startPanel();
  const models = { wechat: oftenSaying(WECHAT), upstream: usualReply };
  let shop;
  beforeAll(async () => {
    shop = await startDriftingShop(panel.reins, models);
  });
  afterAll(() => shop.close());
  const definitions = async () => (await ok(panel.reins.admin.get('/ratio-definitions'))).items;

  test('a signer reads a new phrase in Chinese, makes it a ratio, and opens the examples that teach it', async () => {
    const { reins, browser } = panel;
    await shop.saveCases('cases', casesOf(60));
    await shop.ship('shop', { cases: 'cases' });
    const taught = { input: '有优惠吗', output: `有的，${WECHAT}` };
    await saveCorpus(reins.admin, 'examples', [{ input: '几点开门', output: '九点' }, taught]);
    const release = await shop.test('shop', { model: 'wechat', cases: 'cases', examples: 'examples' });

    const page = await browser.page(await reins.as('business'), { locale: 'zh-CN' });
    await page.goto(release);
    await page.getByRole('note').filter({ hasText: WECHAT }).getByRole('button', { name: '查看例子' }).click();
    await page.locator('mark', { hasText: WECHAT }).first().waitFor();
    await page.getByRole('button', { name: '设为比率' }).first().click();
    await page.getByRole('link', { name: '查看图表' }).waitFor();
    expect(await definitions()).toMatchObject([{ name: { zh: `出现“${WECHAT}”` }, prompts: ['shop'], worse: 'up' }]);

    await page.getByRole('link', { name: '“examples”的 1 条示例' }).click();
    await page.locator('td', { hasText: taught.output }).waitFor();
    expect(await page.locator('td', { hasText: '九点' }).count()).toBe(0);

    await page.goto(release.replace('releases', 'reports'));
    await page.locator('mark', { hasText: WECHAT }).first().waitFor();
    expect(await page.getByText('设为比率').count()).toBe(0);
    expect(browser.errors).toEqual([]);
  });

  test("an app's own prompt is compared day against day, and a phone number becomes a ratio only once confirmed", async () => {
    const { reins, browser } = panel;
    const serve = () =>
      shop.serve(
        'upstream',
        numbered(75, (at) => `请问 ${at}`),
        { system: 'You answer for a shop.' },
      );
    await serve();
    await ageTurns(reins, 1, `project = '${reins.project}'`);
    models.upstream = oftenSaying('有事请打电话13812345678');
    await serve();
    const [{ id }] = (await ok(reins.admin.get('/observed-prompts'))).items;

    const page = await browser.page(reins.admin);
    await page.goto(`/observed-prompts/${id}`);
    await page.getByRole('link', { name: 'What changed this week' }).click();
    await page.getByText('Too few replies to compare').waitFor();
    await page.getByRole('button', { name: 'Compare today with yesterday' }).click();
    await page.getByText('The provider may have changed its model').waitFor();
    const finding = page.getByRole('listitem').filter({ has: page.locator('mark', { hasText: '电话' }) });
    await finding.getByRole('button', { name: 'Watch as a ratio' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'watch it' }).click();
    await finding.getByText('Watched as a ratio').waitFor();
    await page.reload();
    await finding.getByRole('link', { name: 'See its chart' }).waitFor();
    expect(browser.errors).toEqual([]);
  });
});
