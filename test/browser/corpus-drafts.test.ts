import fs from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

const WORDS = {
  'zh-CN': {
    headings: '问题,回答,行编号（勿改）,导出标记（勿删）r1-',
    export: '导出',
    importFile: '导入文件',
    import: '导入',
    name: '名称',
    save: '保存',
    discard: '放弃',
    yours: '你的',
    theirs: '对方的',
    history: '历史',
    rows: '内容',
    first: '修订 1',
    restore: '恢复',
    choose: '对比并选择',
    notInFile: '文件不包含你未保存的 2 行改动',
    stays: '它们仍是未保存的改动',
    leftOut: '1 行未保存的改动没有显示',
    gone: '你选中的单元格已不在这里',
  },
  'en-US': {
    headings: 'input,output,_id,_revision r1-',
    export: 'Export',
    importFile: 'Import a file',
    import: 'Import',
    name: 'Name',
    save: 'Save',
    discard: 'Discard',
    yours: 'Yours',
    theirs: 'Theirs',
    history: 'History',
    rows: 'Rows',
    first: 'Revision 1',
    restore: 'Restore',
    choose: 'Compare and choose',
    notInFile: 'changes to 2 rows will not be in the file',
    stays: 'They stay unsaved',
    leftOut: 'changes to 1 row are not shown',
    gone: 'is no longer here',
  },
};

