import { beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';

const WORDS = {
  'en-US': {
    bad: 'Bad ratings',
    escalation: 'Escalation',
    p95: 'p95 latency',
    errors: 'Errors',
    turns: 'Turns',
    why: 'Why?',
    cause: 'Cause: the model',
    perThousand: 'For 1,000 turns',
    noPrice: 'have no price',
    findCause: 'Find the cause',
  },
  'zh-CN': {
    bad: '差评率',
    escalation: '转人工率',
    p95: 'P95 响应时间',
    errors: '错误',
    turns: '对话轮次',
    why: '查原因',
    cause: '问题出在：模型',
    perThousand: '每千轮费用',
    noPrice: '的轮次没有价格',
    findCause: '排查原因',
  },
};

describe.skipIf(!CHROMIUM)('figures, when a provider fails after a harmless release', () => {
  const panel = startPanel();

  beforeAll(async () => {
    const { reins } = panel;
    const bot = await startBot(reins);
    const app = await reins.key();
    await ok(reins.admin.patch('/models/mock%2Fchat', { price: { input: 100, output: 200 } }));
    bot.model.reply(({ messages }) => {
      const said = messages.at(-1).content;
      return said === '坏了' ? { status: 503 } : { text: '好的', afterMs: said === '很慢' ? 600 : 0 };
    });
    let say = await bot.ship({ id: 'shop' });
    const times = async (count, text) => {
      for (let at = 0; at < count; at++) await say(text).catch(() => {});
    };
    await times(20, '你好');
    say = await bot.ship({ id: 'shop', messages: [{ role: 'system', content: '你是客服。' }] });
    await times(28, '你好');
    await Promise.all(Array.from({ length: 5 }, () => say('很慢')));
    await ok(app.post('/v1/feedback', { requestId: (await say('很差')).requestId, rating: 1 }));
    await ok(app.post('/v1/feedback', { requestId: (await say('找人')).requestId, escalated: true }));
    await times(25, '坏了');
    await bot.model.close();
  }, 60_000);

  describe.each(Object.entries(WORDS))('in %s', (locale, words) => {
    const cardOf = (page, name) =>
      page.locator('header', { has: page.getByRole('heading', { name, exact: true }) }).locator('..');
    const open = async (path) => {
      const page = await panel.browser.page(panel.reins.admin, { locale });
      await page.goto(path);
      return page;
    };

    test('a model shows its failures and its cost, and is named as the cause', async () => {
      const page = await open('/ratios?model=mock/chat');
      const card = cardOf(page, words.errors);
      await card
        .getByText(/^31(\.\d)?%$/)
        .first()
        .waitFor();
      await card.getByRole('link', { name: words.why }).click();
      await page.getByText(words.cause).waitFor();

      await page.goto('/ratios?tab=cost');
      await page.getByText(words.perThousand).locator('..').getByText('2.75').waitFor();
      expect(await page.getByText(words.noPrice).count()).toBe(0);
    });

    test.each([
      ['feedback', 'bad', '很差'],
      ['health', 'escalation', '找人'],
      ['health', 'p95', '很慢'],
    ])('a point of %s: %s opens its own turns, and a trace leads back to them', async (tab, name, question) => {
      const { items } = await ok(panel.reins.admin.get(`/turns?text=${question}`));
      const minute = Math.floor(Date.parse(items[0].startedAt) / 60_000) * 60_000;
      const [from, to] = [minute, minute + 60_000].map((time) => new Date(time).toISOString());
      const page = await open(`/ratios?${new URLSearchParams({ tab, from, to })}`);
      const chart = cardOf(page, words[name]).locator('.recharts-wrapper');
      await chart.hover();
      await chart.locator('.recharts-tooltip-wrapper b').waitFor();
      await chart.click();
      await page.waitForURL(/\/turns\?/);
      await page.getByRole('link', { name: question }).first().waitFor();
      expect(await page.locator('tbody tr').filter({ hasNotText: question }).count()).toBe(0);

      const list = page.url();
      await page.getByRole('link', { name: question }).first().click();
      await page.waitForURL(/\/turns\/./);
      await page.locator('main header').getByRole('link', { name: words.turns }).click();
      await page.waitForURL(list);
    });

    test('the weekly report prints alone, and leads to the ratio that it names', async () => {
      const page = await open('/alerts?tab=report');
      const link = page.getByRole('link', { name: words.findCause });
      await link.waitFor();
      await page.emulateMedia({ media: 'print' });
      expect(await page.locator('a:visible, button:visible, select:visible').count()).toBe(0);
      expect(await page.getByText(/25 (of|\/) 80/).isVisible()).toBe(true);
      await page.emulateMedia({ media: 'screen' });
      await link.click();
      await page.getByText(words.cause).waitFor();
      expect(page.url()).toContain('ratio=error');
      expect(panel.browser.errors).toEqual([]);
    });
  });
});
