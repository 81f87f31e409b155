import fs from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)('the providers page', () => {
  const panel = startPanel();
  let reins, mock, browser;
  beforeAll(async () => {
    ({ reins, browser } = panel);
    mock = await startMockProvider();
  });
  afterAll(() => mock.close());

  test('adds and tests a provider, then prices a model and switches it off', async () => {
    const page = await browser.page(reins.admin);
    const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
    await page.goto('/settings/providers');
    await press('Add provider');
    await page.getByLabel('Address').fill(mock.url);
    await page.getByLabel('API key').fill('sk-from-the-page');
    await press('Save');
    await page.getByText('Models offered: 1').waitFor();
    await page.getByLabel('Try a model').fill('mock');
    await press('Send');
    await page.getByText('openai/mock', { exact: true }).waitFor();
    expect(mock.requests.at(-1).headers.authorization).toBe('Bearer sk-from-the-page');
    await press('Done');

    await press('Set a price');
    const form = page.getByRole('dialog');
    for (const [label, value] of [
      ['Model', 'openai/mock'],
      ['Input', '2'],
      ['Output', '8'],
    ])
      await form.getByLabel(label, { exact: true }).fill(value);
    await press('Save');
    await page.getByRole('row', { name: 'openai/mock' }).getByRole('button', { name: 'More' }).click();
    await page.getByText('Switch off').click();
    await press('Switch off');
    await page.getByText('Switched off').waitFor();
    const { items } = await ok(reins.admin.get('/models'));
    expect(items).toMatchObject([{ model: 'openai/mock', switch: 'open', price: { input: 2, output: 8 } }]);
    expect(browser.errors).toEqual([]);
  });

  test('the project downloads as a zip that names its providers, without their keys', async () => {
    await ok(reins.admin.put('/providers/kept', { kind: 'openai', baseUrl: mock.url, apiKey: 'sk-kept' }));
    const page = await browser.page(reins.admin);
    await page.goto('/settings/export');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download' }).click(),
    ]);
    const providers = strFromU8(unzipSync(fs.readFileSync(await download.path()))['settings/providers.yaml']);
    expect(providers).toContain('id: kept');
    expect(providers).not.toContain('sk-');
  });
});
