import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { EXAMPLE_PROMPT } from '../support/example-prompt.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let [reins, admin, provider, caller] = [];
beforeAll(async () => {
  [reins, provider] = await Promise.all([startReins(), startMockProvider()]);
  admin = reins.admin;
  await ok(admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'test' }));
  caller = await reins.key();
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

const prompt = (id, content = 'Hello', more = {}) => ({
  id,
  model: { use: 'main/m' },
  messages: [{ role: 'system', content }],
  ...more,
});
const path = (id, rest = '') => `/prompts/${encodeURIComponent(id)}${rest}`;
const put = (file, base) => admin.put(path(file.id), { source: stringify(file), base });
const release = (id) => admin.post('/releases', { prompt: id, environment: 'staging' });
const question = [{ role: 'user', content: '能开发票吗' }];
const rendered = async (model, input) =>
  (await ok(caller.post('/v1/render', { model, messages: question, reins: { input } }))).messages;

test('each save keeps the exact text, and a comment makes a revision but no new version', async () => {
  const source = stringify(prompt('exact'));
  const first = await ok(admin.put(path('exact'), { source }));
  const commented = `\uFEFF# 注释\n${source}`.replaceAll('\n', '\r\n');
  expect(await ok(admin.put(path('exact'), { source: commented, base: 1 }))).toEqual({ ...first, revision: 2 });
  expect(await ok(admin.put(path('exact'), { source: commented, base: 2 }))).toEqual({ ...first, revision: 2 });
  expect(await ok(admin.get(path('exact')))).toMatchObject({ id: 'exact', source: commented, revision: 2 });
  expect((await ok(admin.get(path('exact', '/revisions/1')))).source).toBe(source);
});

test('of concurrent saves one wins, and the others get 409', async () => {
  for (const base of [undefined, 1]) {
    const replies = await Promise.all([1, 2, 3, 4, 5].map((n) => put(prompt('race', `edit ${base} ${n}`), base)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409]);
    expect((await ok(admin.get(path('race')))).fingerprint).toBe(
      replies.find(({ status }) => status === 200).body.fingerprint,
    );
  }
  expect(await put(prompt('race'))).toMatchObject({ status: 409, body: { values: { revision: 2 } } });
});

test('a faulty file is refused at its line, in the language asked for, and nothing is saved', async () => {
  const source = `${stringify(prompt('faulty'))}exmaples: a\n`;
  const { status, body } = await admin.put(path('faulty'), { source }, { 'accept-language': 'zh-CN' });
  expect([status, body.errors]).toMatchObject([
    422,
    [{ line: 7, column: 1, message: '无法识别“exmaples”。是不是想写“examples”？' }],
  ]);
  expect((await admin.put(path('faulty'), { source: stringify(prompt('other')) })).body.errors).toMatchObject([
    { line: 1, column: 5 },
  ]);
  expect((await admin.put(path('faulty'), { source: `#${'x'.repeat(30_000)}\n${source}` })).body.errors).toMatchObject([
    { line: 8 },
  ]);
  expect((await admin.get(path('faulty'))).status).toBe(404);
});

test('an earlier revision is compared by meaning, and restored, even after a delete', async () => {
  const first = await ok(put(prompt('undo', 'a', { model: { use: 'main/m', temperature: 0.3 } })));
  await ok(put(prompt('undo', 'a', { model: { use: 'main/m', temperature: 0.7 } }), 1));
  expect((await ok(admin.get(path('undo', '/diff')))).changes).toMatchObject([
    { message: 'Model · temperature 0.3 → 0.7' },
  ]);
  expect((await admin.post(path('undo', '/restore'), { revision: 1, base: 1 })).status).toBe(409);
  expect(await ok(admin.post(path('undo', '/restore'), { revision: 1, base: 2 }))).toEqual({ ...first, revision: 3 });
  await ok(admin.delete(path('undo')));
  expect((await admin.get(path('undo'))).status).toBe(404);
  expect((await ok(admin.post(path('undo', '/restore'), { revision: 2 }))).revision).toBe(4);
  expect((await ok(admin.get(path('undo', '/revisions?limit=2&cursor=4')))).items).toMatchObject([
    { number: 3, restores: 1 },
    { number: 2 },
  ]);
});

test.each(['售后/退款', '__proto__', 'constructor', 'a%2Fb'])('the id %s is the same prompt everywhere', async (id) => {
  await saveCorpus(admin, id, [{ input: '能开发票吗', output: '可以' }]);
  await ship(admin, prompt(id, `I am ${id}`, { examples: id }));
  expect(await ok(admin.get(path(id)))).toMatchObject({
    id,
    serving: [{ environment: 'staging', state: 'live', revision: 1 }],
  });
  await expect
    .poll(() => rendered(id))
    .toMatchObject([
      { content: expect.stringContaining(`I am ${id}\n`) },
      { content: expect.stringContaining('可以') },
    ]);
  expect((await admin.delete(path(id))).body.code).toBe('prompt_is_live');
});

test('search finds part of a Chinese sentence, whatever the width or case', async () => {
  await savePrompt(admin, prompt('freight', '退货的运费谁承担 ＶＩＰ 100%', { tags: ['售后'] }));
  const found = async (query) =>
    (await ok(admin.get(`/prompts?${new URLSearchParams(query)}`))).items.map(({ id }) => id);
  for (const query of [{ q: '运费' }, { q: '运' }, { q: 'vip 退货' }, { q: '0%' }, { tag: '售后' }])
    expect(await found(query)).toEqual(['freight']);
  expect(await found({ q: '退%费' })).toEqual([]);
});

