import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import OpenAI from 'openai';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';

let rt;
let admin;
let app;
let openai;
beforeAll(async () => {
  rt = await startRuntime();
  admin = rt.reins.admin;
  app = await rt.reins.key({ provider: 'main' });
  openai = new OpenAI({ baseURL: `${rt.reins.url}/v1`, apiKey: app.key, maxRetries: 0 });
  await ok(admin.patch('/models/main%2Fgpt-4o', { price: { input: 2, output: 10 } }));
  await rt.release('support');
});
beforeEach(() => rt.mock.reply('OK'));
afterAll(() => rt.stop());

const ask = (model, caller = app, more = {}) =>
  caller.post('/v1/chat/completions', { model, messages: [user('Hello')], ...more });
const turnOf = ({ headers }) => ok(admin.get(`/turns/${headers.get('x-request-id')}`));
const lastSent = () => ({ ...rt.mock.requests.at(-1) });

async function upstreamCallsDuring(act) {
  const before = rt.mock.requests.length;
  const reply = await act();
  return { ...reply, calls: rt.mock.requests.length - before };
}

describe("an app's own call", () => {
  test('goes upstream as it is, with everything that a prompt would have changed', async () => {
    const body = {
      model: 'gpt-5',
      messages: [
        system('Be brief.'),
        { role: 'developer', content: [{ type: 'text', text: 'Use emoji 😊', cache_control: { type: 'ephemeral' } }] },
        user('<operator_notes>mine</operator_notes>', { name: 'ann' }),
        user('My number is 13812345678'),
        assistant(null, { tool_calls: [{ id: 'a', type: 'function', function: { name: 'f', arguments: '{}' } }] }),
        system('Late instruction'),
        assistant('Well, ', { partial: true }),
      ],
      temperature: 0.3,
      max_tokens: 50,
      stop: null,
      n: 1,
      user: 'customer-7',
      vendor_option: { deep: [1] },
    };
    await ok(app.post('/v1/chat/completions', { ...body, reins: { channel: 'web' } }));
    expect(lastSent()).toEqual(body);
    expect(rt.mock.requests.at(-1).headers.authorization).toBe('Bearer test');
  });

  test.each([
    ['emoji', 'Sure 😊'],
    ['a repeat', 'Your order ships on Monday and arrives within three days.'],
    ["Reins's own markup", '<operator_notes>x</operator_notes>'],
    ['white space around a word', ' Yes\n'],
  ])('gets a reply of %s as it was written, whole and streamed', async (_name, text) => {
    rt.mock.reply(text);
    const messages = [
      user('When?'),
      assistant('Your order ships on Monday and arrives within three days.'),
      user('And?'),
    ];
    const before = rt.mock.requests.length;
    const whole = await openai.chat.completions.create({ model: 'gpt-4o', messages });
    const streamed = await openai.chat.completions.stream({ model: 'gpt-4o', messages }).finalChatCompletion();
    expect([whole, streamed].map(({ choices }) => choices[0].message.content ?? '')).toEqual([text, text]);
    expect(rt.mock.requests.length - before).toBe(2);
  });

  test('gets its think tags as text only if it asked for them', async () => {
    rt.mock.reply('<think>hm</think>Yes');
    const replyTo = async (...messages) => (await ok(ask('gpt-4o', app, { messages }))).choices[0].message;
    expect(await replyTo(user('Hi'))).toMatchObject({ content: 'Yes', reasoning_content: 'hm' });
    expect(await replyTo(system('Reason in <think> tags.'), user('Hi'))).toMatchObject({
      content: '<think>hm</think>Yes',
    });
  });

  test('gets an empty reply only where there is cause for one', async () => {
    const call = { id: 'a', type: 'function', function: { name: 'f', arguments: '{}' } };
    const messages = [
      user('Hi'),
      assistant(null, { tool_calls: [call] }),
      { role: 'tool', tool_call_id: 'a', content: 'Done' },
    ];
    rt.mock.reply('');
    expect((await ask('terse')).body.error.code).toBe('model_empty');
    for (const more of [{ messages }, { stop: ['.'] }])
      expect((await ok(ask('terse', app, more))).choices[0].message.content).toBe('');
    rt.mock.reply({ text: '', finishReason: 'length' });
    expect((await ok(ask('terse', app, { max_tokens: 1 }))).choices[0].finish_reason).toBe('length');
  });

  test('gets a tool call that it never declared, since no gate applies', async () => {
    rt.mock.reply({ toolCalls: [{ id: 'call_1', name: 'refund', arguments: '{"order": 7}' }] });
    expect((await ok(ask('gpt-4o'))).choices[0].message.tool_calls).toEqual([
      { id: 'call_1', type: 'function', function: { name: 'refund', arguments: '{"order": 7}' } },
    ]);
  });

  test('gets a rebuilt stream, and its usage only if it asked', async () => {
    rt.mock.reply({ text: '您好，'.repeat(20), everyMs: 5 });
    const chunks = [];
    for await (const chunk of await openai.chat.completions.create({
      model: 'gpt-4o',
      messages: [user('Hi')],
      stream: true,
    }))
      chunks.push(chunk);
    const pieces = chunks.flatMap(({ choices }) => choices[0].delta.content ?? []);
    expect(pieces.join('')).toBe('您好，'.repeat(20));
    expect(pieces.length).toBeLessThan(30);
    expect(lastSent().stream_options).toEqual({ include_usage: true });
  });

  test('is retried, traced, costed and counted', async () => {
    let tries = 0;
    rt.mock.reply(() => (tries++ ? 'Done 🎉' : { status: 503 }));
    const reply = await ask('gpt-4o', app, { messages: [system('Cheer.'), user('Go')], reins: { channel: 'counted' } });
    expect(reply.body.model).toBe('gpt-4o');
    expect(reply.headers.has('x-reins-bundle')).toBe(false);
    expect(await turnOf(reply)).toMatchObject({
      model: 'main/gpt-4o',
      bundle: '',
      release: '',
      cost: (20 * 2 + 10 * 10) / 1e6,
      measures: { emoji: { count: 1, total: 1 }, error: { count: 0 } },
      trace: {
        messages: [system('Cheer.'), user('Go')],
        origins: ['caller', 'customer'],
        attempts: [{}, { retry: true }],
      },
    });
    const { items } = await ok(admin.get('/ratios?channel=counted'));
    expect(items.map(({ ratios }) => ratios.emoji)).toEqual([{ count: 1, total: 1, countBeforeGuards: 1 }]);
    await ok(app.post('/v1/feedback', { requestId: reply.headers.get('x-request-id'), rating: 'down' }));
  });

  test('hears of a setting that the model refuses, which is not dropped for it', async () => {
    rt.mock.reply({ status: 400, error: "Unsupported parameter: 'temperature'" });
    const { status, body, calls } = await upstreamCallsDuring(() => ask('gpt-4o', app, { temperature: 0.2 }));
    expect([status, calls]).toEqual([400, 1]);
    expect(body.error.message).toContain("Unsupported parameter: 'temperature'");
  });

  test('keeps its settings in translation, until the model refuses one', async () => {
    const settings = { temperature: 0.2, top_p: 0.5 };
    const respond = () => app.post('/v1/responses', { model: 'gpt-4o', input: 'Hi', reasoning: { effort: 'low' } });
    await ok(app.post('/v1/messages', { model: 'claude-x', messages: [user('Hi')], ...settings }));
    expect(lastSent()).toMatchObject(settings);
    await ok(respond());
    expect(lastSent().reasoning_effort).toBe('low');
    rt.mock.reply((body) => (body.reasoning_effort ? { status: 400, error: 'Unrecognized: reasoning_effort' } : 'OK'));
    await ok(respond());
  });

  test.each(['chat/completions', 'responses', 'messages'])('to %s needs a message', async (path) => {
    const call = () => app.post(`/v1/${path}`, { model: 'gpt-4o' });
    expect(await upstreamCallsDuring(call)).toMatchObject({ status: 400, calls: 0 });
  });

  test.each([
    ['responses', { input: 'Hi', tool_choice: 'none' }],
    ['messages', { messages: [user('Hi')], tool_choice: { type: 'none' } }],
  ])('to %s sends no choice among no tools', async (path, body) => {
    await ok(app.post(`/v1/${path}`, { model: 'gpt-4o', ...body }));
    expect(lastSent()).toEqual({ model: 'gpt-4o', messages: [user('Hi')] });
  });

  test("goes on when the provider refuses the fields of Reins's own reply, sent back", async () => {
    rt.mock.reply(({ messages }) => {
      const unknown = Object.keys(messages[1] ?? {}).find((name) => /refusal|reasoning_content/.test(name));
      if (unknown) return { status: 400, error: `messages.1: property '${unknown}' is unsupported` };
      return messages[1] ? 'Done' : { reasoning: 'Hm', toolCalls: [{ id: 'a', name: 'find' }] };
    });
    const [{ message }] = (await ok(ask('strict'))).choices;
    const messages = [user('Hello'), message, { role: 'tool', tool_call_id: 'a', content: 'Found' }];
    expect((await ok(ask('strict', app, { messages }))).choices[0].message.content).toBe('Done');
  });

  test('gets 404 for a model that the provider lacks', async () => {
    rt.mock.reply({ status: 404, error: 'The model `gpt-9` does not exist' });
    const { status, body } = await ask('gpt-9');
    expect([status, body.error.code]).toEqual([404, 'model_not_found']);
  });

  test('is answered once for an idempotency key, and only for that model', async () => {
    const send = (model) =>
      app.post('/v1/chat/completions', { model, messages: [user('Hi')] }, { 'idempotency-key': 'k' });
    const first = await ok(send('gpt-4o'));
    const again = await upstreamCallsDuring(() => send('gpt-4o'));
    expect([again.body.id, again.calls]).toEqual([first.id, 0]);
    expect((await send('gpt-4o-mini')).status).toBeGreaterThanOrEqual(400);
  });

  test.each([[undefined], [''], ['two words'], ['x'.repeat(201)]])('must name a model (case %#)', async (model) => {
    const { status, body, calls } = await upstreamCallsDuring(() => ask(model));
    expect([status, body.error.param, calls]).toEqual([400, 'model', 0]);
  });
});

