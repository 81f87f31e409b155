import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { afterEach, describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { seatCommittee } from '../support/committee.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

const promptOf = (id, more) => ({
  id,
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content: 'Help.' }],
  ...more,
});
const question = [{ role: 'user', content: 'When will my order ship?' }];

async function run(command, script) {
  const running = promisify(exec)(command);
  running.child.stdin.end(script);
  return (await running).stdout;
}

describe.skipIf(!CHROMIUM).each(['en', 'zh'])('nothing happens in silence, in %s', (language) => {
  const panel = startPanel();
  const say = (en, zh) => (language === 'zh' ? zh : en);
  afterEach(() => expect(panel.browser.errors).toEqual([]));

  async function open(path) {
    const page = await panel.browser.page(panel.reins.admin, { locale: say('en-US', 'zh-CN') });
    await page.goto(path);
    const press = (en, zh) =>
      page
        .getByRole('button', { name: say(en, zh), exact: true })
        .last()
        .click();
    const see = (en, zh) => page.getByText(say(en, zh)).first().waitFor();
    return { page, press, see };
  }

  test("Connect's snippets get a reply with required input, and its key reaches no other prompt", async () => {
    const { reins } = panel;
    const input_schema = [
      { name: 'shop', required: true },
      { name: 'vip', type: 'boolean', required: true },
    ];
    await ship(reins.admin, promptOf('orders', { input_schema }));
    const earlier = {
      model: 'orders',
      user: 'test-user',
      messages: question,
      reins: { input: { shop: 'a', vip: true } },
    };
    await ok((await reins.key()).post('/v1/chat/completions', earlier));

    const { page, press, see } = await open('/connect?prompt=orders');
    await see('The values here are made up', '代码里是示例值');
    await press('Create key', '创建密钥');
    const snippet = () =>
      page.locator('pre', { hasText: /reins_runtime_[\s\S]*test-user|test-user[\s\S]*reins_runtime_/ }).innerText();
    const key = (await snippet()).match(/reins_runtime_[\w-]+/)[0];
    await see('Waiting for your request', '正在等待你的请求');
    expect(JSON.parse(await run('sh', await snippet())).choices).toHaveLength(1);
    await hurry(page, see('Your request arrived', '已收到你的请求'));
    await page.getByRole('radio', { name: 'Python' }).click();
    expect(await snippet()).toContain('extra_body={"reins": {"input": {"shop":"test","vip":False}}}');
    for (const name of ['Node.js', 'Reins SDK', 'AI SDK', 'LangChain']) {
      await page.getByRole('radio', { name }).click();
      expect((await run(`"${process.execPath}" --input-type=module`, await snippet())).trim()).not.toBe('');
    }
    const caller = reins.session({ authorization: `Bearer ${key}` });
    expect((await caller.post('/v1/chat/completions', { ...earlier, model: 'ordres' })).status).toBe(404);
  });

  test('the first case from a turn is asked by the next sandbox run', async () => {
    const { reins } = panel;
    await saveCorpus(reins.admin, 'other-cases', [{ input: 'Hello' }], 'cases');
    await ship(reins.admin, promptOf('returns'));
    const { headers } = await (await reins.key()).post('/v1/chat/completions', {
      model: 'returns',
      messages: question,
    });
    const { page, press, see } = await open(`/turns/${headers.get('x-request-id')}`);
    await press('Add to a corpus', '加入语料');
    await page.getByRole('radio', { name: say('Cases', '测试用例') }).click();
    await page.getByRole('dialog').getByLabel(say('Name', '名称')).fill('returns-cases');
    await see('This corpus becomes its cases', '此语料将设为它的测试用例');
    await press('Add', '加入');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    const { id } = await ok(reins.admin.post('/releases', { prompt: 'returns', environment: 'production' }));
    await ok(reins.admin.post(`/releases/${id}/sandbox`, { sample: 0 }));
    await expect.poll(async () => (await ok(reins.admin.get(`/releases/${id}`))).sandbox.report).toBeTruthy();
    expect(JSON.stringify(await ok(reins.admin.get(`/releases/${id}/sandbox/replies`)))).toContain(question[0].content);
    await ok(reins.admin.post(`/releases/${id}/close`));
  });

  test('an unchanged prompt keeps its note in the dialog, and a rollback names the canary that it closes', async () => {
    const { admin } = panel.reins;
    await ship(admin, promptOf('tone'));
    const live = await ship(admin, promptOf('tone', { name: 'Second' }));
    const { page, press, see } = await open('/releases');
    await press('New release', '发起发布');
    const dialog = page.getByRole('dialog');
    for (const [index, name] of [/Second|tone/, say('Staging', '预发')].entries()) {
      await dialog.getByRole('combobox').nth(index).click();
      await page.getByRole('option', { name }).click();
    }
    await dialog.getByRole('textbox').fill('Warmer');
    await dialog.locator('[type=submit]').click();
    await see('Your note was not saved', '你填写的说明没有保存');
    expect(await dialog.getByRole('textbox').inputValue()).toBe('Warmer');

    await savePrompt(admin, promptOf('tone', { name: 'Third' }));
    const plan = { kind: 'watch', percent: 10 };
    const canary = await ok(admin.post('/releases', { prompt: 'tone', environment: 'staging', plan }));
    await ok(admin.post(`/releases/${canary.id}/start`));
    await page.goto(`/releases/${live.id}`);
    await press('Roll back', '回滚');
    await see(`It also closes the canary, release #${canary.number}`, `正在灰度的发布 #${canary.number}`);
  });

  test('Home, the lists and a new release say that a provider is gone', async () => {
    const { reins } = panel;
    await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: reins.url }));
    const live = await ship(reins.admin, promptOf('support', { model: { use: 'main/mock' } }));
    await ok(reins.admin.delete('/providers/main?force=true'));
    const { page, see } = await open('/');
    await see('The provider "main" is not set up', '模型服务“main”未配置');
    const { id } = await ok(reins.admin.post('/releases', { prompt: 'support', environment: 'production' }));
    for (const path of ['/prompts', '/releases', `/releases/${live.id}`, `/releases/${id}`]) {
      await page.goto(path);
      await see('Not set up', '缺少配置');
    }
    expect(await page.getByText(say('Passed', '已通过'), { exact: true }).count()).toBe(0);
  });

  test('a refusal, an empty choice and an ended login each say what to do', async () => {
    await seatCommittee(panel.reins);
    const { page, press, see } = await open('/settings/alerts');
    await page.getByRole('spinbutton').first().fill('150');
    await page.keyboard.press('Enter');
    await see('at most 100%', '不超过 100%');
    await page.goto('/governance');
    await press('New motion', '新议案');
    await page.getByRole('menuitem', { name: say('Admit a new prompt', '准入新提示词') }).click();
    await see('run its sandbox first', '完成沙盒测试');
    await page.goto('/connect?app=new');
    await see('Make a key', '创建密钥');
    // Or one of the page's own reads could be the first to find the login ended.
    await page.route('**/api/**', (route) => route.request().method() === 'GET' || route.continue());
    await page.context().clearCookies({ name: /session-token/ });
    await press('Create key', '创建密钥');
    await see('Sign in again, and then try once more', '请重新登录后再试一次');
  });
});
