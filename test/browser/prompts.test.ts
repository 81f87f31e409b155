import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { EXAMPLE_PROMPT } from '../support/example-prompt.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt, ship } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('prompts in the panel', () => {
  const panel = startPanel();
  let [reins, browser] = [];
  beforeAll(() => {
    ({ reins, browser } = panel);
  });
  afterAll(() => expect(browser.errors).toEqual([]));
  const button = (within, name) => within.getByRole('button', { name, exact: true });
  const savedText = async (id) => (await ok(reins.admin.get(`/prompts/${id}`))).source;

  test('a new user with no provider gets from "New prompt" to a reply without seeing YAML', async () => {
    const page = await browser.page(await reins.as('business'), { locale: 'zh-CN' });
    await page.goto('/prompts');
    await page.getByText('还没有提示词').waitFor();
    await button(page, '新建提示词').click();
    await page.getByLabel('ID').fill('售后/退款');
    await button(page, '创建').click();
    await page.getByLabel('以客户的身份提问').fill('能退货吗');
    await page.keyboard.press('Enter');
    await page.getByRole('log').getByText('签收后七天内').waitFor();
    expect(await page.locator('body').innerText()).not.toMatch(/messages:|practice\/nearest|[0-9a-f]{8}/);
  });

  test("the form keeps comments and fields, the draft outlives its tab, and a colleague's save is merged in", async () => {
    await ok(reins.admin.put('/prompts/support', { source: EXAMPLE_PROMPT }));
    const first = await browser.page(reins.admin);
    await first.goto('/prompts/support');
    await first.getByLabel('Temperature').fill('');
    await first.getByLabel('Temperature').pressSequentially('0.75');
    await first.getByRole('textbox', { name: 'Words' }).fill('根治，100');
    await first.keyboard.press('Enter');
    await first.getByText('Unsaved draft').waitFor();
    await first.close();

    const theirs = EXAMPLE_PROMPT.replace('per_day: 3', 'per_day: 5');
    await ok(reins.admin.put('/prompts/support', { source: theirs, base: 1 }));
    const page = await first.context().newPage();
    await page.goto('/prompts/support');
    await button(page, 'Combine changes').click();
    await page.getByRole('dialog').getByText('3 → 5').waitFor();
    await button(page.getByRole('dialog'), 'Combine changes').click();
    await button(page, 'Save').click();
    await page.getByText('temperature 0.3 → 0.75').waitFor();
    await button(page.getByRole('dialog'), 'Save').click();
    await page.getByText('Saved as revision 3').waitFor();
    const mine = theirs
      .replace('temperature: 0.3', 'temperature: 0.75')
      .replace('[包治百病]', '[ 包治百病, 根治, "100" ]');
    expect(await savedText('support')).toBe(mine);

    await page.getByRole('radio', { name: 'YAML' }).click();
    await page.getByRole('textbox', { name: 'Prompt file' }).press('Control+End');
    await page.keyboard.type('memroy: {}');
    await page.getByText('Did you mean "memory"?').waitFor();
    expect(await page.locator('.cm-lintRange-error').innerText()).toBe('memroy');
  });

  test('a prompt is restored, downloaded, duplicated, and its copy deleted', async () => {
    const prompt = (content) => ({
      id: 'menu',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content }],
    });
    await savePrompt(reins.admin, prompt('First'));
    const first = await savedText('menu');
    await savePrompt(reins.admin, prompt('Second'));
    const page = await browser.page(reins.admin);
    async function choose(name) {
      await button(page.getByRole('main'), 'More').first().click();
      await page.getByRole('menuitem', { name }).click();
    }
    await page.goto('/prompts/menu?tab=history&revision=1');
    await page.getByRole('button', { name: /^Restore/ }).click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Restore/ })
      .click();
    await page.getByText('Saved as revision 3').waitFor();
    async function downloaded() {
      const [download] = await Promise.all([page.waitForEvent('download'), choose('Download')]);
      return fs.readFileSync(await download.path(), 'utf8');
    }
    // The page reads the restored text just after it has said so.
    await expect.poll(downloaded).toBe(first);

    await choose('Duplicate');
    await page.getByRole('dialog').getByLabel('Name').fill('Menu copy');
    await button(page, 'Create').click();
    await page.getByRole('heading', { name: 'Menu copy' }).waitFor();
    expect(await savedText('menu-copy')).toContain('First');
    const confirmDeletion = () =>
      page
        .getByRole('dialog')
        .getByRole('button', { name: /^Delete/ })
        .click();

    // A failure shows even when its dialog has been closed meanwhile, and the keyboard carries on where it was.
    const held = new Promise((resolve) =>
      page.route('**/api/**/menu-copy', (route) =>
        route.request().method() === 'DELETE' ? resolve(route) : route.continue(),
      ),
    );
    await choose('Delete');
    await confirmDeletion();
    await button(page, 'Cancel').click();
    await expect.poll(() => page.locator(':focus[aria-haspopup=menu]').count()).toBe(1);
    await (await held).fulfill({
      status: 409,
      contentType: 'application/problem+json',
      json: { code: 'in_use', cause: 'Refused late' },
    });
    await page.getByText('Refused late').waitFor();
    await page.unrouteAll();

    await choose('Delete');
    await confirmDeletion();
    await page.waitForURL('**/prompts');
    expect((await reins.admin.get('/prompts/menu-copy')).status).toBe(404);
    await page.goBack();
    expect(page.url()).not.toContain('menu-copy');
  });

  test('the playground has a field for each variable, and answers as draft and as live', async () => {
    const prompt = (content, more) => ({
      id: 'pair',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content }],
      ...more,
    });
    await ship(reins.admin, prompt('{{ input.城市 }}/{{ input["订单 编号"] }}'));
    await savePrompt(
      reins.admin,
      prompt('{{ input.城市 }}', {
        safety_constraints: [{ type: 'prohibited_words', words: ['赌博'], reply: '无法回答' }],
      }),
    );
    const page = await browser.page(reins.admin);
    await page.goto('/playground?prompt=pair');
    await page.getByLabel('城市').fill('成都');
    await page.getByLabel('订单 编号').fill('007');
    await page.getByLabel('Write as a customer').fill('赌博');
    await button(page, 'Send').click();
    await button(page, 'Details').nth(1).waitFor();
    expect(await page.getByText('无法回答').count()).toBe(1);
    expect(await page.getByText(/^Prohibited words/).count()).toBe(1);
    await button(page, 'Details').nth(1).click();
    await page.getByText('成都/007').waitFor();
  });

  test('staff import a sheet of prompts, and see first what is not carried over', async () => {
    const page = await browser.page(reins.admin, { locale: 'zh-CN' });
    await page.goto('/prompts');
    await button(page, '导入').click();
    await page.locator('input[type=file][multiple]').setInputFiles([
      {
        name: '话术.csv',
        mimeType: 'text/csv',
        buffer: Buffer.from('名称,提示词,负责人\n催发货,你负责安抚 {客户},小王'),
      },
      { name: 'bad.prompt', mimeType: 'text/plain', buffer: Buffer.from('Hi\n{{#if vip}}') },
    ]);
    await page.getByText('“负责人”列未导入。').waitFor();
    await page.getByRole('region', { name: '无法导入' }).getByText('bad.prompt 第 2 行').waitFor();
    await button(page, '导入 1 项').click();
    await page
      .getByRole('dialog')
      .getByRole('link', { name: /催发货/ })
      .click();
    await page.waitForURL(`**/prompts/${encodeURIComponent('催发货')}`);
    expect(await savedText('催发货')).toContain('你负责安抚 {客户}');
  });
});
