import { describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('the quality gate in the panel', () => {
  const panel = startPanel();

  test('a business user fixes one finding, waives another and tries a question, and signers see the reason', async () => {
    const { reins, browser } = panel;
    await saveCorpus(reins.admin, '示例', [
      { input: '退货的运费谁承担', output: '我们承担😊' },
      { input: '这个药包治百病吗', output: '没有药能包治百病。' },
    ]);
    await savePrompt(reins.admin, {
      id: 'shop',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: '你是客服。' }],
      examples: '示例',
      style: { emoji_share: 0 },
      safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }],
    });
    const business = await reins.as('business');
    const page = await browser.page(business, { locale: 'zh-CN' });
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    await page.goto(`/corpora/${encodeURIComponent('示例')}`);
    await page.getByText('2 个问题须在发布前解决').waitFor();

    await press('去掉表情');
    await press('应用', page.getByRole('dialog'));
    await page.getByText('1 个问题须在发布前解决').waitFor();
    await press('豁免');
    await page.getByRole('dialog').getByRole('textbox').fill('这是在辟谣');
    await press('豁免', page.getByRole('dialog'));
    await page.getByText('没有发现问题').waitFor();

    await page.getByRole('tab', { name: '试问' }).click();
    await page.getByPlaceholder('输入客户可能会问的话').fill('运费怎么算');
    await page.getByText('模型会参考这 1 行').waitFor();

    const { id } = await ok(business.post('/releases', { prompt: 'shop', environment: 'production' }));
    const signer = await browser.page(reins.admin, { locale: 'zh-CN' });
    await signer.goto(`/releases/${id}`);
    await signer.getByText('这是在辟谣').waitFor();
    expect(browser.errors).toEqual([]);
  });
});
