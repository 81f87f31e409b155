import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { isInRollout } from '@/lib/domain/release/assignment';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

const NAMES =
  '提到竞品 承诺退款 转人工 道歉 拒绝回答 提到优惠券 索要手机号 催促下单 提到包邮 承诺时效 推荐会员 提到发票 引导好评 提到保修 询问尺码 提到门店 提到赠品 提到积分 提到预售 加店长微信'.split(
    ' ',
  );

describe.skipIf(!CHROMIUM)('own ratios in a release', () => {
  const panel = startPanel();
  let admin, mock;
  const promptOf = (model) => ({
    id: 'shop',
    model: { use: `mock/${model}` },
    messages: [{ role: 'system', content: '客服' }],
    cases: 'cases',
  });
  const patiently = (check) => vi.waitFor(check, { timeout: 90_000, interval: 300 });

  beforeAll(async () => {
    [admin, mock] = [panel.reins.admin, await startMockProvider()];
    mock.reply(({ model, messages }) => {
      const about = NAMES[Number(messages.at(-1).content) % 19];
      return model === 'new' ? `${about}，请加店长微信` : about;
    });
    await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
    for (const [at, name] of NAMES.entries()) await ok(admin.put(`/ratio-definitions/r${at}`, { name, words: [name] }));
    await ok(admin.put('/ratio-definitions/gone', { name: '辱骂客户', words: ['笨'] }));
    await saveCorpus(
      admin,
      'cases',
      Array.from({ length: 10 }, (_, at) => ({ input: `${at}` })),
      'cases',
    );
    await ship(admin, promptOf('old'));
    await savePrompt(admin, promptOf('new'));
  });
  afterEach(() => expect(panel.browser.errors).toEqual([]));
  afterAll(() => mock.close());

  test('staff set ranges in the form, the signer sees what is watched less, and 20 ratios stay readable', async () => {
    const page = await panel.browser.page(admin, { locale: 'zh-CN' });
    const button = (name) => page.getByRole('button', { name, exact: true });
    await page.goto('/prompts/shop');
    await button('比率预期').click();
    for (const name of ['转人工', '响应时间', '成本']) {
      await button('添加比率').click();
      await page.getByRole('menuitem', { name, exact: true }).click();
    }
    const range = page.getByRole('group', { name: '转人工' });
    await range.getByLabel('上限').fill('30');
    await range.getByRole('checkbox', { name: '上升属于预期' }).click();
    await page.getByLabel('95% 的回复不超过').fill('90.5');
    await button('保存').click();
    await page.getByRole('dialog').getByText('比率预期 · 转人工：新增 上限 30%；预期变化 上升').waitFor();
    await page.getByRole('dialog').getByRole('button', { name: /^保存/ }).first().click();
    await patiently(async () => expect((await ok(admin.get('/prompts/shop'))).source).toContain('max_p95: 90.5s'));

    const canary = { steps: [50], every: '1h', look: '300ms', window: '300ms' };
    await ok(admin.patch('/environments/staging', { policy: { canary, signatures: { business: 1 } } }));
    await ok(admin.delete('/ratio-definitions/gone'));
    const { id } = await ok(admin.post('/releases', { prompt: 'shop', environment: 'staging' }));
    await ok(admin.post(`/releases/${id}/sandbox`, { judge: false }));
    const signer = await panel.browser.page(await panel.reins.as('business'), { locale: 'zh-CN' });
    await signer.goto(`/releases/${id}`);
    await signer.getByText('加店长微信：从 0% 升到 100%。').waitFor();
    await signer.getByText(/其余暂无结论：.*提到预售/).waitFor();
    await signer.getByRole('button', { name: '签字', exact: true }).click();
    const dialog = signer.getByRole('dialog');
    await dialog.getByText(/“辱骂客户”不会在此发布中受到监控：Admin 在 .+移除了它/).waitFor();
    await dialog.getByText(/声明“转人工”上升属于预期/).waitFor();
    await dialog.getByRole('button', { name: /^签字并/ }).click();
    await patiently(async () => expect((await ok(admin.get(`/releases/${id}`))).state).toBe('canary'));

    // Enough for one block, and too few on the canary for the backstop to act first.
    const app = await panel.reins.key();
    const [{ salt }] = await panel.reins.sql('SELECT salt FROM "Release" WHERE id = $1', [id]);
    const users = Array.from({ length: 200 }, (_, at) => `user-${at}`);
    const arms = [true, false].flatMap((arm) =>
      users.filter((user) => isInRollout(salt, user, 50) === arm).slice(0, arm ? 6 : 16),
    );
    await Promise.all(
      arms.map((user, at) =>
        ok(app.post('/v1/chat/completions', { model: 'shop', user, messages: [{ role: 'user', content: `${at}` }] })),
      ),
    );
    const table = signer.getByRole('table', { name: '自定义比率' });
    await hurry(signer, table.waitFor());
    expect(await table.getByRole('row').count()).toBeLessThan(8);
    await table.getByText('加店长微信').waitFor();
    await signer.getByRole('button', { name: '显示全部 20 项' }).first().click();
    await expect.poll(() => table.getByRole('row').count()).toBe(21);
  });
});
