import { describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { saveCorpus, ship } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('from a chart to its cause', () => {
  const panel = startPanel();

  test('a ratio out of range leads to triage, to its turns, and to a replay against the cleaned examples', async () => {
    const { reins, browser } = panel;
    await saveCorpus(reins.admin, 'invoices', [{ input: '能开发票吗', output: '可以的😊' }]);
    await ship(reins.admin, {
      id: '售后/发票',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: '客服' }],
      examples: 'invoices',
      ratios: { emoji: { max: 0.1 } },
    });
    const app = await reins.key();
    await app.post('/v1/chat/completions', {
      model: '售后/发票',
      user: 'li',
      messages: [{ role: 'user', content: '能开发票吗' }],
    });
    await saveCorpus(reins.admin, 'invoices', [{ input: '能开发票吗', output: '可以，请提供抬头。' }]);

    const page = await browser.page(reins.admin);
    await page.goto('/ratios');
    await page.getByText('Outside 0%–10%').waitFor();
    await page.getByRole('link', { name: 'Why?' }).first().click();
    await page.getByText('Cause: what is served').waitFor();
    await page.getByRole('link', { name: 'Read the turns' }).click();
    await page.getByRole('link', { name: '能开发票吗' }).click();
    await page.getByRole('button', { name: 'Replay against the draft' }).click();
    const sheet = page.getByRole('dialog');
    await sheet.getByRole('button', { name: 'Replay', exact: true }).click();
    await sheet.getByText('Practice model').waitFor();
    expect(await sheet.textContent()).toContain('可以，请提供抬头。');
    expect(browser.errors).toEqual([]);
  });
});