test('the full example saves at once, builds when its names exist, and sends the playground what production gets', async () => {
  await ok(admin.put(path('support'), { source: EXAMPLE_PROMPT }));
  expect((await release('support')).body).toMatchObject({
    status: 422,
    code: 'missing_name',
    values: { id: 'support-examples' },
  });
  const check = await ok(admin.post('/prompt-checks', { source: EXAMPLE_PROMPT }));
  expect(check.warnings).toMatchObject([{ line: 16 }]);
  expect(check.variables.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'shop string',
    'quote_exists boolean',
    'may_see_prices boolean',
  ]);

  for (const [id, kind] of [['support-examples'], ['shop-faq', 'knowledge'], ['support-cases', 'cases']])
    await saveCorpus(admin, id, [{ input: `能开发票吗 ${id}`, output: '可以' }], kind);
  await savePrompt(admin, prompt('support-outlet', 'Outlet'));
  const { bundle } = await ok(admin.post(`/releases/${(await ok(release('support'))).id}/start`));
  await expect.poll(async () => (await rendered('support', { shop: 'outlet' }))[0].content).toMatch(/^Outlet\n/);

  const values = { input: { shop: '宁波店' }, facts: { quote_exists: true, may_see_prices: true } };
  await ok(caller.post('/v1/chat/completions', { model: 'support', messages: question, reins: values }));
  for (const of of [{ source: EXAMPLE_PROMPT }, { bundle }])
    await ok(admin.post('/playground/turns', { of, messages: question, emoji: false, ...values }));
  const [production, draft, live] = provider.requests.slice(-3);
  expect(production).toMatchObject({ temperature: 0.3, tools: [{ function: { name: 'send_quote' } }] });
  expect([draft, live]).toEqual([production, production]);
  const preview = await ok(
    admin.post('/playground/renders', { of: { bundle }, messages: question, emoji: false, ...values }),
  );
  expect(preview).toMatchObject({ model: 'main/some-model', parameters: { temperature: 0.3 } });
  expect(production).toMatchObject({ ...preview.parameters, messages: preview.messages });
});

test('in the playground an action is a dry run, still once per conversation', async () => {
  const source = stringify(prompt('dry', 'a', { actions: [{ name: 'send_quote', once_per: 'conversation' }] }));
  provider.reply(({ messages }) =>
    messages.at(-1).role === 'tool' ? 'Already sent' : { toolCalls: [{ name: 'send_quote', arguments: '{}' }] },
  );
  const ask = async (conversation) =>
    (await ok(admin.post('/playground/turns', { of: { source }, messages: question, conversation }))).toolCalls.length;
  expect([await ask('a'), await ask('a'), await ask('b')]).toEqual([1, 0, 1]);
  expect((await ok(admin.get('/turns?prompt=dry'))).items).toEqual([]);
});

test("the playground counts total_per_day over a person's conversations", async () => {
  const source = stringify(prompt('capped', 'a', { actions: [{ name: 'coupon', limits: { total_per_day: 2 } }] }));
  provider.reply(({ messages }) => (messages.at(-1).role === 'tool' ? 'No' : { toolCalls: [{ name: 'coupon' }] }));
  const reasons = [];
  for (const conversation of ['a', 'a', 'b', 'c']) {
    const { trace } = await ok(admin.post('/playground/turns', { of: { source }, messages: question, conversation }));
    reasons.push(trace.verdicts.find(({ guard }) => guard === 'actions').reason);
  }
  expect(reasons).toEqual(['handed', 'already_done', 'handed', 'total_limit']);
});

test('a fragment is pinned: a bundle keeps the text that it was built with', async () => {
  await savePrompt(admin, prompt('voice', '$& {{ input.城市 }} v1'));
  const user = prompt('speaker', '<{% include "voice" %}>');
  await ship(admin, user);
  await savePrompt(admin, prompt('voice', 'v2'));
  const text = async () => (await rendered('speaker', { 城市: '{{ 1 }}' }))[0].content;
  await expect.poll(text).toBe('<$& {{ 1 }} v1>');
  expect((await ok(admin.get('/behind?prompt=speaker&environment=staging'))).items).toHaveLength(1);
  expect((await admin.delete(path('voice'))).body.code).toBe('prompt_in_use');
  const second = await ship(admin, user);
  await expect.poll(text).toBe('<v2>');
  await ok(admin.post(`/releases/${second.id}/rollback`, { reason: 'test' }));
  await expect.poll(text).toBe('<$& {{ 1 }} v1>');
});

test('tags are resolved at build, and a cycle or an unclear target fails it', async () => {
  const router = prompt('router', 'Router', {
    routing_rules: [{ default: 'general' }, { condition: "input.q contains '退款'", tags: ['refunds', 'zh'] }],
  });
  await savePrompt(admin, prompt('general', 'General'));
  await savePrompt(admin, router);
  expect((await release('router')).body.code).toBe('missing_name');
  await savePrompt(admin, prompt('refund', 'Refund', { tags: ['zh', 'refunds'] }));
  await ship(admin, router);

  await savePrompt(admin, prompt('refund-2', 'Other', { tags: ['zh', 'refunds'] }));
  expect((await release('router')).body).toMatchObject({
    code: 'ambiguous_tags',
    values: { found: ['refund', 'refund-2'] },
  });
  await expect.poll(async () => (await rendered('router', { q: '我要退款' }))[0].content).toBe('Refund');
  expect((await rendered('router', {}))[0].content).toBe('General');

  await savePrompt(admin, prompt('refund-2', '{% include "general" %}'));
  await savePrompt(admin, prompt('general', 'General', { routing_rules: [{ intent: 'refund', target: 'refund-2' }] }));
  expect((await release('general')).body).toMatchObject({
    code: 'cycle',
    values: { cycle: ['general', 'refund-2', 'general'] },
  });
});
