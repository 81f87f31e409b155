import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM, openBrowser } from '../support/browser.mjs';
import { KEYS } from '../support/mock-wechat.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ADMIN, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)('an install that has lost its secret', () => {
  let reins, browser, bot, shop, channel;
  beforeAll(async () => {
    reins = await startReins({ panel: true });
    const { admin } = reins;
    [browser, bot, shop] = await Promise.all([openBrowser(reins.url), startBot(reins), startReceiver(admin, 'shop')]);
    await bot.ship({ id: 'support', actions: [{ name: 'refund', webhook: 'shop' }] });
    await ok(admin.patch('/models/mock%2Fchat', { price: { input: 1, output: 2 } }));
    const settings = { name: '小店客服', prompt: 'support', environment: 'staging', apiUrl: bot.model.url };
    channel = await ok(admin.post('/channels', { ...settings, ...KEYS }));
    fs.rmSync(path.join(reins.data, 'secret'));
    await reins.restart('SIGTERM');
    await ok(admin.logIn(ADMIN));
  });
  afterAll(() => Promise.all([browser.close(), reins.stop(), bot.model.close(), shop.close()]));

  test('Home names every key to enter again, and no page says that one works', async () => {
    const gaps = (await ok(reins.admin.get('/setup-gaps'))).items;
    expect(gaps.map(({ kind, name }) => `${kind} ${name}`)).toEqual(['key mock', 'secret shop']);
    const page = await browser.page(reins.admin);
    await page.goto('/');
    for (const line of ['Providers · mock', 'Webhooks · shop', 'WeChat · 小店客服'])
      await page.getByText(line).waitFor();

    await page.goto('/settings/providers');
    await page.getByRole('row', { name: 'mock/chat' }).getByText('Enter its key again').waitFor();
    expect(await page.getByText(/Key stored|^Serving$/).count()).toBe(0);

    await page.goto(`/settings/wechat?id=${channel.id}`);
    const warning = page.getByText('Its stored keys cannot be read');
    await warning.waitFor();
    await page.getByRole('button', { name: 'Edit', exact: true }).click();
    const form = page.getByRole('dialog');
    expect(await form.getByText('Leave it empty').count()).toBe(0);
    for (const [label, value] of Object.entries({
      Secret: KEYS.secret,
      Token: KEYS.token,
      EncodingAESKey: KEYS.aesKey,
    }))
      await form.getByLabel(label, { exact: true }).fill(value);
    await form.getByRole('button', { name: 'Save' }).click();
    await warning.waitFor({ state: 'detached' });
    expect(browser.errors).toEqual([]);
  });
});
