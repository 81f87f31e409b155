import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';

const KEY = 'sk-test-0123456789abcdef';
const SOON = { timeout: 15_000 };
let reins, admin, mock, caller;

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  admin = reins.admin;
  caller = await reins.key();
  await ok(admin.put('/providers/main', { kind: 'openai', baseUrl: mock.url, apiKey: KEY }));
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

/** A live prompt on a model of the same name. */
const prompt = (id, model = {}, content = 'Be brief.') =>
  ship(admin, { id, model: { use: `main/${id}`, retries: 0, ...model }, messages: [{ role: 'system', content }] });
const body = (model, more) => ({ model, messages: [{ role: 'user', content: '在吗' }], ...more });
const ask = (model, more = {}, as = caller) => as.post('/v1/chat/completions', body(model, more));
const said = async (...asked) => (await ok(ask(...asked))).choices[0].message.content;
const stream = (model) =>
  new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: caller.key, maxRetries: 0 }).chat.completions.create(
    body(model, { stream: true }),
  );
const callsTo = (model) => mock.requests.filter((request) => request.model === model).length;
const change = (model, fields) => ok(admin.patch(`/models/${encodeURIComponent(`main/${model}`)}`, fields));
const shown = async (model) => (await ok(admin.get('/models'))).items.find((item) => item.model === `main/${model}`);
const failing = (script) => mock.reply(({ model }) => (model === 'backup' ? '备用' : script));
const fallback = ['main/backup'];