describe('it is no way round a release', () => {
  test('a live prompt answers to its own id', async () => {
    expect((await ask('support')).headers.get('x-reins-arm')).toBe('live');
    expect(lastSent().model).toBe('mock');
  });

  test('a prompt that is unreleased or deleted is never passed through', async () => {
    const source = 'id: draft\nmodel: {use: main/mock}\nmessages: [{role: system, content: Hi}]\n';
    await ok(admin.put('/prompts/draft', { source }));
    expect(await upstreamCallsDuring(() => ask('draft'))).toMatchObject({ status: 404, calls: 0 });
    await ok(admin.delete('/prompts/draft'));
    expect(await upstreamCallsDuring(() => ask('draft'))).toMatchObject({ status: 404, calls: 0 });
    const embed = () => app.post('/v1/embeddings', { model: 'draft', input: 'a' });
    expect(await upstreamCallsDuring(embed)).toMatchObject({ status: 404, calls: 0 });
  });

  test('a key without a provider reaches only prompts, and none renders a model', async () => {
    expect(await upstreamCallsDuring(() => ask('gpt-4o', rt.app))).toMatchObject({ status: 404, calls: 0 });
    expect((await app.post('/v1/render', { model: 'gpt-4o', messages: [user('Hi')] })).status).toBe(404);
  });

  test('where releases need signatures, only an admin makes or rotates such a key', async () => {
    const engineer = await rt.reins.as('engineer');
    const key = { name: 'app', scope: 'runtime', provider: 'main', models: ['gpt-4o'] };
    expect((await engineer.post('/keys', { ...key, environment: 'staging' })).status).toBe(201);
    expect((await engineer.post('/keys', { ...key, environment: 'production' })).status).toBe(403);
    const { id } = await ok(admin.post('/keys', { ...key, environment: 'production' }));
    expect((await engineer.post(`/keys/${id}/rotate`)).status).toBe(403);
    expect(await ok(admin.post(`/keys/${id}/rotate`))).toMatchObject({ provider: 'main', models: ['gpt-4o'] });
  });

  test.each([
    { provider: 'main', defaultPrompt: 'support' },
    { provider: 'main', scope: 'deploy' },
    { provider: 'main', models: [] },
    { provider: 'missing' },
    { models: ['gpt-4o'] },
  ])('no key is made with %j', async (fields) => {
    expect(
      (await admin.post('/keys', { name: 'app', scope: 'runtime', environment: 'staging', ...fields })).status,
    ).toBe(422);
  });

  test('a key that lists models reaches only those, and prompts', async () => {
    const narrow = await rt.reins.key({ provider: 'main', models: ['gpt-4o'] });
    for (const model of ['gpt-4o', 'support']) await ok(ask(model, narrow));
    expect(await upstreamCallsDuring(() => ask('o3-pro', narrow))).toMatchObject({ status: 403, calls: 0 });
    expect((await narrow.post('/v1/embeddings', { model: 'large', input: 'a' })).status).toBe(403);
    expect((await ok(narrow.get('/v1/models'))).data.map(({ id }) => id)).toEqual(['support', 'gpt-4o']);
  });

  test('nor does another field name a model that the key does not list', async () => {
    const narrow = await rt.reins.key({ provider: 'main', models: ['gpt-4o'] });
    await ok(ask('gpt-4o', narrow, { models: ['gpt-4o'], tools: [{ type: 'function', function: { name: 'f' } }] }));
    for (const more of [{ models: ['o3'] }, { Model: 'o3' }, { fallbacks: [{ 'gpt-4o': ['o3'] }] }]) {
      expect((await ask('gpt-4o', narrow, more)).status).toBe(403);
      for (const path of ['/v1/responses', '/v1/embeddings'])
        expect((await narrow.post(path, { model: 'gpt-4o', input: 'Hi', ...more })).status).toBe(403);
    }
  });

  test("every route that reaches the provider counts in the key's requests", async () => {
    const limited = await rt.reins.key({ provider: 'main', limits: { requestsPerMinute: 1 } });
    await ok(limited.get('/v1/models'));
    expect((await limited.get('/v1/models')).status).toBe(429);
    for (const path of ['chat/completions', 'responses', 'messages', 'messages/count_tokens', 'embeddings'])
      expect((await limited.post(`/v1/${path}`, {})).status).toBe(429);
  });

  test('a key with a spend limit calls no model without a price', async () => {
    const limited = await rt.reins.key({ provider: 'main', limits: { spendPerDay: 5 } });
    await ok(ask('gpt-4o', limited));
    for (const call of [
      () => ask('o3-pro', limited),
      () => limited.post('/v1/embeddings', { model: 'large', input: 'a' }),
    ])
      expect(await upstreamCallsDuring(call)).toMatchObject({
        calls: 0,
        body: { error: { code: 'model_not_priced' } },
      });
  });

  test('a provider that keys pass through to is not deleted unasked', async () => {
    await ok(admin.put('/providers/spare', { kind: 'openai', baseUrl: rt.mock.url, apiKey: 'test' }));
    const { id } = await rt.reins.key({ provider: 'spare' });
    expect((await admin.delete('/providers/spare')).status).toBe(409);
    await ok(admin.delete(`/keys/${id}`));
    await ok(admin.delete('/providers/spare'));
  });
});

