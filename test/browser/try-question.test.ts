import { describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('"Try a question"', () => {
  const panel = startPanel();

  test('says why meaning was not used, in the language of the reader', async () => {
    const { admin } = panel.reins;
    await saveCorpus(admin, 'faq', [{ input: 'When do you open', output: 'At nine.' }], 'knowledge');
    await savePrompt(admin, {
      id: 'shop',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: 'Help.' }],
      knowledge: { corpus: 'faq', embeddings: 'absent/model' },
    });
    const { note } = (await ok(admin.post('/corpora/faq/search', { question: 'open' }))).embeddings;
    for (const [locale, name] of Object.entries({ 'en-US': 'Try a question', 'zh-CN': '试问' })) {
      const page = await panel.browser.page(admin, { locale });
      await page.goto('/corpora/faq');
      await page.getByText(name, { exact: true }).click();
      await page.getByRole('searchbox').last().fill('open');
      await page.getByText(note[locale.slice(0, 2)]).waitFor();
    }
    expect(panel.browser.errors).toEqual([]);
  });
});
