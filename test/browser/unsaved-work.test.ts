import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, ship, upload } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('work that is not saved yet', () => {
  const panel = startPanel();
  let admin, bot, release, page;
  beforeAll(async () => {
    admin = panel.reins.admin;
    bot = await startBot(panel.reins);
    const messages = [{ role: 'system', content: 'Be brief.' }];
    release = await ship(admin, { id: 'shop', model: { use: 'mock/chat' }, messages });
  });
  afterEach(() => expect(panel.browser.errors).toEqual([]));
  afterAll(() => bot.model.close());

  describe.each(['en-US', 'zh-CN'])('in %s', (locale) => {
    const t = (en, zh) => (locale === 'en-US' ? en : zh);
    const button = (name) => page.getByRole('button', { name, exact: true }).last();
    async function open(path) {
      page = await panel.browser.page(admin, { locale });
      await page.goto(path);
    }

    test('two people edit a write-up, and both are kept', async () => {
      const { id } = await ok(admin.post('/write-ups', { release: release.id }));
      await open(`/governance?tab=case-book&entry=${id}`);
      await button(t('Edit', '编辑')).click();
      await page.getByLabel(t('What we learned', '经验')).fill('保留问候语');
      await ok(admin.patch(`/write-ups/${id}`, { base: 1, symptom: 'Too curt' }));
      await button(t('Save', '保存')).click();
      await expect
        .poll(() => ok(admin.get(`/write-ups/${id}`)), { timeout: 20_000 })
        .toMatchObject({ lesson: '保留问候语', symptom: 'Too curt', revision: 3 });
    });

    test('Escape asks when only a choice has changed, and not once it is changed back', async () => {
      await open('/settings/members');
      await page.getByRole('button', { name: t(/^Invite/, /^邀请/) }).click();
      const box = page.getByRole('dialog').getByRole('checkbox').first();
      await box.click();
      await page.keyboard.press('Escape');
      await button(t('Keep editing', '继续编辑')).click();
      await box.click();
      await page.keyboard.press('Escape');
      await expect.poll(() => page.getByRole('dialog').count(), { timeout: 20_000 }).toBe(0);
    });

    test("a second copy of an export asks before it undoes the first one's changes", async () => {
      const id = `faq-${locale}`;
      await saveCorpus(admin, id, [
        { input: '包邮吗', output: '满99包邮' },
        { input: '几天到', output: '三天' },
      ]);
      const exported = String(await ok(admin.get(`/corpora/${id}/export`)));
      await ok(upload(admin, id, new File([exported.replace('满99', '满59')], 'faq.csv')));
      await open(`/corpora/${id}`);
      await page.getByRole('button', { name: t(/^Import/, /^导入/) }).click();
      const buffer = Buffer.from(exported.replace('三天', '两天'));
      await page.locator('input[type=file]').last().setInputFiles({ name: 'faq.csv', mimeType: 'text/csv', buffer });
      await page.getByText(t('may be another copy', '另一份副本')).waitFor();
      await page.getByRole('radio', { name: t('Theirs', '对方的') }).check();
      await page.getByRole('dialog').locator('[type=submit]').click();
      const outputs = async () => (await ok(admin.get(`/corpora/${id}/rows`))).items.map(({ output }) => output);
      await expect.poll(outputs, { timeout: 20_000 }).toEqual(['满59包邮', '两天']);
    });
  });
});