describe('providers', () => {
  test('a key is sent to its provider, and is nowhere else', async () => {
    mock.reply({ status: 500, error: `Bad header: Bearer ${KEY}` });
    await prompt('leaky');
    const seen = [
      await ask('leaky'),
      await admin.post('/providers/main/test', { model: 'x' }),
      await admin.get('/providers'),
      await admin.get('/audit'),
    ];
    expect(mock.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
    expect(seen[0].body.error.message).toContain('Bad header');
    expect(JSON.stringify([seen, await reins.sql('SELECT * FROM "Provider"'), reins.output()])).not.toContain(KEY);
  });

  test('a stored key never goes to a changed address', async () => {
    const put = (fields) => admin.put('/providers/moving', { kind: 'openai', baseUrl: mock.url, ...fields });
    await ok(put({ apiKey: KEY }));
    expect(await ok(put())).toMatchObject({ hasKey: true });
    expect(await ok(admin.post('/providers/moving/test'))).toMatchObject({ ok: true, models: ['mock'] });
    expect((await put({ baseUrl: `${mock.url}/other` })).body.code).toBe('api_key_needed');

    await reins.sql(`UPDATE "Provider" SET "baseUrl" = $1 WHERE id = 'moving'`, [`${mock.url}/other`]);
    expect(await ok(admin.post('/providers/moving/test'))).toMatchObject({ ok: false });
    expect(mock.requests.some(({ path }) => path.includes('other'))).toBe(false);
  });

  test.each([
    ['practice', {}],
    ['a%2Fb', {}],
    ['x', { baseUrl: 'not an address' }],
    ['x', { baseUrl: 'http://me:pw@127.0.0.1/v1' }],
    ['x', { apiKey: 'two\nlines' }],
  ])('refuses %s with %j', async (id, fields) => {
    expect((await admin.put(`/providers/${id}`, { kind: 'openai', baseUrl: mock.url, ...fields })).status).toBe(422);
  });

  test('one that a live prompt calls is removed only by force', async () => {
    const path = `/providers/${encodeURIComponent('自建')}`;
    await ok(admin.put(path, { kind: 'vllm', baseUrl: mock.url }));
    await prompt('local', { use: '自建/org/m' });
    expect((await admin.delete(path)).status).toBe(409);
    await ok(admin.delete(`${path}?force=true`));
    expect((await ask('local')).body.error.code).toBe('model_not_configured');
  });
});

describe('failures', () => {
  test('a passing one is retried, unless the wait asked for is too long', async () => {
    await prompt('retried', { retries: 2 });
    mock.reply(() => (callsTo('retried') < 3 ? { status: 503, headers: { 'retry-after-ms': '1' } } : '好'));
    expect(await said('retried')).toBe('好');
    mock.reply({ status: 429, headers: { 'retry-after': '40' } });
    const { status, headers } = await ask('retried');
    expect([status, headers.get('retry-after'), callsTo('retried')]).toEqual([429, '40', 4]);
  });

  test('the fallback answers any that comes before the first token, and none after', async () => {
    await prompt('backed', { fallback, timeout: '500ms' });
    for (const script of [{ status: 502 }, { status: 400 }, { text: '' }, { end: 'hang' }]) {
      failing(script);
      expect(await said('backed')).toBe('备用');
    }
    failing({ text: '退款已受理，金额', end: 'cut' });
    let text = '';
    const read = async () => {
      for await (const { choices } of await stream('backed')) text += choices[0].delta.content ?? '';
    };
    await expect(read()).rejects.toThrow('broke off');
    expect('退款已受理，金额'.startsWith(text)).toBe(true);
  });

  test('hanging up cancels the upstream call', async () => {
    await prompt('long');
    mock.reply({ text: '很长的回答', end: 'hang' });
    for await (const _ of await stream('long')) break;
    await expect.poll(() => mock.requests.at(-1).hungUp, SOON).toBe(true);
  });

  test('the breaker moves traffic to the fallback, yet tries the model when that fails too', async () => {
    await prompt('flaky', { fallback });
    failing({ status: 500 });
    for (let n = 0; n < 25; n++) expect(await said('flaky')).toBe('备用');
    expect(callsTo('flaky')).toBeLessThan(23);
    await expect.poll(async () => (await shown('flaky'))?.breaker.state, SOON).toMatch(/open/);
    mock.reply(({ model }) => (model === 'backup' ? { status: 500 } : '主'));
    expect(await said('flaky')).toBe('主');
  });

  test('the manual switch', async () => {
    await prompt('switched', { fallback });
    failing('主');
    await change('switched', { switch: 'open' });
    expect(await said('switched')).toBe('备用');
    await change('switched', { switch: 'auto' });
    expect(await said('switched')).toBe('主');
  });
});

test("the prompt's settings win, and the model table picks by condition", async () => {
  await prompt('tabled', { temperature: 0.3, table: [{ when: 'facts.tier == "vip"', use: 'main/large' }] });
  mock.reply('好');
  await said('tabled', { temperature: 1, seed: 7 });
  expect(mock.requests.at(-1)).toMatchObject({ model: 'tabled', temperature: 0.3, seed: 7 });
  await said('tabled', { reins: { facts: { tier: 'vip' } } });
  expect(mock.requests.at(-1)).toMatchObject({ model: 'large', temperature: 0.3 });
});

test('the cache is off by default, and never shared across bundles or context', async () => {
  mock.reply(() => `第${mock.requests.length}个`);
  await prompt('cached');
  expect(await said('cached')).not.toBe(await said('cached'));
  await prompt('cached', { cache: '1m' }, 'For {{ input.shop }}');
  const shop = (name) => said('cached', { reins: { input: { shop: name } } });
  const first = await shop('a');
  expect(await shop('a')).toBe(first);
  expect(await shop('b')).not.toBe(first);
  await prompt('cached', { cache: '1m' }, 'For {{input.shop}}');
  expect(await shop('a')).not.toBe(first);
});

test('tokens are priced, and a key stops at its limits, also after a restart', async () => {
  await prompt('priced');
  await change('priced', { price: { input: 1000, output: 4000, cached: 100 } });
  mock.reply({ text: '好', usage: { prompt_tokens: 200, completion_tokens: 100, prompt_cache_hit_tokens: 100 } });
  const hasty = await reins.key({ limits: { requestsPerMinute: 1 } });
  const costly = await reins.key({ limits: { spendPerDay: 0.5 } });
  for (const [key, code] of [
    [hasty, 'rate_limit_exceeded'],
    [costly, 'spend_limit_exceeded'],
  ]) {
    await said('priced', {}, key);
    const { status, headers, body: refusal } = await ask('priced', {}, key);
    expect([status, refusal.error.code, Number(headers.get('retry-after')) > 0]).toEqual([429, code, true]);
  }
  await reins.restart('SIGTERM');
  for (const key of [hasty, costly]) expect((await ask('priced', {}, key)).status).toBe(429);
  const { items } = await ok(admin.get('/usage'));
  expect(items[0]).toMatchObject({
    model: 'main/priced',
    scenario: 'priced',
    calls: 2,
    input: 400,
    output: 200,
    cached: 200,
    cost: expect.closeTo(1.02),
  });
});
