import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM } from '../support/browser.mjs';
import { startListener } from '../support/listeners.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)('alerts and privacy in the panel', () => {
  const panel = startPanel();
  let reins, bot, browser, chat, page;
  beforeAll(async () => {
    ({ reins, browser } = panel);
    [bot, chat] = await Promise.all([startBot(reins), startListener()]);
    page = await browser.page(reins.admin);
  });
  afterAll(() => Promise.all([bot.model.close(), chat.close()]));
  const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
  const soon = (read) => expect.poll(read, { timeout: 20_000 });

  test('an admin adds a chat and tunes a rule; an incident reaches the chat and Home', async () => {
    await page.goto('/settings/alerts');
    await press('Add a receiver');
    await page.getByLabel('Name').fill('on-call');
    await page.getByLabel('Address').fill(chat.url);
    await press('Save');
    await page.getByText('· Slack').waitFor();
    await page.getByLabel('Threshold: Emoji').fill('15');
    await page.keyboard.press('Enter');
    await soon(async () => (await ok(reins.admin.get('/alerts/rules'))).items[0].threshold).toBe(0.15);

    const say = await bot.ship({ id: 'support' });
    bot.model.reply('Sure 😊');
    await Promise.all(Array.from({ length: 20 }, () => say('hi', { user: 'alice' })));
    await ok(reins.admin.post('/alerts/check'));
    await soon(() => JSON.stringify(chat.requests)).toContain('emoji at 100%');
    await page.goto('/');
    await page.getByRole('link', { name: /support: emoji at 100%/ }).click();
    await page.waitForURL(/tab=triage/);
  });

  test('an own ratio has a rule to tune, and is in the weekly report', async () => {
    await ok(reins.admin.put('/ratio-definitions/sure', { name: 'Says <b>sure</b>', words: ['sure'] }));
    await page.goto('/settings/alerts');
    await page.getByLabel('Threshold: Says <b>sure</b>').fill('8');
    await page.keyboard.press('Enter');
    await soon(async () => (await ok(reins.admin.get('/alerts/rules'))).items.at(-1).threshold).toBe(0.08);
    await page.goto('/alerts?tab=report');
    await page.getByRole('row', { name: /Says <b>sure<\/b>.*100%/ }).waitFor();
    await page.getByText('No change was found').waitFor();
  });

  test("a customer's data is found, exported and erased", async () => {
    await page.goto('/settings/privacy');
    await page.getByLabel('Id', { exact: true }).fill('alice');
    await press('Find');
    const [download] = await Promise.all([page.waitForEvent('download'), press('Export')]);
    expect(JSON.parse(fs.readFileSync(await download.path(), 'utf8')).turns).toHaveLength(20);
    await press('Erase');
    await page.getByRole('dialog').or(page.getByRole('alertdialog')).getByRole('button', { name: 'Erase' }).click();
    await page.getByText('alice is erased').waitFor();
    expect(await reins.sql('SELECT FROM "Turn" WHERE project = $1', [reins.project])).toEqual([]);
    expect(browser.errors).toEqual([]);
  });
});
