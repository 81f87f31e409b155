import { once } from 'node:events';
import http from 'node:http';
import OpenAI from 'openai';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startPanel } from '../support/panel.mjs';
import { system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('an existing app', () => {
  const panel = startPanel();
  let mock;
  beforeAll(async () => {
    mock = await startMockProvider();
  });
  afterEach(() => expect(panel.browser.errors).toEqual([]));
  afterAll(() => mock.close());

  const messages = [system('You answer for a tea shop.'), user('Where is my order?')];
  const addProvider = (id) => ok(panel.reins.admin.put(`/providers/${id}`, { kind: 'openai', baseUrl: mock.url }));

  async function open(path, session = panel.reins.admin) {
    const page = await panel.browser.page(session);
    await page.goto(path);
    const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
    const see = (text) => page.getByText(text).first().waitFor();
    async function choose(label, name) {
      await page.getByRole('dialog').getByLabel(label, { exact: true }).click();
      await page.getByRole('option', { name }).click();
    }
    return { page, press, see, choose };
  }

  test('goes from the question to a chart, past a failed call, and is still there after Back', async () => {
    const { page, press, see } = await open('/connect');
    await page.getByRole('radio', { name: 'Yes, it calls a model today' }).click();
    const refusing = http.createServer((_, response) => response.writeHead(401).end()).listen(0, '127.0.0.1');
    onTestFinished(() => void refusing.close());
    await once(refusing, 'listening');
    await press('Add provider');
    await page.getByLabel('Address').fill(`http://127.0.0.1:${refusing.address().port}/v1`);
    await press('Save');
    await see("Check the provider's address and key");
    await press('Edit the provider');
    await page.getByLabel('Address').fill(mock.url);
    await press('Save');
    await see('Models offered');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press('Create key');
    const lines = await page.locator('pre', { hasText: /apiKey: "reins_runtime_/ }).innerText();
    const [baseURL, apiKey] = lines.match(/(?<=: ")[^"]+/g);
    const ask = () => new OpenAI({ baseURL, apiKey }).chat.completions.create({ model: 'gpt-4o', messages });

    mock.reply({ status: 400, error: 'The account has no credit.' });
    await expect(ask()).rejects.toThrow();
    await hurry(page, see('The account has no credit.'));
    mock.reply('On its way 😊');
    await ask();
    await hurry(page, page.locator('.recharts-surface').first().waitFor());
    await press('Set a price');
    for (const label of ['Input', 'Output']) await page.getByLabel(label, { exact: true }).fill('2');
    await press('Save');
    await page.getByText('has no price').waitFor({ state: 'detached' });

    await page.getByRole('link', { name: 'See its prompt' }).click();
    await page.waitForURL(/observed-prompts/);
    await page.goBack();
    await page.reload();
    await see('Your app is connected');
    expect(await page.content()).not.toContain(apiKey);
  });

  test('an engineer learns who can make its key in production, and tries staging', async () => {
    await addProvider('shared');
    const { press, see } = await open('/connect?app=existing&provider=shared', await panel.reins.as('engineer'));
    await see('only an admin can make this key');
    await press('Try it in Staging');
    await press('Create key');
    await see('It is shown only this once');
  });

  test("a key names its provider and models, and stands in the way of the provider's removal", async () => {
    await addProvider('listed');
    const { page, press, see, choose } = await open('/settings/keys');
    await press('Create key');
    await page.getByLabel('Name', { exact: true }).fill('Old app');
    await choose('When "model" names no prompt', 'Pass it through');
    await choose('Provider', 'listed');
    await page.getByLabel('Only these models').fill('gpt-4o，o3, ');
    await press('Create key');
    await press('Done');
    await see('Passes through to listed · gpt-4o, o3');

    await page.goto('/settings/providers');
    await page.getByRole('listitem').filter({ hasText: 'listed' }).getByRole('button', { name: 'More' }).click();
    await page.getByRole('menuitem', { name: 'Remove' }).click();
    await press('Remove');
    await see('These keys pass calls through to listed: Old app.');
    await page.getByRole('link', { name: 'Open the keys' }).waitFor();
  });

  test('its tool loop is one row and one timeline, and a step replays against a prompt', async () => {
    await addProvider('loop');
    await ship(panel.reins.admin, { id: 'support', model: { use: 'loop/mock' }, messages: [system('Be brief.')] });
    const app = await panel.reins.key({ provider: 'loop' });
    mock.reply({ toolCalls: [{ name: 'find_order' }] });
    const { message } = (await ok(app.post('/v1/chat/completions', { model: 'o3', messages }))).choices[0];
    const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'sent' };
    mock.reply('It has left.');
    await ok(app.post('/v1/chat/completions', { model: 'support', messages: [...messages, message, result] }));

    const { page, press, see, choose } = await open('/turns');
    await page.getByRole('link', { name: '2 steps' }).click();
    const timeline = page.getByRole('list', { name: 'Timeline' });
    expect(await timeline.innerText()).toMatch(/Step 1.*Passed through.*find_order.*Step 2.*Release #1/s);
    await page.getByRole('link', { name: 'Step 1' }).click();
    await see('one of 2 steps');
    await press('Replay against a prompt');
    await choose('Prompt', 'support');
    mock.reply('Let me look.');
    await press('Replay');
    await see('Let me look.');
    expect(JSON.stringify(mock.requests.at(-1).messages)).not.toContain('tea shop');
  });
});
