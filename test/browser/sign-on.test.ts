import { expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, openBrowser } from '../support/browser.mjs';
import { startMockIdentity } from '../support/mock-identity.mjs';
import { PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

test.skipIf(!CHROMIUM)('a refused sign-on says why, and the password links it', async () => {
  const provider = await startMockIdentity('okta');
  const reins = await startReins({ panel: true, env: provider.env });
  const browser = await openBrowser(reins.url);
  onTestFinished(() => Promise.all([browser.close(), reins.stop(), provider.close()]));
  provider.register(reins);
  const email = 'zhou@corp.example';
  await ok(reins.admin.post('/members', { email, name: '周', roles: ['business'], password: PASSWORD }));
  provider.person = { id: 'zhou', login: email, email, verified: false };

  const chinese = await browser.page(undefined, { locale: 'zh-CN' });
  await chinese.goto('/login');
  await chinese.getByRole('button', { name: '使用单点登录' }).click();
  await chinese.getByText(`未能确认 ${email} 属于你`).waitFor();
  await chinese.getByLabel('密码').fill(PASSWORD);
  await chinese.getByRole('button', { name: '登录并关联单点登录' }).click();
  await chinese.waitForURL((url) => url.pathname !== '/login');

  const english = await browser.page();
  await english.goto('/login');
  await english.getByRole('button', { name: 'Continue with single sign-on' }).click();
  await english.waitForURL((url) => url.origin === reins.url && url.pathname !== '/login');
  expect((await (await english.request.get('/api/v1/me')).json()).email).toBe(email);
  expect(browser.errors).toEqual([]);
});
