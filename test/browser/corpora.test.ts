import fs from 'node:fs';
import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

const ID = '售后/话术';
const PATH = `/corpora/${encodeURIComponent(ID)}`;
const FILE = '客服话术\n\n问题;答案\n退货的运费谁承担;我们承担😊\n多久能退;七天内可退货\n能开发票吗;可以\n';

describe.skipIf(!CHROMIUM)('a member of staff who reads Chinese', () => {
  const panel = startPanel();
  let reins;
  let browser;
  let page;
  let colleague;
  const button = (name, on = page) => on.getByRole('button', { name, exact: true });
  const dialog = () => page.getByRole('dialog');
  const cell = (row, column) => page.locator(`td[data-row="${row}"][data-column="${column}"]`);
  const shown = (column) => page.locator(`td[data-column="${column}"]`).allTextContents();
  const saved = async () => (await ok(colleague.get(`${PATH}/rows`))).items;
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }
  async function save() {
    await button('保存').click();
    await button('放弃').waitFor({ state: 'detached' });
  }

  beforeAll(async () => {
    ({ reins, browser } = panel);
    colleague = await reins.as('business', '王强');
    page = await browser.page(await reins.as('business', '李娜'), { locale: 'zh-CN' });
  });
  afterAll(() => expect(browser.errors).toEqual([]));

  test('uploads a sheet, fixes what the gate finds, tries a question, and is offered a release', async () => {
    await page.goto('/corpora');
    await button('导入文件').click();
    await page
      .locator('[type=file]')
      .setInputFiles({ name: '话术.csv', mimeType: 'text/csv', buffer: iconv.encode(FILE, 'gb18030') });
    await page.getByText('导入后共 3 行').waitFor();
    await dialog().getByLabel('名称').fill(ID);
    await button('导入').click();
    await cell(2, 0).getByText('能开发票吗').waitFor();

    const messages = [{ role: 'system', content: '你是客服。' }];
    await savePrompt(colleague, {
      id: '客服',
      model: { use: 'practice/nearest' },
      messages,
      examples: ID,
      style: { emoji_share: 0 },
    });
    await page.reload();
    await button('去掉表情').click();
    await button('应用').click();
    await save();
    expect((await saved())[0].output).toBe('我们承担');
    await page.getByRole('tab', { name: '试问' }).click();
    const side = page.getByRole('complementary').last();
    await side.getByRole('searchbox').fill('退货运费谁出');
    await side.getByText('退货的运费谁承担').waitFor();
    await button('发布').first().waitFor();
  });

  test('types pinyin straight into a cell, where Enter picks the word and commits nothing', async () => {
    await cell(2, 1).click();
    const input = await page.context().newCDPSession(page);
    await input.send('Input.imeSetComposition', { text: 'tuikuan', selectionStart: 7, selectionEnd: 7 });
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await input.send('Input.insertText', { text: '退款' });
    const box = page.getByRole('textbox', { name: '回答 3' });
    // Safari sends the key after the composition has ended.
    await box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    expect([await box.inputValue(), await cell(2, 1).textContent()]).toEqual(['退款', '可以']);
    await expect.poll(() => press('Enter').then(() => cell(2, 1).textContent())).toBe('退款');
    await press('Control+z');
    await expect.poll(() => cell(2, 1).textContent()).toBe('可以');
  });

  test('pastes a block from Excel, copies with the keyboard, and finds the draft in a new tab', async () => {
    await button('添加一行').click();
    await page.evaluate(() => navigator.clipboard.writeText('包邮吗\t"满 99 元\r\n包邮"\r\n订单号\t00420\r\n'));
    await press('Control+v');
    await cell(4, 1).getByText('00420').waitFor();
    await press('Control+Home', 'ArrowRight', 'Control+c', 'ArrowDown', 'Shift+ArrowDown', 'Control+v');
    await expect.poll(() => shown(1)).toEqual(['我们承担', '我们承担', '我们承担', '满 99 元\n包邮', '00420', '']);
    await press('Control+z', 'Control+z', 'Control+y');
    await page.getByText('新增 2 行').waitFor();

    const context = page.context();
    await page.close();
    page = await context.newPage();
    await page.goto(PATH);
    await expect.poll(() => shown(1)).toEqual(['我们承担', '七天内可退货', '可以', '满 99 元\n包邮', '00420', '']);
  });

  test('types a row across with Tab, and deletes it from the menu', async () => {
    await cell(5, 0).click();
    await press('a', 'Tab', 'b', 'Enter', 'c', 'Escape');
    await page.getByRole('textbox', { name: '问题 7' }).waitFor();
    expect([await cell(5, 0).textContent(), await cell(5, 1).textContent()]).toEqual(['a', 'b']);
    await cell(5, 1).click({ button: 'right' });
    await page.getByRole('menuitem', { name: '删除 1 行' }).click();
    await page.getByText('共 5 行').waitFor();
  });

  test('searches in Chinese, and replaces after a preview', async () => {
    await page.getByRole('searchbox').fill('运');
    await page.getByText('显示 1 行，共 5 行').waitFor();
    await page.getByRole('searchbox').fill('');
    await cell(4, 0).waitFor();
    await button('查找和替换').click();
    await dialog().getByLabel('查找', { exact: true }).fill('七');
    await dialog().getByLabel('替换为').fill('十五');
    await dialog().locator('ins', { hasText: '十五' }).waitFor();
    await button('全部替换').click();
    await cell(1, 1).getByText('十五天内可退货').waitFor();
  });

  test("keeps a colleague's work, and chooses between both sides of a clash", async () => {
    const [, second, third] = await saved();
    const update = [
      { _id: second._id, cells: { output: '三十天内可退货' } },
      { _id: third._id, cells: { output: '可以开专票' } },
    ];
    await ok(colleague.patch(`${PATH}/rows`, { base: 2, update }));
    await button('保存').click();
    await dialog().getByText('三十天内可退货').waitFor();
    await dialog().getByRole('radio', { name: '你的' }).check();
    await button('保存', dialog()).click();
    await button('放弃').waitFor({ state: 'detached' });
    expect((await saved()).map(({ output }) => output)).toEqual([
      '我们承担',
      '十五天内可退货',
      '可以开专票',
      '满 99 元\n包邮',
      '00420',
    ]);
  });

  test('continues a row as a chat, comments on it, and restores an earlier revision', async () => {
    await cell(2, 0).click();
    await press('Shift+Enter');
    await page.getByText('王强 · 修改').waitFor();
    await page.getByPlaceholder('写下评论…').fill('请财务确认');
    await button('发表').click();
    await button('标记为已解决').waitFor();
    await button('再加一轮对话').click();
    await page.getByRole('textbox', { name: '客户' }).last().fill('多久寄出');
    await page.getByRole('textbox', { name: '机器人' }).last().fill('三天内');
    await save();
    const row = (await saved())[2];
    expect([...JSON.parse(row.history).map(({ content }) => content), row.input, row.output]).toEqual([
      '能开发票吗',
      '可以开专票',
      '多久寄出',
      '三天内',
    ]);

    await page.getByRole('tab', { name: '历史' }).click();
    await page.getByRole('button', { name: '修订 2' }).click();
    await button('恢复').click();
    await button('恢复', dialog()).click();
    await page.getByRole('tab', { name: '内容' }).click();
    await expect.poll(() => shown(1)).toEqual(['我们承担', '七天内可退货', '可以', '']);
  });

  test("makes a prompt from a sheet, and an edited export keeps a colleague's later rows", async () => {
    const path = `/corpora/${encodeURIComponent('售前/问答')}`;
    await saveCorpus(colleague, '售前/问答', [{ input: '多少钱', output: '99 元' }]);
    await page.goto(path);
    await button('导出').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'CSV' }).click(),
    ]);
    const buffer = Buffer.from(fs.readFileSync(await download.path(), 'utf8').replace('99 元', '88 元'));
    await ok(colleague.patch(`${path}/rows`, { base: 1, add: [{ cells: { input: '包邮吗', output: '包邮' } }] }));
    await page.reload();
    await button('导入文件').click();
    await page
      .locator('[type=file]')
      .setInputFiles({ name: download.suggestedFilename(), mimeType: 'text/csv', buffer });
    await page.getByText('导入后共 2 行').waitFor();
    await button('导入').click();
    await page.getByText('导入完成').waitFor();
    expect((await ok(colleague.get(`${path}/rows`))).items.map(({ output }) => output)).toEqual(['88 元', '包邮']);

    await button('用它新建提示词').click();
    await button('创建').click();
    await page.getByLabel('以客户的身份提问').fill('这个多少钱');
    await press('Enter');
    await page.getByRole('log').getByText('88 元').waitFor();
  });

  test('corrects a real reply and keeps it as an example, with the phone number masked', async () => {
    await ship(colleague, {
      id: '客服',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: '你是客服。' }],
      examples: ID,
    });
    const app = await reins.key();
    const { headers } = await app.post('/v1/chat/completions', {
      model: '客服',
      messages: [{ role: 'user', content: '我的电话是13812345678，能开发票吗' }],
    });
    const turn = `/turns/${headers.get('x-request-id')}`;
    await expect.poll(async () => (await colleague.get(turn)).status).toBe(200);
    await page.goto(turn);
    await button('加入语料').click();
    await dialog().getByRole('textbox', { name: '机器人' }).fill('可以，稍后打13912345678');
    await dialog().getByText('也会被打码').waitFor();
    await button('加入').click();
    await dialog().waitFor({ state: 'detached' });
    const added = (await saved()).at(-1);
    expect(added).toMatchObject({ input: expect.stringContaining('能开发票吗'), output: '可以，稍后打*******5678' });
    expect(added.input).not.toContain('13812345678');
  });

  test('edits several rows at once, and fills down', async () => {
    await saveCorpus(
      colleague,
      'bulk',
      ['甲', '乙', '丙'].map((input) => ({ input, output: `${input}有货` })),
    );
    await page.goto('/corpora/bulk');
    async function onRows(first, action) {
      await cell(first, 1).click();
      await press('Shift+ArrowDown');
      await button('编辑').click();
      await page.getByRole('menuitem', { name: action }).click();
    }
    await onRows(0, '批量修改所选行');
    await dialog().getByText('在末尾加上').click();
    await dialog().getByLabel('文字').fill('。');
    await button('应用', dialog()).click();
    await expect.poll(() => shown(1)).toContain('乙有货。');
    await onRows(1, '向下填充');
    await save();
    const { items } = await ok(colleague.get('/corpora/bulk/rows'));
    expect(items.map(({ output }) => output)).toEqual(['甲有货。', '乙有货。', '乙有货。']);
  });
});