describe.skipIf(!CHROMIUM)("nobody's work on a corpus is lost", () => {
  const panel = startPanel();
  afterAll(() => expect(panel.browser.errors).toEqual([]));
  let people;
  let corpora = 0;

  describe.each(Object.entries(WORDS))('in %s', (locale, t) => {
    /** Her page on a new corpus, and what a colleague can do to it. */
    async function start() {
      people ??= await Promise.all([panel.reins.as('business', '李娜'), panel.reins.as('business', '王强')]);
      const [she, he] = people;
      const id = `faq${corpora++}`;
      const path = `/corpora/${id}`;
      await saveCorpus(
        he,
        id,
        ['运费', '退货', '发票'].map((input, n) => ({ input, output: `a${n}` })),
      );
      const page = await panel.browser.page(she, { locale });
      await page.goto(path);
      const cell = (row) => page.locator(`td[data-row="${row}"][data-column="1"]`);
      await cell(2).getByText('a2').waitFor();
      const rows = async () => (await ok(he.get(`${path}/rows`))).items;
      const dialog = page.getByRole('dialog');
      return {
        ...{ id, path, page, he, cell, dialog },
        button: (name, on = page) => on.getByRole('button', { name, exact: true }),
        shown: () => expect.poll(() => page.locator('td[data-column="1"]').allTextContents(), { timeout: 30_000 }),
        outputs: async () => (await rows()).map(({ output }) => output),
        edit: async (editsOf) =>
          ok(he.patch(`${path}/rows`, { base: (await ok(he.get(path))).revision, ...editsOf(await rows()) })),
        pick: (name, text) =>
          page.locator('[type=file]').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) }),
        async type(row, text) {
          await cell(row).click();
          await page.keyboard.type(`${text}\n`);
        },
      };
    }
    const answer = ({ _id }, output) => ({ _id, cells: { output } });

    test('a renamed export, picked late, asks about its clash, and can be imported again', async () => {
      const { page, button, dialog, edit, pick, shown, outputs } = await start();
      await button(t.export).click();
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('menuitem', { name: 'CSV' }).click(),
      ]);
      const exported = fs.readFileSync(await download.path(), 'utf8');
      expect(exported).toContain(t.headings);
      const text = `${exported.replace(',a0,', ',hers,').replace(',a1,', ',hers too,')}包邮,tpyo\r\n`;
      await button(t.importFile).click();
      await edit(([first]) => ({ update: [answer(first, 'his')], add: [{ cells: { input: '保修', output: 'new' } }] }));
      await pick('副本 最终版.csv', text);
      await dialog.getByRole('radio', { name: t.theirs }).waitFor();
      expect(await button(t.import).isDisabled()).toBe(true);
      await dialog.getByRole('radio', { name: t.yours }).check();

      // He changes that row again before she imports, so she is asked again.
      await expect.poll(() => button(t.import).isEnabled()).toBe(true);
      await edit(([first]) => ({ update: [answer(first, 'again')] }));
      await button(t.import).click();
      await dialog.getByText('again').waitFor();
      await dialog.getByRole('radio', { name: t.theirs }).check();
      await button(t.import).click();
      await shown().toEqual(['again', 'hers too', 'a2', 'new', 'tpyo', '']);

      await button(t.importFile).click();
      await pick('副本 最终版.csv', text.replace('tpyo', 'typo'));
      await button(t.import).click();
      await dialog.waitFor({ state: 'detached' });
      expect(await outputs()).toEqual(['again', 'hers too', 'a2', 'new', 'typo']);
    });

    test('a selection follows its row, and overwrites nothing once the row is gone', async () => {
      const { page, cell, edit, shown } = await start();
      await page.evaluate(() => navigator.clipboard.writeText('pasted'));
      await cell(1).click();
      await edit(([first]) => ({ remove: [first._id] }));
      await hurry(page, shown().toEqual(['a1', 'a2', '']));
      await page.keyboard.press('Control+v');
      await shown().toEqual(['pasted', 'a2', '']);
      await page.keyboard.press('Control+z');
      await edit(([first]) => ({ remove: [first._id] }));
      await hurry(page, page.getByText(t.gone).waitFor());
      await page.keyboard.press('Control+v');
      await shown().toEqual(['a2', '', '']);
    });

    test('a draft stays on top of an import and a restore, and an export says that it is left out', async () => {
      const { page, button, dialog, pick, type, shown, outputs } = await start();
      await type(0, 'd0');
      await type(1, 'd1');
      await button(t.export).click();
      await page.getByText(t.notInFile).waitFor();
      await page.keyboard.press('Escape');
      await button(t.importFile).click();
      await pick('new.csv', '问题,答案\n运费,f0\n退货,a1\n发票,f2\n');
      await dialog.getByText(t.stays).waitFor();
      await button(t.import).click();
      await shown().toEqual(['f0', 'd1', 'f2', '']);
      await page.reload();
      await page.getByText(t.leftOut).waitFor();
      await type(2, 'd2');
      await button(t.choose).click();
      await dialog.getByRole('radio', { name: t.yours }).check();
      await button(t.save, dialog).click();
      await expect.poll(outputs).toEqual(['d0', 'd1', 'd2']);

      await button(t.discard).waitFor({ state: 'detached' });
      await type(3, 'added');
      await page.getByRole('tab', { name: t.history }).click();
      await page.getByRole('button', { name: t.first }).last().click();
      await button(t.restore).click();
      await dialog.getByText(t.stays).waitFor();
      await button(t.restore, dialog).click();
      await page.getByRole('tab', { name: t.rows }).click();
      await shown().toEqual(['a0', 'a1', 'a2', 'added', '']);
    });

    test("a corpus under a deleted one's name shows its own rows, and the old draft only on request", async () => {
      const { id, path, page, he, button, dialog, type, shown } = await start();
      await type(3, 'draft');
      await shown().toContain('draft');
      await ok(he.delete(path));
      await saveCorpus(he, id, [{ input: '新的', output: 'fresh' }]);
      await page.reload();
      await page.getByText(t.leftOut).waitFor();
      await shown().toEqual(['fresh', '']);
      await button(t.choose).click();
      await dialog.getByRole('radio', { name: t.theirs }).check();
      await button(t.save, dialog).click();
      await button(t.discard).waitFor({ state: 'detached' });
      await shown().toEqual(['fresh', '']);
    });

    test("a new corpus's name follows the file until somebody types one", async () => {
      const { id, page, button, dialog, pick } = await start();
      await page.goto('/corpora');
      await button(t.importFile).click();
      const name = dialog.getByLabel(t.name);
      for (const stem of [id, '售后']) {
        await pick(`${stem}.csv`, '问题,答案\n在吗,在');
        await expect.poll(() => name.inputValue()).toBe(stem);
      }
      await name.fill('mine');
      await pick('third.csv', '问题,答案\n在吗,在');
      await dialog.getByText('third.csv').waitFor();
      expect(await name.inputValue()).toBe('mine');
    });

    test("every key typed during a save is kept, beside a colleague's save", async () => {
      const { page, button, edit, type, shown, outputs } = await start();
      await type(0, 'one');
      await edit((rows) => ({ update: [answer(rows[2], 'his'), { _id: rows[0]._id, cells: { input: '邮费' } }] }));
      await hurry(page, shown().toEqual(['one', 'a1', 'his', '']));
      let answerSave;
      const held = new Promise((resolve) => (answerSave = resolve));
      await page.route('**/rows', (route) => held.then(() => route.continue()));
      await button(t.save).click();
      await page.keyboard.type('hello\n');
      await type(0, 'two');
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('ArrowDown');
      await page.keyboard.type('wor');
      answerSave();
      await expect.poll(() => button(t.discard).isEnabled()).toBe(true);
      await page.keyboard.type('ld\n');
      expect(await outputs()).toEqual(['one', 'a1', 'his']);
      await button(t.save).click();
      await expect.poll(outputs).toEqual(['two', 'hello', 'his', 'world']);
    });
  });
});
