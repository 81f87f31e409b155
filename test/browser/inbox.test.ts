import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { KEYS, startMockWechat } from '../support/mock-wechat.mjs';
import { startPanel } from '../support/panel.mjs';
import { startReceiver } from '../support/receiver.mjs';

describe.skipIf(!CHROMIUM)('the inbox', () => {
  const panel = startPanel();
  let reins;
  let bot;
  let shop;
  let browser;
  beforeAll(async () => {
    ({ reins, browser } = panel);
    [bot, shop] = await Promise.all([startBot(reins), startReceiver(reins.admin, 'shop', ['replies'])]);
  });
  afterAll(() => Promise.all([bot.model.close(), shop.close()]));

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

  test.each([
    ['en-US', 'Confirm and run', 'No longer waiting'],
    ['zh-CN', '确认执行', '已不再等待处理'],
  ])('in %s, a second click without moving pays no second refund', async (locale, name, gone) => {
    const say = await bot.ship({
      actions: [{ name: 'refund', parameters: { type: 'object' }, confirm: true, webhook: 'shop' }],
    });
    for (const user of ['ann', 'bob']) await say(`do refund {"order":"${user} ${locale}"}`, { user });
    const before = shop.events.length;
    const page = await browser.page(reins.admin, { locale });
    await page.goto('/inbox');
    const buttons = page.getByRole('button', { name });
    const [first, second] = [await buttons.first().boundingBox(), await buttons.last().boundingBox()];
    await buttons.first().click();
    await page.getByText(gone).waitFor();
    await page.mouse.click(first.x + first.width / 2, first.y + first.height / 2);
    expect([await buttons.boundingBox(), shop.events.length - before]).toEqual([second, 1]);
    await buttons.click();
    await expect.poll(() => shop.events.length - before).toBe(2);
  });

  test('an admin connects a WeChat account, and adds the action that sends a price list', async () => {
    const wechat = await startMockWechat();
    await bot.ship({ id: 'presales' });
    const page = await browser.page(reins.admin, { locale: 'zh-CN' });
    const pick = async (label, name) => {
      await page.getByRole('combobox', { name: label }).click();
      await page.getByRole('option', { name }).click();
    };
    await page.goto('/settings/wechat');
    await page.getByRole('button', { name: '接入账号' }).click();
    await page.getByRole('button', { name: '通过代理访问微信' }).click();
    const { corpId, secret, token, aesKey } = KEYS;
    const typed = {
      接口地址: wechat.url,
      名称: '售前',
      '企业 ID': corpId,
      Secret: secret,
      Token: token,
      EncodingAESKey: aesKey,
    };
    for (const [label, text] of Object.entries(typed)) await page.getByLabel(label, { exact: true }).fill(text);
    await pick('提示词', 'presales');
    await page.getByRole('button', { name: '保存并继续' }).click();
    const address = await page.getByText('/wechat/').textContent();
    await page.getByRole('button', { name: '检查连接' }).click();
    await pick('选择客服账号', '小店客服');
    await page.getByText('接待中').waitFor();
    wechat.write('ann', '在吗');
    await wechat.callBack(address);
    await page.getByRole('tab', { name: '文件' }).click();
    await page.getByRole('button', { name: '发送报价单' }).click();
    await page.getByText('动作已保存到提示词').waitFor();
    await page.getByRole('tab', { name: '消息' }).click();
    await hurry(page, page.getByText('已回复').waitFor());
    expect(wechat.customer('ann').got).toEqual(['re: 在吗']);
    wechat.close();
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
