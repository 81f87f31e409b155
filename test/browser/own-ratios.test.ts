import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)('staff who read only Chinese keep ratios of their own', () => {
  const panel = startPanel();
  let admin, staff, bot, page;
  beforeAll(async () => {
    admin = panel.reins.admin;
    [staff, bot] = await Promise.all([panel.reins.as('business', '小王'), startBot(panel.reins)]);
    const say = await bot.ship({ id: '客服' });
    // The model says what it is told.
    bot.model.reply(({ messages }) => messages.at(-1).content);
    for (const reply of ['您可以去京东看看', '比 ＢＥＳＴ ＢＵＹ 便宜', '已为您"退款"', '明天发货']) await say(reply);
  });
  afterEach(() => expect(panel.browser.errors).toEqual([]));
  afterAll(() => bot.model.close());

  const button = (name, scope = page) => scope.getByRole('button', { name, exact: true });
  const see = (text) => page.getByText(text).first().waitFor();
  const heading = (name) => page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
  const pathOf = (id) => `/ratio-definitions/${encodeURIComponent(id)}`;
  async function open(path, session = staff) {
    page = await panel.browser.page(session, { locale: 'zh-CN' });
    await page.goto(path);
  }
  async function choose(label, option) {
    await page.getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option, exact: true }).click();
  }

  test('from a starter and a column of names to the chart, its turns, its removal and the audit log', async () => {
    // Its id is the one that the starter would get.
    await ok(admin.put(pathOf('competitor-named'), { name: '别人的', words: ['拼多多'], prompts: ['other'] }));
    await open('/ratios');
    await page.getByRole('link', { name: '添加比率' }).click();
    await button('提到竞品').click();
    await button('保存').click();
    await see('请至少填写一个词语');
    await page.getByLabel('竞争对手的名称').fill('京东\r\n淘宝，best buy');
    await see('最近 4 条回复中有 2 条');
    expect((await page.locator('mark').allTextContents()).sort()).toEqual(['京东', 'ＢＥＳＴ ＢＵＹ']);
    await page.getByRole('link', { name: '首页' }).click();
    await button('继续编辑').click();
    await button('保存').click();

    await heading('提到竞品');
    await hurry(page, page.getByRole('definition').getByText('50%').waitFor());
    expect((await ok(admin.get(pathOf('competitor-named')))).words).toEqual(['拼多多']);
    await page.getByRole('link', { name: '查看全部' }).click();
    await expect.poll(() => page.getByRole('row').filter({ hasText: '提到竞品' }).count()).toBe(2);
    await page.getByRole('link', { name: '查原因' }).click();
    await page.getByRole('link', { name: '提到竞品' }).click();

    await button('移除').click();
    await button('移除', page.getByRole('dialog')).click();
    await heading('自定义比率');
    await page.goto('/settings/audit');
    await page.getByText('小王 移除了比率“提到竞品”').click();
    await page.getByRole('dialog').getByText('best buy', { exact: true }).waitFor();
  });

  test("a rule is built from rows, read back, and saved beside a colleague's changes", async () => {
    await open('/ratios/own/new');
    await page.getByLabel('名称').fill('空口退款');
    await page.getByRole('radio', { name: '规则' }).click();
    await page.getByLabel('文字').fill('"退款"');
    await button('添加条件').click();
    await choose('条件 2', '没有执行动作…');
    await page.getByRole('group', { name: '条件 2' }).getByLabel('名称').fill('refund');
    await see('最近 4 轮对话中有 1 轮');
    await button('保存').click();
    await heading('空口退款');
    await see('回复包含“"退款"”，并且没有执行动作“refund”');

    await button('编辑').click();
    await page.getByLabel('文字').fill('退款');
    await ok(admin.put(pathOf('空口退款'), { name: '空口退款', event: 'refunded', worse: 'neither' }));
    await button('保存').click();
    await page.getByRole('dialog').getByText('refunded').waitFor();
    await button('保存', page.getByRole('dialog')).click();
    await heading('空口退款');
    const saved = await ok(admin.get(pathOf('空口退款')));
    expect(saved).toMatchObject({ when: 'reply.contains("退款") && !("refund" in actions)', worse: 'neither' });

    await button('编辑').click();
    await page.getByRole('radio', { name: '越多越差' }).click();
    await ok(admin.delete(pathOf('空口退款')));
    await button('保存').click();
    await button('重新添加').click();
    await heading('空口退款');
    expect(await ok(admin.get(pathOf('空口退款')))).toMatchObject({ when: saved.when, worse: 'up' });
  });

  test('a visitor sees a ratio with nothing counted, but no turn, and cannot edit it', async () => {
    await ok(admin.put(pathOf('helpful'), { name: '有帮助', score: 'helpful', worse: 'down' }));
    await open('/ratios', await panel.reins.as('viewer'));
    await page.locator('section', { hasText: '有帮助' }).getByText('还没有统计数据').first().waitFor();
    await page.getByRole('link', { name: '有帮助' }).click();
    await see('你没有查看权限');
    expect(await button('编辑').getAttribute('aria-disabled')).toBe('true');
  });
});
