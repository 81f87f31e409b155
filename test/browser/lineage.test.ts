import { describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt, ship } from '../support/ship.mjs';

const promptOf = (id, content) => ({ id, model: { use: 'practice/nearest' }, messages: [{ role: 'system', content }] });

describe.skipIf(!CHROMIUM)('lineage', () => {
  const panel = startPanel();

  test('from the graph to an upgrade report, and from a moment to the case book', async () => {
    const { reins, browser } = panel;
    const { admin } = reins;
    await savePrompt(admin, promptOf('tone', 'Be kind.'));
    await ship(admin, promptOf('售后/退款', '{% include "tone" %}'));
    const { id } = await ship(admin, promptOf('售后/退款', 'Be curt. {% include "tone" %}'));
    await ok(admin.post(`/releases/${id}/rollback`, { reason: 'Too curt' }));
    const page = await browser.page(admin);
    const click = (name, role = 'button') => page.getByRole(role, { name }).click();

    await page.goto('/governance?tab=lineage');
    await click('售后/退款');
    await page.getByText('rolled back to').waitFor();
    await click('Revision 2');
    await click('Compare with another version', 'link');
    await click('Run both');
    await hurry(page, page.getByRole('heading', { name: 'Gains' }).waitFor());

    await page.goto(`/governance?tab=moment&environment=staging&prompt=${encodeURIComponent('售后/退款')}`);
    await click('#2 · Live');
    await page.getByRole('link', { name: 'Release #2', exact: true }).waitFor();
    await click('Write up');
    expect(await page.getByLabel('Symptom').inputValue()).toBe('Too curt');
    await page.getByLabel('What we learned').fill('Keep the greeting');
    await click('Save');
    await page.getByRole('link', { name: 'See the release' }).waitFor();
    expect((await ok(admin.get('/write-ups?q=greeting'))).items).toMatchObject([{ releaseId: id }]);
    expect(browser.errors).toEqual([]);
  });
});
