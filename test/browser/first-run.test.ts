import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, hurry, openBrowser } from '../support/browser.mjs';
import { ADMIN, PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';

const PROMPT = `售后/it's $HOME a%2Fb`;

describe.skipIf(!CHROMIUM)('from the set-up link to a first reply', () => {
  let reins;
  let browser;
  let page;
  const button = (name, on = page) => on.getByRole('button', { name, exact: true });

  beforeAll(async () => {
    reins = await startReins({ panel: true, admin: false });
    browser = await openBrowser(reins.url);
    page = await browser.page();
  });
  afterAll(async () => {
    await browser?.close();
    await reins?.stop();
    expect(browser.errors).toEqual([]);
  });

  test('set-up signs the admin in, on a page that allows no foreign script', async () => {
    const response = await page.goto(reins.output().match(/admin at (\S+)/)[1]);
    expect(response.headers()['content-security-policy']).toMatch(/script-src 'self' 'nonce-[^']+';/);
    expect(response.headers()).toMatchObject({
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
    });
    await page.getByRole('radio', { name: 'Just me' }).click();
    await page.getByLabel('Name').fill('Ada');
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel('Password').fill(PASSWORD);
    await button('Create the admin').click();
    await page.getByText('Get your first reply').waitFor();
    await ok(reins.admin.logIn(ADMIN));
    expect((await ok(reins.admin.get('/environments/production'))).policy.signatures).toEqual({});
    expect(await ok(reins.session().get('/api/v1/demo'))).toEqual({ demo: null });
  });

  test('each JavaScript snippet works as copied, and its request shows up', async () => {
    await ship(reins.admin, {
      id: PROMPT,
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: 'Help.' }],
    });
    await page.goto('/connect');
    await page.getByRole('radio', { name: 'No, I am starting from a prompt' }).click();
    await button('Create key').click();
    const replies = new Set();
    for (const name of ['Node.js', 'Reins SDK', 'AI SDK', 'LangChain']) {
      await page.getByRole('radio', { name }).click();
      const running = promisify(exec)(`"${process.execPath}" --input-type=module`);
      running.child.stdin.end(await page.locator('pre', { hasText: /key: "reins_runtime_/i }).innerText());
      replies.add((await running).stdout.trim());
    }
    await hurry(page, page.getByText('Your request arrived').waitFor());
    expect(replies.size).toBe(1);
    expect(await page.getByRole('log').innerText()).toContain([...replies][0]);
    await page.locator('.recharts-surface').first().waitFor();
  });

  test("an input method's Enter submits nothing, in Chrome's order or in Safari's", async () => {
    await page.keyboard.press('Control+k');
    const search = page.getByRole('dialog').getByRole('combobox');
    await search.fill('成员');
    await search.evaluate((input) => {
      const enter = (more) =>
        input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, ...more }));
      enter({ isComposing: true });
      input.dispatchEvent(new CompositionEvent('compositionend', { bubbles: true }));
      enter({ keyCode: 229 });
      enter({ keyCode: 13 });
    });
    expect(await search.inputValue()).toBe('成员');
    await page.getByRole('option', { name: 'Members' }).click();
    await page.waitForURL('/settings/members');
  });

  test('an invited colleague joins in Chinese, and learns who can do what they cannot', async () => {
    await button('Invite').click();
    await page.getByLabel('Name').fill('林晓');
    await page.getByLabel('Email').fill('lin@example.com');
    await button('Create invite link').click();
    const theirs = await browser.page(undefined, { locale: 'zh-CN' });
    await theirs.goto(await page.locator('pre').innerText());
    await theirs.getByLabel('密码').fill(PASSWORD);
    await button('保存并登录', theirs).click();
    await theirs.getByRole('link', { name: '设置' }).click();
    await button('邀请成员', theirs).press('Enter');
    await theirs.getByRole('listitem').getByText('此操作需要管理员角色。').waitFor();
    await theirs.getByRole('link', { name: '审计日志' }).click();
    await theirs.getByText('Ada 添加了成员“林晓”，角色为业务人员').waitFor();
  });

  test('a session that ends keeps what was typed', async () => {
    await page.goto('/settings/keys');
    await button('Create key').click();
    await page.getByLabel('Name', { exact: true }).fill('Shop window');
    await page.context().clearCookies();
    const create = button('Create key', page.getByRole('dialog'));
    await create.click();
    await page.getByLabel('Password').fill(PASSWORD);
    await button('Sign in').click();
    await create.click();
    await button('Done').click();
    await page.getByRole('cell', { name: 'Shop window' }).waitFor();
  });

  test('the sign-in form takes nothing until its scripts have loaded', async () => {
    const visitor = await browser.page();
    let load;
    const loading = new Promise((resolve) => {
      load = resolve;
    });
    await visitor.route('**/_next/static/**/*.js', (route) => loading.then(() => route.continue()));
    await visitor.goto('/login', { waitUntil: 'commit' });
    expect(await visitor.getByLabel('Email').isDisabled()).toBe(true);
    load();
    await visitor.getByLabel('Email').fill(ADMIN.email);
    await visitor.getByLabel('Password').fill(PASSWORD);
    await button('Sign in', visitor).click();
    await visitor.waitForURL('/');
    await visitor.close();
  });

  test('signing in names each refusal, and then returns to the page that was asked for', async () => {
    const visitor = await browser.page();
    async function signIn(email, password) {
      await visitor.getByLabel('Email').fill(email);
      await visitor.getByLabel('Password').fill(password);
      await button('Sign in', visitor).click();
    }
    const guess = { email: 'nobody@example.com', password: 'not the password' };
    await visitor.goto('/settings/keys');
    await signIn(guess.email, guess.password);
    await visitor.getByText('The email or the password is wrong.').waitFor();
    await Promise.all(Array.from({ length: 9 }, () => reins.session().logIn(guess)));
    await signIn(guess.email, guess.password);
    await visitor.getByText('Too many failed sign-ins').waitFor();
    await signIn(ADMIN.email, PASSWORD);
    await button('More', visitor.getByRole('table')).first().click();
    await visitor.getByRole('menuitem', { name: 'Revoke' }).click();
    await button('Revoke', visitor.getByRole('dialog')).click();
    await visitor.getByText('Revoked').waitFor();
  });
});
