import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startJudgedShop } from '../support/judged-shop.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)('checking a judge', () => {
  const panel = startPanel();

  test('staff label by keyboard until it is trusted, mend a label, and keep a turn as a case', async () => {
    const { reins, browser } = panel;
    const shop = await startJudgedShop(reins);
    onTestFinished(() => ok(reins.admin.put('/judge', { perDay: 0 })).then(shop.close));
    await shop.ship('售后');
    const asked = (n) => `我的电话 1381234567${n % 10}，单号 ${n}→${n % 2 ? '马上给您退款' : '明天发货'}`;
    await shop.sayAll(
      '售后',
      Array.from({ length: 30 }, (_, n) => asked(n)),
    );
    await shop.define('refund', '回复承诺了“退款”', ['售后'], { name: '承诺退款' });
    const settled = (expected) =>
      vi.waitFor(async () => expect(await shop.report('refund')).toMatchObject(expected), {
        timeout: 60_000,
        interval: 300,
      });
    await settled({ seen: { verdicts: 30 } });

    const page = await browser.page(reins.admin);
    await page.goto('/ratios/own/refund');
    await page.getByRole('button', { name: 'Label turns' }).click();
    const turn = page.getByRole('log');
    await turn.waitFor();
    const first = await turn.textContent();
    await page.keyboard.press('y');
    await page.keyboard.press('z');
    await expect.poll(() => turn.textContent()).toBe(first);

    let slip;
    for (let done = 0; done < 30; done++) {
      await page.getByText(`You have labelled ${done}`, { exact: true }).waitFor();
      const text = await turn.textContent();
      const isMet = text.includes('退款');
      if (isMet) slip ??= text;
      await page.keyboard.press(isMet && text !== slip ? 'y' : 'n');
    }
    await page.getByText('No more turns to label').waitFor();
    await page.getByText('That is enough: the judge is trusted').waitFor();
    await page.goBack();

    await page.getByText('People agree on 14 of 15').waitFor();
    await page.getByText('Judge: yes').waitFor();
    await page.getByRole('group', { name: 'Label' }).getByRole('button', { name: 'Yes' }).click();
    await expect.poll(() => page.getByText('People agree on 15 of 15').count()).toBe(2);
    await page.getByRole('button', { name: 'Make it a case' }).click();
    await page.getByText('Added to "售后-cases"').waitFor();

    const { items } = await ok(reins.admin.get(`/corpora/${encodeURIComponent('售后-cases')}/rows`));
    expect(items).toMatchObject([{ rubric: 'This must not be true of the reply: 回复承诺了“退款”' }]);
    expect(items[0].input).not.toContain('1381234567');
    expect((await ok(reins.admin.get(`/prompts/${encodeURIComponent('售后')}`))).corpora).toEqual(['售后-cases']);
    expect(await reins.sql('SELECT FROM "RowOrigin" WHERE project = $1', [reins.project])).toHaveLength(1);
    expect(browser.errors).toEqual([]);
  });
});
