import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM, openBrowser } from '../support/browser.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';

describe.skipIf(!CHROMIUM)('the inbox', () => {
  let reins;
  let bot;
  let shop;
  let browser;
  beforeAll(async () => {
    reins = await startReins({ panel: true });
    [bot, shop, browser] = await Promise.all([
      startBot(reins),
      startReceiver(reins.admin, 'shop', ['replies']),
      openBrowser(reins.url),
    ]);
  });
  afterAll(() => Promise.all([browser.close(), reins.stop(), bot.model.close(), shop.close()]));

  test('business staff confirm an action, and send a held reply in their own words', async () => {
    const parameters = { type: 'object', properties: { order: { type: 'string', title: '订单号' } } };
    const say = await bot.ship({
      actions: [{ name: 'refund', parameters, confirm: true, webhook: 'shop' }],
      output_contract: { banned_phrases: ['包治百病'], on_failure: 'review' },
    });
    await say('do refund {"order":"00420"}');
    expect((await say('包治百病吗', { conversation: 'c' })).content).not.toContain('包治百病');

    const page = await browser.page(await reins.as('business'), { locale: 'zh-CN' });
    await page.goto('/inbox');
    await page.getByText('订单号').waitFor();
    await page.getByRole('button', { name: '确认执行' }).click();
    await page.getByText('没有需要处理的动作').waitFor();
    await page.getByRole('tab', { name: '回复' }).click();
    await page.getByLabel('尚未发出的回复').fill('请遵医嘱。');
    await page.getByRole('button', { name: '发给客户' }).click();
    await page.getByText('没有待审的回复').waitFor();
    expect(shop.events.map(({ data }) => data)).toMatchObject([
      { args: { order: '00420' } },
      { reply: '请遵医嘱。', conversation: 'c' },
    ]);

    await say('好的', { conversation: 'c' });
    expect(bot.model.requests.at(-1).messages).toContainEqual({ role: 'assistant', content: '请遵医嘱。' });
  });

  test('an admin sees what a plugin may do before installing it', async () => {
    const page = await browser.page(reins.admin);
    await page.goto('/settings/plugins');
    await page.getByRole('button', { name: 'Install a plugin' }).click();
    await page.getByLabel('Name').fill('hours');
    await page.getByRole('button', { name: 'Start from an example' }).click();
    await page.getByRole('button', { name: 'Review permissions' }).click();
    await page.getByText('Write and change replies').waitFor();
    expect((await reins.admin.get('/plugins')).body.items).toEqual([]);
    await page.getByRole('button', { name: 'Allow and install' }).click();
    await expect
      .poll(async () => (await reins.admin.get('/plugins')).body.items)
      .toMatchObject([{ commands: ['hours'] }]);
    await page.getByRole('button', { name: 'More' }).click();
    await page.getByRole('menuitem', { name: 'Edit' }).click();
    expect(await page.getByLabel('Source').inputValue()).toContain('hours');
  });

  test('an admin tests a webhook, replaces its secret and removes it', async () => {
    const page = await browser.page(reins.admin);
    const choose = async (name) => {
      await page.getByRole('button', { name: 'More' }).click();
      await page.getByRole('menuitem', { name }).click();
    };
    await page.goto('/settings/webhooks');
    await page.getByRole('button', { name: 'Test' }).click();
    await page.getByText('shop answered in').waitFor();
    await choose('Edit');
    await page.getByText('Replace the signing secret').click();
    await page.getByRole('button', { name: 'Save' }).click();
    expect(await page.getByText('whsec_').textContent()).not.toBe(shop.secret);
    await page.getByRole('button', { name: 'Done' }).click();
    await choose('Remove');
    await page.getByRole('button', { name: 'Remove' }).click();
    await page.getByText('No webhooks yet').waitFor();
    expect(browser.errors).toEqual([]);
  });
});