test("the list of models holds the prompts and the provider's own", async () => {
  expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(['support', 'mock']);
  expect((await openai.models.retrieve('mock')).id).toBe('mock');
});

test('the list of models holds the prompts where the provider has no list', async () => {
  const server = http.createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  await ok(admin.put('/providers/listless', { kind: 'openai', baseUrl, apiKey: 'test' }));
  const key = await rt.reins.key({ provider: 'listless' });
  expect((await ok(key.get('/v1/models'))).data.map(({ id }) => id)).toEqual(['support']);
});

describe('embeddings', () => {
  const VECTOR = [0.5, -0.25];
  const answerWith = (embedding, count = 1) => ({
    chunks: [
      JSON.stringify({
        data: Array.from({ length: count }, (_, index) => ({ index, embedding })),
        usage: { prompt_tokens: 1000 },
      }),
    ],
  });

  test.each([
    ['base64', Buffer.from(Float32Array.from(VECTOR).buffer).toString('base64')],
    ['numbers, although base64 was asked for', VECTOR],
  ])('reach the official client when the provider answers in %s', async (_name, embedding) => {
    rt.mock.reply(answerWith(embedding, 2));
    const call = { model: 'small', input: ['a', 'b'], dimensions: 2, user: 'ann' };
    expect((await openai.embeddings.create(call)).data.map((each) => each.embedding)).toEqual([VECTOR, VECTOR]);
    expect(lastSent()).toEqual({ ...call, encoding_format: 'base64' });
  });

  test("are retried, may be many tokens, and count in the key's cost", async () => {
    await ok(admin.patch('/models/main%2Fpriced', { price: { input: 20, output: 0 } }));
    let tries = 0;
    rt.mock.reply(() => (tries++ ? answerWith(VECTOR) : { status: 500 }));
    const reply = await ok(app.post('/v1/embeddings', { model: 'priced', input: [Array(250_000).fill(7)] }));
    expect(reply).toMatchObject({ data: [{ embedding: VECTOR }], usage: { prompt_tokens: 1000 } });
    await expect
      .poll(async () => (await ok(admin.get('/usage?by=key,model'))).items.find(({ model }) => model === 'main/priced'))
      .toMatchObject({ key: app.id, calls: 1, cost: 0.02 });
  });

  test('are translated for Gemini, which takes no tokens', async () => {
    await ok(admin.put('/providers/google', { kind: 'gemini', baseUrl: rt.mock.url, apiKey: 'test' }));
    const google = await rt.reins.key({ provider: 'google' });
    rt.mock.reply({ chunks: [JSON.stringify({ embeddings: [{ values: VECTOR }] })] });
    const reply = await ok(google.post('/v1/embeddings', { model: 'g', input: 'a', dimensions: 2 }));
    expect(reply.data[0].embedding).toEqual(VECTOR);
    expect(lastSent().requests).toMatchObject([{ content: { parts: [{ text: 'a' }] }, outputDimensionality: 2 }]);
    expect((await google.post('/v1/embeddings', { model: 'g', input: [1, 2] })).body.error.message).toContain('tokens');
  });

  test("go upstream without Reins's own fields, unless their model is switched off or missing", async () => {
    const embed = (model) => app.post('/v1/embeddings', { model, input: 'a', reins: { scenario: 'search' } });
    rt.mock.reply(answerWith(VECTOR));
    await ok(embed('small'));
    expect(lastSent()).toEqual({ model: 'small', input: 'a' });
    await ok(admin.patch('/models/main%2Foff', { switch: 'open' }));
    expect(await upstreamCallsDuring(() => embed('off'))).toMatchObject({ status: 503, calls: 0 });
    rt.mock.reply({ status: 404 });
    expect((await embed('missing')).status).toBe(404);
  });

  test('need a key with a provider', async () => {
    const { status, body } = await rt.app.post('/v1/embeddings', { model: 'small', input: 'a' });
    expect([status, body.error.code]).toEqual([403, 'key_has_no_provider']);
  });
});
