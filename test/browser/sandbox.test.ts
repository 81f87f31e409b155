import { describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, ship } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('variants and the sign-off report', () => {
  const panel = startPanel();

  test('a picked variant is run, tried, held for changes and printed', async () => {
    const { reins, browser } = panel;
    const { admin } = reins;
    const rows = Array.from({ length: 6 }, (_, at) => ({ input: `Where is parcel ${at}`, output: `On van ${at}` }));
    await saveCorpus(admin, 'examples', rows);
    await saveCorpus(admin, 'cases', rows, 'cases');
    const messages = [{ role: 'system', content: 'Help the customer.' }];
    await ship(admin, {
      id: 'post',
      model: { use: 'practice/nearest' },
      messages,
      examples: 'examples',
      cases: 'cases',
    });

    const page = await browser.page(admin);
    const dialog = page.getByRole('dialog');
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    await page.goto('/prompts/post?tab=variants');
    await press('Make variants');
    await page.getByLabel('Goal').fill('Be brief');
    await press('Make variants', dialog);
    await hurry(page, page.getByText('States the goal').first().click());
    await press('Save as a draft');
    await page.getByRole('table').getByText('Saved as revision 2').waitFor();

    const { id } = await ok(admin.post('/releases', { prompt: 'post', environment: 'staging' }));
    await page.goto(`/releases/${id}`);
    await press('Run');
    await press('Run', dialog);
    await hurry(page, page.getByText('No regression detected').waitFor());
    await press('Try your own');
    await dialog.getByRole('textbox').fill('Where is parcel 3');
    await press('Send');
    await dialog.getByText('On van 3').nth(1).waitFor();
    await press('Close', dialog);
    await page.getByPlaceholder('Write a comment').fill('Too curt');
    await press('Ask for changes');
    await page.getByText('asked for changes. Make them').waitFor();

    await page.getByRole('link', { name: 'Print' }).click();
    await page.getByRole('heading', { name: 'Sign-off report' }).waitFor();
    for (const text of ['What this run cannot detect', 'Too curt']) await page.getByText(text).waitFor();
    expect(browser.errors).toEqual([]);
  });
});
