import { beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { releaseToProduction, saveCorpus, savePrompt } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('a release in the panel', () => {
  const panel = startPanel();
  let reins, browser, business, engineer, app;
  beforeAll(async () => {
    ({ reins, browser } = panel);
    [business, engineer, app] = await Promise.all([
      // Holding both roles must not let her release alone.
      reins.as(['business', 'engineer'], 'Mei'),
      reins.as('engineer', 'Omar'),
      reins.key({ environment: 'production' }),
    ]);
    await saveCorpus(reins.admin, 'answers', [{ input: 'Can I return it?', output: 'Within seven days.' }]);
    const messages = [{ role: 'system', content: 'You answer for a shop.' }];
    await savePrompt(reins.admin, {
      id: 'support',
      model: { use: 'practice/nearest' },
      messages,
      examples: { corpus: 'answers' },
    });
    await releaseToProduction({ business, engineer }, 'support');
  });

  async function answer() {
    const body = { model: 'support', user: 'customer', messages: [{ role: 'user', content: 'Can I return it?' }] };
    return (await ok(app.post('/v1/chat/completions', body))).choices[0].message.content;
  }
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const see = (page, text) => page.getByText(text).first().waitFor();
  async function confirm(page, name, reason?) {
    const dialog = page.getByRole('dialog');
    if (reason) await dialog.getByRole('textbox').fill(reason);
    await press(dialog, name);
    await dialog.waitFor({ state: 'detached' });
  }

  test('an edit goes through both signatures, canary and live, and is rolled back', async () => {
    const mei = await browser.page(business);
    await mei.goto('/corpora/answers');
    await mei.locator('td[data-row="0"][data-column="1"]').click();
    await mei.keyboard.type('Within thirty days.');
    await mei.keyboard.press('Enter');
    await press(mei, 'Save');
    await see(mei, 'Saved, not yet live in 1 prompt');
    await press(mei, 'Release');
    await confirm(mei, 'Open the release', 'A longer return period');

    await press(mei, 'Run the sandbox');
    await hurry(mei, see(mei, 'No regression detected'));
    await press(mei, 'Sign');
    await confirm(mei, 'Sign');
    await see(mei, 'someone who made none must also sign');
    expect(await mei.getByRole('button', { name: /^(Sign|Start)$/ }).count()).toBe(0);
    const path = new URL(mei.url()).pathname;
    const { digest } = await ok(business.get(path));
    expect((await business.post(`${path}/signatures`, { as: 'engineer', digest })).status).toBe(409);
    expect((await business.post(`${path}/start`)).status).toBe(409);
    expect(await answer()).toContain('seven');

    const omar = await browser.page(engineer, {
      viewport: { width: 390, height: 780 },
      hasTouch: true,
      isMobile: true,
    });
    await omar.goto(path);
    await omar.locator('ins', { hasText: 'thirty' }).first().waitFor();
    await omar.getByRole('heading', { name: 'History' }).scrollIntoViewIfNeeded();
    const { x, y } = await omar.getByRole('button', { name: 'Sign', exact: true }).boundingBox();
    await omar.touchscreen.tap(x + 20, y + 20);
    await confirm(omar, 'Sign and start');
    await see(omar, 'Canary 50%');
    await press(omar, 'Promote');
    await confirm(omar, 'Promote now', 'The new terms start today');
    await see(omar, 'Live for every customer');
    expect(await answer()).toContain('thirty');
    expect(await omar.evaluate('document.documentElement.scrollWidth')).toBe(390);

    await hurry(mei, see(mei, 'Live for every customer'));
    await press(mei, 'Roll back');
    await confirm(mei, 'Roll back');
    await see(mei, 'Rolled back: no customer gets it');
    expect(await answer()).toContain('seven');
    expect(browser.errors).toEqual([]);
  });

  test('an admin changes a policy in plain words', async () => {
    const page = await browser.page(reins.admin);
    await page.goto('/settings/environments');
    await page.getByRole('switch', { name: 'Try it on a few customers first' }).last().click();
    await page.getByLabel('Steps, in percent').last().fill('10，40%');
    await press(page, 'Save');
    await expect
      .poll(async () => (await ok(reins.admin.get('/environments/staging'))).policy.canary?.steps, { timeout: 30_000 })
      .toEqual([10, 40]);
  });
});
