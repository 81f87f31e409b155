import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)("nobody's work is lost in a form", () => {
  const panel = startPanel();
  let admin, bot, shop, meeting, page;
  beforeAll(async () => {
    admin = panel.reins.admin;
    [bot, shop] = await Promise.all([startBot(panel.reins), startReceiver(admin, 'shop', ['replies', 'reports'])]);
    meeting = `/meetings/${(await ok(admin.post('/meetings'))).id}`;
  });
  afterEach(() => expect(panel.browser.errors).toEqual([]));
  afterAll(() => Promise.all([bot.model.close(), shop.close()]));

  describe.each(['en-US', 'zh-CN'])('in %s', (locale) => {
    const t = (en, zh) => (locale === 'en-US' ? en : zh);
    const button = (name, scope = page) => scope.getByRole('button', { name, exact: true });
    const see = (text) => page.getByText(text).first().waitFor();
    const [SAVE, STAY, DISCARD] = [t('Save', '保存'), t('Keep editing', '继续编辑'), t('Discard changes', '放弃修改')];
    const NOTES = t('Notes', '会议记录');
    const notes = () => page.getByRole('textbox', { name: NOTES });
    const clash = () => page.getByRole('dialog', { name: t('Somebody else has saved this too', '别人也保存了这里') });
    const closed = () => expect.poll(() => page.getByRole('dialog').count(), { timeout: 20_000 }).toBe(0);
    async function open(path) {
      page = await panel.browser.page(admin, { locale });
      await page.goto(path);
    }

    test('two people save a meeting, and both are kept', async () => {
      await ok(admin.patch(meeting, { notes: '', attendees: ['Lin'] }));
      await open(`/governance${meeting}`);
      await button(NOTES).click();
      await page.getByLabel(t('Present', '出席')).fill('Lin, Omar');
      await ok(admin.patch(meeting, { notes: '先灰度一周', attendees: ['Lin', 'Mei'] }));
      await button(SAVE).click();
      await closed();
      expect(await ok(admin.get(meeting))).toMatchObject({ notes: '先灰度一周', attendees: ['Lin', 'Mei', 'Omar'] });

      await see('先灰度一周');
      await button(NOTES).click();
      await notes().fill('先灰度一周\n法务复核退款话术');
      await ok(admin.patch(meeting, { notes: '先灰度一周\n下周三再议' }));
      await button(SAVE).click();
      await clash().getByText('下周三再议').waitFor();
      await button(SAVE, clash()).click();
      await closed();
      expect((await ok(admin.get(meeting))).notes).toBe('先灰度一周\n下周三再议\n法务复核退款话术');
    });

    test('Escape and Back ask before typed text goes, and only then', async () => {
      await open('/governance?tab=meetings');
      await page.getByText(/Committee meeting 1/).click();
      await button(NOTES).click();
      await page.keyboard.press('Escape');
      await closed();

      await button(NOTES).click();
      await notes().fill('draft');
      await page.mouse.click(5, 500);
      await page.keyboard.press('Escape');
      await button(STAY).click();
      await page.evaluate(() => history.back());
      await button(STAY).click();
      expect([await notes().inputValue(), page.url()]).toEqual(['draft', expect.stringContaining(meeting)]);
      await page.evaluate(() => history.back());
      await button(DISCARD).click();
      await page.waitForURL(/tab=meetings/);
      await closed();
    });

    test("a policy keeps a colleague's change, asks about a clash, and asks before a link leaves it", async () => {
      const change = (body) => ok(admin.patch('/environments/production', body));
      await change({ policy: { quality: 'block' }, idleHours: 24 });
      await open('/settings/environments');
      const form = page.locator('form').filter({ has: page.locator('input[value="1, 5, 20, 50"]') });
      await form.getByRole('spinbutton').fill('12');
      await page.getByRole('link', { name: t('Playground', '试验台') }).click();
      await button(STAY).click();
      await change({ policy: { quality: 'warn' }, idleHours: 48 });
      await button(SAVE).click();
      await clash().getByRole('radio', { name: /48/ }).click();
      await button(SAVE, clash()).click();
      await see(t('Saved', '已保存'));
      const { items } = await ok(admin.get('/environments'));
      expect(items.find(({ id }) => id === 'production')).toMatchObject({ idleHours: 48, policy: { quality: 'warn' } });

      await button(SAVE).waitFor({ state: 'detached' });
      await form.getByRole('spinbutton').fill('6');
      await page.getByRole('link', { name: t('Playground', '试验台') }).click();
      await button(DISCARD).click();
      await page.waitForURL(/playground/);
    });

    test('a new key is not sent to an address that its owner has not seen', async () => {
      const save = (path) =>
        ok(admin.put('/providers/acme', { kind: 'openai', baseUrl: shop.url + path, apiKey: 'k' }));
      await save('/old');
      await open('/settings/providers');
      await button(t('More', '更多'), page.getByRole('listitem').filter({ hasText: 'acme' })).click();
      await page.getByRole('menuitem', { name: t('Edit', '编辑') }).click();
      await page.locator('input[type=password]').fill('mine');
      await save('/new');
      await button(SAVE).click();
      await clash().getByText(`${shop.url}/new`).waitFor();
      await button(t('Cancel', '取消'), clash()).click();
      await see(t('yours is not saved', '你的修改还没有保存'));
      expect(await page.locator('input[type=password]').inputValue()).toBe('mine');
    });

    test("a held reply's rewrite is there after a look at its turn", async () => {
      const say = await bot.ship({ output_contract: { banned_phrases: ['包治百病'], on_failure: 'review' } });
      await say('包治百病吗', { conversation: locale });
      await open('/inbox');
      await page.getByRole('tab', { name: t('Replies', '回复') }).click();
      await page.getByRole('textbox').fill('请遵医嘱。');
      await page.locator('main a[href^="/turns/"]').click();
      await page.waitForURL(/turns/);
      await page.goBack();
      await page.waitForURL(/inbox/);
      expect(await page.getByRole('textbox').inputValue()).toBe('请遵医嘱。');
      shop.answer();
      await page.locator('main footer button').last().click();
      await expect.poll(() => shop.events[0]?.data.reply).toBe('请遵医嘱。');
    });

    test('minutes say whether they arrived', async () => {
      await open(`/governance${meeting}`);
      shop.answer(() => ({ status: 404 }));
      await button(t('Send', '发送')).click();
      await hurry(page, see(t('Could not be sent to shop', '未能发送到 shop')));
      shop.answer();
      await button(t('Send', '发送')).click();
      await hurry(page, page.getByRole('note').getByText(t('Sent to shop', '已发送到 shop')).waitFor());
    });

    test('the prompt form keeps comments, and a discarded draft takes its sections along', async () => {
      const source = `id: ${locale}\n# for staff\nname: Shop # short\nmodel:\n  use: practice/nearest\nmessages:\n  - role: system\n    content: one\n`;
      await ok(admin.put(`/prompts/${locale}`, { source }));
      await open(`/prompts/${locale}`);
      const add = page.locator('section.border-dashed button');
      await add.first().waitFor();
      const offered = await add.count();
      await add.nth(1).click();
      await button(t('Discard draft', '放弃草稿')).click();
      await expect.poll(() => add.count()).toBe(offered);

      const name = page.getByRole('textbox', { name: t('Name', '名称'), exact: true });
      await name.fill('');
      await page.locator('textarea').first().fill('two');
      await page.reload();
      await name.pressSequentially('Tea shop');
      await button(SAVE).click();
      await button(SAVE, page.getByRole('dialog')).click();
      await closed();
      const saved = await ok(admin.get(`/prompts/${locale}`));
      expect(saved.source).toBe(source.replace('Shop', 'Tea shop').replace('one', 'two'));
    });

    test('the playground uses unsaved rows, shows them, and keeps its chat over Back', async () => {
      const id = `hours-${locale}`;
      await saveCorpus(admin, id, [
        { input: '几点开门', output: '九点开门' },
        { input: '几点关门', output: '晚上八点，节假日照常营业' },
      ]);
      const messages = [{ role: 'system', content: 'Help.' }];
      await savePrompt(admin, { id, model: { use: 'practice/nearest' }, messages, examples: { corpus: id } });
      await open(`/corpora/${id}`);
      await page.getByText('九点开门').click();
      await page.keyboard.type('10am');
      await page.keyboard.press('Enter');
      await page.getByRole('link', { name: t('Playground', '试验台') }).click();
      await see(t(`unsaved changes to ${id}`, `含未保存的修改：${id}`));
      await page.getByLabel(t('Write as a customer', '以客户的身份提问')).fill('几点开门');
      await button(t('Send', '发送')).click();
      await button(t('Details', '查看过程')).click();
      await page.getByRole('link', { name: /几点开门.*10am/ }).click();
      await page.waitForURL(/corpora/);
      await page.goBack();
      await button(t('Details', '查看过程')).waitFor();
      await page.reload();
      await see('10am');
    });
  });
});
