import { describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(!CHROMIUM)("an app's own prompt", () => {
  const panel = startPanel();

  test('goes from Home to a prompt, through its release, and back to the change to the app', async () => {
    const { reins, browser } = panel;
    const app = await reins.key({ provider: 'practice', environment: 'production' });
    const tools = [{ type: 'function', function: { name: 'find_tea' } }];
    for (const name of ['Ann Lee', 'Bob Roy']) {
      const messages = [system(`Sell tea.\nCustomer: ${name}`), user('Any oolong?')];
      await ok(app.post('/v1/chat/completions', { model: 'nearest', messages, tools }));
    }

    const page = await browser.page(reins.admin);
    await page.goto('/');
    await page.getByRole('link', { name: /^Sell tea/ }).click();
    expect(await page.locator('mark').textContent()).toMatch(/^customer_name(Ann Lee|Bob Roy)$/);
    await page.getByRole('button', { name: 'Adopt' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('textbox').fill('nearest');
    await dialog.getByRole('button', { name: 'Adopt' }).click();
    await dialog.getByText('those calls would be refused').waitFor();
    await dialog.getByRole('textbox').fill('tea');
    await dialog.getByRole('button', { name: 'Adopt' }).click();
    await page.getByText('The same messages, in all 2 real turns checked').waitFor();
    await page.getByRole('radio', { name: 'Python' }).click();
    await page.getByText('extra_body={"reins": {"input": {"customer_name": str(customer_name)}}}').waitFor();
    await page.getByText('tools=tools,').waitFor();

    await page.goto('/ratios?tab=triage');
    await page.getByRole('link', { name: 'See the prompt' }).click();
    const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
    async function confirm(name) {
      await press(name);
      await dialog.getByRole('button', { name, exact: true }).click();
    }
    await press('Release');
    await dialog.locator('[type=submit]').click();
    await page.waitForURL(/releases/);
    await page.goBack();
    await page.getByRole('link', { name: /#1/ }).click();
    await press('Run the sandbox');
    await hurry(page, page.getByRole('button', { name: "It's just me" }).waitFor());
    await confirm("It's just me");
    await confirm('Start');
    await page.getByRole('link', { name: 'See the change to the app' }).waitFor();
    await page.goto('/');
    await page.getByRole('link', { name: 'Switch the app over to tea' }).click();
    await page.getByText("Waiting for the app's first call to tea").waitFor();
    expect((await app.post('/v1/chat/completions', { model: 'tea', messages: [user('Any oolong?')] })).status).toBe(
      400,
    );
    await hurry(page, page.getByText('customer_name is required').waitFor());
    const unswitched = async () => (await ok(reins.admin.get('/observed-prompts?unswitched=true'))).items;
    expect(await unswitched()).toMatchObject([{ adoptedAs: 'tea' }]);
    const input = { customer_name: 'Ann Lee' };
    await ok(app.post('/v1/chat/completions', { model: 'tea', messages: [user('Any oolong?')], reins: { input } }));
    await hurry(page, page.getByText('The app now calls tea').waitFor());
    expect(await unswitched()).toEqual([]);
    expect(browser.errors).toEqual([]);
  });
});
