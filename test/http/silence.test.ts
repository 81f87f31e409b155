import { afterAll, beforeAll, expect, test } from 'vitest';
import { Reins } from '../../lib/client/reins';
import { startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

let runtime, reins, admin;

beforeAll(async () => {
  runtime = await startRuntime();
  ({ reins } = runtime);
  ({ admin } = reins);
  await runtime.release('shop');
});
afterAll(() => runtime.stop());

const ask = (key, model) => key.post('/v1/chat/completions', { model, messages: [user('Hi')] });
const gaps = async () =>
  (await ok(admin.get('/setup-gaps'))).items.map(({ prompt, kind, name }) => [prompt, kind, name]);
const rollBack = ({ id }) => ok(admin.post(`/releases/${id}/rollback`));

test('a default prompt answers for a model, and never for a prompt that is not served', async () => {
  const key = await reins.key({ defaultPrompt: 'shop' });
  await savePrompt(admin, { id: 'draft', model: { use: 'main/mock' }, messages: [system('Soon.')] });
  await rollBack(await runtime.release('gone'));
  const client = new Reins({ url: reins.url, key: key.key });
  expect((await ask(key, 'gpt-4o')).status).toBe(200);
  expect((await client.resolve('gpt-4o')).prompt).toBe('shop');
  for (const prompt of ['draft', 'gone']) {
    expect((await ask(key, prompt)).body.error.code).toBe('model_not_found');
    await expect(client.resolve(prompt)).rejects.toMatchObject({ code: 'model_not_found' });
  }
  client.close();
});

test('a context value holds until its successor starts, and does not come back', async () => {
  const path = '/environments/staging/context/values/price';
  const held = async () => (await ok(runtime.app.get('/v1/serving'))).context?.price;
  const listed = async () => (await ok(admin.get('/environments/staging/context'))).items.map(({ value }) => value);
  const after = (ms) => new Date(Date.now() + ms).toISOString();
  const nextYear = after(365 * 86_400_000);
  await ok(admin.put(path, { value: 10 }));
  await ok(admin.put(path, { value: 98, startsAt: nextYear }));
  await ok(admin.put(path, { value: 99, startsAt: nextYear }));
  await ok(admin.put(path, { value: 11 }));
  expect([await held(), await listed()]).toEqual([11, [11, 99]]);

  await ok(admin.put(path, { value: 20, startsAt: after(3000), endsAt: after(6000) }));
  expect(await held()).toBe(11);
  await expect.poll(held).toBe(20);
  await expect.poll(held).toBe(undefined);
  expect(await listed()).toEqual([99]);
  await ok(admin.put(path, { value: 12 }));
  await ok(admin.delete(`${path}?startsAt=${nextYear}`));
  expect([await held(), await listed()]).toEqual([12, [12]]);
});

test('a spend limit limits, or cannot be set', async () => {
  const price = (model, price) => admin.patch(`/models/main%2F${model}`, { price });
  const limited = { name: 'k', scope: 'runtime', environment: 'staging', limits: { spendPerDay: 5 } };
  expect((await admin.post('/keys', limited)).body).toMatchObject({
    code: 'price_needed',
    values: { models: ['main/mock'] },
  });
  await ok(price('mock', { input: 0, output: 0 }));
  const key = await reins.key(limited);
  expect((await ask(key, 'shop')).status).toBe(200);
  expect((await price('mock', null)).body.code).toBe('price_needed');

  const release = await runtime.release('dear', { model: { use: 'main/dear' } });
  expect(release.warnings).toEqual([
    { code: 'not_priced', message: expect.stringContaining('main/dear has no price') },
  ]);
  expect(await gaps()).toEqual([['dear', 'price', 'main/dear']]);
  expect((await ask(key, 'dear')).body.error.code).toBe('model_not_priced');
  expect(runtime.mock.requests.filter(({ model }) => model === 'dear')).toEqual([]);
  expect((await ask(runtime.app, 'dear')).status).toBe(200);
  await ok(admin.delete(`/keys/${key.id}`));
  expect(await gaps()).toEqual([]);
});

test('a provider or a webhook that is removed under a live prompt is reported until it is back', async () => {
  const add = () => ok(admin.put('/providers/side', { kind: 'openai', baseUrl: runtime.mock.url }));
  await add();
  await ok(admin.put('/webhooks/crm', { url: runtime.mock.url }));
  const live = await runtime.release('refunds', {
    memory: { summary_model: 'side/small' },
    actions: [{ name: 'refund', description: 'Refund an order', webhook: 'crm' }],
  });
  expect(live.warnings).toEqual([]);
  const { body } = await admin.delete('/providers/side');
  expect([body.code, body.detail.includes('force')]).toEqual(['provider_in_use', false]);
  await ok(admin.delete('/providers/side?force=true'));
  await ok(admin.delete('/webhooks/crm'));
  expect(await gaps()).toEqual([
    ['refunds', 'provider', 'side'],
    ['refunds', 'webhook', 'crm'],
  ]);
  await ok(admin.put('/webhooks/crm', { url: runtime.mock.url }));
  const opened = await ok(admin.post('/releases', { prompt: 'refunds', environment: 'production' }));
  expect(opened.warnings.map(({ code }) => code)).toEqual(['not_set_up']);
  await add();
  expect(await gaps()).toEqual([]);
});

test('an environment stays while a WeChat account is connected to it', async () => {
  await ok(admin.post('/environments', { id: 'trial' }));
  const secrets = { corpId: 'ww1', secret: 's', token: 't', aesKey: 'a'.repeat(43), apiUrl: runtime.mock.url };
  const { id } = await ok(admin.post('/channels', { ...secrets, name: '售前', environment: 'trial', prompt: 'shop' }));
  expect((await admin.delete('/environments/trial')).body).toMatchObject({
    status: 409,
    cause: expect.stringContaining('售前'),
  });
  await ok(admin.delete(`/channels/${id}`));
  await ok(admin.delete('/environments/trial'));
});

test('releasing an unchanged prompt says that nothing was opened, and that the note was not saved', async () => {
  const { warnings, state } = await ok(
    admin.post('/releases', { prompt: 'shop', environment: 'staging', note: 'New tone' }),
  );
  expect([state, warnings]).toEqual([
    'live',
    [{ code: 'already_opened', message: expect.stringMatching(/no new one.*note was not saved/) }],
  ]);
});

test('the sample input gets a reply, or says what it could not make up', async () => {
  const required = (name, more) => ({ name, required: true, ...more });
  const input_schema = [
    required('day', { type: 'string', format: 'date' }),
    required('code', { type: 'string', max_length: 2 }),
    required('amount', { type: 'number', exclusiveMinimum: 5 }),
    required('vip', { type: 'boolean' }),
  ];
  const sampleOf = async (input_schema) =>
    ok(admin.get(`/releases/${(await runtime.release('order', { input_schema })).id}/sample-input`));
  const { input, faults } = await sampleOf(input_schema);
  expect([faults, (await runtime.chat('order', 'Hi', { reins: { input } })).status]).toEqual([[], 200]);
  const { faults: left } = await sampleOf([required('id', { type: 'string', pattern: '^A\\d+$' })]);
  expect(left).toEqual([expect.stringContaining('id must match')]);
});
