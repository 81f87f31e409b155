import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
import { CHROMIUM } from '../support/browser.mjs';
import { seatCommittee } from '../support/committee.mjs';
import { startPanel } from '../support/panel.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

const WORDS = {
  'en-US': {
    send: 'Send to the customer',
    partly: 'Sent, but not accepted by crm',
    leave: 'Leave it',
    history: 'History',
    sent: 'Sent',
    off: 'Switched off',
    rule: 'Emoji',
    motion: /^Motion \d/,
  },
  'zh-CN': {
    send: '发给客户',
    partly: '已发送，但 crm 未接收',
    leave: '不再补发',
    history: '历史记录',
    sent: '已发送',
    off: '已关闭',
    rule: '表情',
    motion: /号议案$/,
  },
};

describe.skipIf(!CHROMIUM)('what the panel says has happened', () => {
  const panel = startPanel();
  let admin, bot, app, crm, committee;
  beforeAll(async () => {
    admin = panel.reins.admin;
    [bot, app, crm, committee] = await Promise.all([
      startBot(panel.reins),
      startReceiver(admin, 'app', ['replies']),
      startReceiver(admin, 'crm', ['replies']),
      seatCommittee(panel.reins),
    ]);
    const policy = { sandbox: 'optional', signatures: { business: 0, engineer: 0 }, committee: 'never', canary: null };
    await ok(admin.patch('/environments/production', { policy }));
  });
  afterAll(() => Promise.all([bot.model.close(), app.close(), crm.close()]));

  describe.each(Object.entries(WORDS))('in %s', (locale, words) => {
    let page;
    beforeAll(async () => {
      page = await panel.browser.page(admin, { locale, timezoneId: 'Asia/Shanghai' });
    });
    const see = (text) => page.getByText(text, { exact: true }).first().waitFor();

    test('Home leads to a waiting reply, which is sent once though one webhook refuses it', async () => {
      const say = await bot.ship({
        id: `售后-${locale}`,
        output_contract: { banned_phrases: ['包治百病'], on_failure: 'review' },
      });
      bot.model.reply(obedient);
      app.answer();
      crm.answer(() => ({ status: 400 }));
      await say('包治百病吗');
      await page.goto('/');
      await page.locator('main a[href="/inbox"]').click();
      await page.getByRole('textbox').fill('请遵医嘱。');
      await page.getByRole('button', { name: words.send }).click();
      await see(words.partly);
      await page.getByRole('button', { name: words.leave }).click();
      await page.getByText(words.partly).waitFor({ state: 'detached' });
      await page.getByRole('tab', { name: words.history }).click();
      await page.getByRole('cell', { name: words.sent }).first().waitFor();
      expect(app.events).toHaveLength(1);
    });

    test('an alert whose rule is switched off says so', async () => {
      await ok(admin.patch('/alerts/rules/emoji', { enabled: true }));
      const say = await bot.ship({ id: `emoji-${locale}` });
      bot.model.reply('好的😊');
      await Promise.all(Array.from({ length: 20 }, () => say('hi')));
      await ok(admin.post('/alerts/check'));
      await page.goto('/settings/alerts');
      await Promise.all([
        page.waitForResponse('**/alerts/rules/emoji'),
        page.getByRole('switch', { name: words.rule }).first().click(),
      ]);
      await page.goto('/alerts');
      await page
        .getByRole('row', { name: `emoji-${locale}` })
        .getByText(words.off)
        .waitFor();
    });

    test('any moment names the motion that chose a release, and its voters', async () => {
      const releases = [];
      for (const content of ['Be brief.', 'Be warm.']) {
        await savePrompt(admin, {
          id: locale,
          model: { use: 'practice/nearest' },
          messages: [{ role: 'system', content }],
        });
        releases.push((await ok(admin.post('/releases', { prompt: locale, environment: 'production' }))).id);
      }
      const { id } = await ok(admin.post('/motions/choice', { releases }));
      for (const seat of ['architecture', 'product', 'legal'])
        await ok(committee[seat].post(`/motions/${id}/votes`, { vote: 'for', proposal: releases[0] }));
      await ok(admin.post(`/releases/${releases[0]}/start`));
      await page.goto(`/governance?tab=moment&prompt=${locale}`);
      expect(await page.getByRole('link', { name: words.motion }).getAttribute('href')).toContain(id);
      for (const name of ['Arun', 'Pia', '林岚']) await see(name);
    });

    // Chromium lays a date field out by its own language, which is English here: month, day, year.
    test.each([0, 250])('a date is taken as typed, at %i ms a key', async (delay) => {
      const asked = (name) => expect.poll(() => new URL(page.url()).searchParams.get(name));
      async function type(field, keys) {
        await field.click({ position: { x: 16, y: 16 } });
        await page.keyboard.type(keys, { delay });
      }
      await page.goto('/settings/audit');
      const from = page.locator('input[type=date]').first();
      for (const [keys, date] of [
        ['12252026', '2026-12-25'],
        ['01092027', '2027-01-09'],
      ]) {
        await type(from, keys);
        await asked('from').toBe(date);
        await from.blur();
        expect(await from.inputValue()).toBe(date);
      }
      await from.press('Backspace');
      await from.blur();
      await asked('from').toBe(null);

      await page.goto(`/governance?tab=moment&prompt=${locale}&at=2027-01-02T02:30:15.000Z`);
      const time = page.locator('input[type=datetime-local]');
      await type(time, '11232026');
      await asked('at').toBe('2026-11-23T02:30:15.000Z');
      await page.keyboard.type('094512P', { delay });
      await asked('at').toBe('2026-11-23T13:45:12.000Z');
      expect(panel.browser.errors).toEqual([]);
    });
  });
});
