import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { LangfuseClient } from '@langfuse/client';
import fc from 'fast-check';
import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Reins } from '../../lib/client/reins';
import { ROOT } from '../../scripts/build.mjs';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

let runtime, reins, mock, app, production, sdk;
const clients = [];

function connect(key = app.key, more = {}) {
  clients.push(new Reins({ url: reins.url, key, ...more }));
  return clients.at(-1);
}

const told = (content, more = {}) => ({ messages: [system(content)], ...more });
const post = ({ id }, step, body = {}) => ok(reins.admin.post(`/releases/${id}/${step}`, body));
const firstLine = (client, prompt, request = {}) =>
  client.render(prompt, request).then(
    ({ messages }) => messages[0].content,
    ({ code }) => code,
  );

/** In production, a second release is a canary at 50%. */
async function inProduction(id, fields) {
  await savePrompt(reins.admin, { id, model: { use: 'main/mock' }, ...fields });
  return post(await ok(reins.admin.post('/releases', { prompt: id, environment: 'production' })), 'start');
}

beforeAll(async () => {
  runtime = await startRuntime();
  ({ reins, mock, app } = runtime);
  const policy = { justMe: true, sandbox: 'optional', quality: 'warn', canary: { steps: [50] } };
  await ok(reins.admin.patch('/environments/production', { policy }));
  production = await reins.key({ environment: 'production' });
  sdk = connect();
  await runtime.release('support', told('You answer for {{ input.shop }}. VIP: {{ facts.vip }}'));
});
afterAll(() => {
  for (const client of clients) client.close();
  return runtime.stop();
});

describe('chat', () => {
  const asked = { user: 'u', messages: [user('在吗')] };

  test('a reply, whole or streamed, has its text, JSON, tool calls and bundle, and takes feedback', async () => {
    const tools = [{ type: 'function', function: { name: 'look' } }];
    mock.reply({ text: '{"amount":88}', reasoning: '想', toolCalls: [{ id: 'c', name: 'look' }] });
    const whole = await sdk.chat('support', { ...asked, parameters: { tools }, idempotencyKey: '订单-1' });
    expect(whole).toMatchObject({
      text: '{"amount":88}',
      output: { amount: 88 },
      reasoning: '想',
      toolCalls: [{ id: 'c', function: { name: 'look' } }],
      finishReason: 'tool_calls',
      usage: { prompt_tokens: 20 },
      bundle: (await sdk.resolve('support')).bundle,
      arm: 'live',
    });
    expect(await sdk.chat('support', { ...asked, parameters: { tools }, idempotencyKey: '订单-1' })).toEqual(whole);
    const stream = await sdk.stream('support', { ...asked, parameters: { tools } });
    let text = '';
    for await (const piece of stream) text += piece;
    expect(text).toBe(whole.text);
    expect(await stream.reply()).toEqual({ ...whole, requestId: stream.requestId });
    const named = { events: { 下单: true }, scores: { helpful: 0.5 } };
    await sdk.feedback({ requestId: whole.requestId, rating: 'up', ...named });
    expect(await reins.sql('SELECT rating, events, scores FROM "Feedback"')).toEqual([{ rating: 5, ...named }]);
  });

  test('half a reply is an error, and errors carry their code', async () => {
    mock.reply({ text: 'Half a', end: 'cut', everyMs: 5 });
    await expect((await sdk.stream('support', asked)).reply()).rejects.toMatchObject({ name: 'ReinsError' });
    await expect(sdk.chat('nothing', asked)).rejects.toMatchObject({ status: 404, code: 'model_not_found' });
    await expect(sdk.chat('support', { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
    expect(() => new Reins({ key: 'k', url: 'localhost:3000' })).toThrow('is not an address');
  });

  test('a turn that the app ran itself is reported on its bundle', async () => {
    const rendered = await sdk.render('support', asked);
    expect(rendered).toMatchObject({ provider: 'main', model: 'mock', parameters: {} });
    const { requestId, bundle } = await sdk.report(rendered, { reply: '在的', latencyMs: 300 });
    expect(bundle).toBe(rendered.bundle);
    const turn = await ok(reins.admin.get(`/turns/${requestId}`));
    expect(turn).toMatchObject({ user: 'u', model: 'main/mock', trace: { question: '在吗', reply: '在的' } });
  });
});

describe('render', () => {
  test('gives what POST /v1/render gives, for any caller and request', async () => {
    await saveCorpus(reins.admin, 'shown', [
      { input: '能退货吗', output: '七天内可退 😊' },
      { input: '运费谁出', output: '我们出[微笑]' },
    ]);
    await saveCorpus(reins.admin, 'known', [{ input: '退货', output: '需保留吊牌' }], 'knowledge');
    await ok(reins.admin.put('/environments/production/context/values/sale', { value: '双十一' }));
    await savePrompt(reins.admin, { id: 'voice', model: { use: 'main/mock' }, ...told('Be kind 😊 {{ input.n }}') });
    await savePrompt(reins.admin, { id: 'outlet', model: { use: 'main/cheap' }, ...told('Outlet {{ input | json }}') });
    const input_schema = { properties: { shop: { type: 'string', default: '总店' } } };
    for (const edition of ['old', 'new']) {
      await inProduction('售后/退款', {
        ...told(
          `${edition} {{ input.shop }} {{ context.sale }} {{ context.channel }} {{ user.id }} {% include "voice" %}`,
        ),
        input_schema,
        examples: 'shown',
        knowledge: 'known',
        style: { emoji_share: 0.5 },
        empathy: true,
        constraints: [{ when: 'facts.vip', text: 'VIP' }],
        routing_rules: [{ condition: "input.shop == 'outlet'", target: 'outlet' }],
        safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }, { type: 'mask_personal_data' }],
      });
      const messages = [system(`${edition} {{ input.shop }} {{ facts.vip }}`), user('{{ input.n }}'), assistant('好')];
      await inProduction('a%2Fb', { messages, input_schema });
      const cheerful = [
        system('Hi 😊'),
        system('{{ input.shop }} 😊 ok'),
        user('😊 {{ input.n }}'),
        assistant('好 😊'),
      ];
      await inProduction('cheerful', { version: edition, messages: cheerful, style: { emoji_share: 0.5 } });
      await inProduction('__proto__', { messages });
    }

    const maybe = (...values) => fc.constantFrom(undefined, ...values);
    const words = fc.constantFrom(
      '能退货吗',
      '运费谁出？太失望了',
      '包治百病',
      '电话 13812345678',
      '{{ input.shop }} $&',
    );
    const message = fc.oneof(
      { weight: 8, arbitrary: words.map((text) => user(text)) },
      { weight: 3, arbitrary: words.map((text) => assistant(text)) },
      words.map(system),
      words.map((text) => user(text, { source: 'retrieved' })),
      words.map((text) => user([{ type: 'text', text }], { extra: 1 })),
    );
    const request = fc.record({
      user: fc.option(fc.string({ unit: 'grapheme', maxLength: 6 }), { nil: undefined }),
      conversation: maybe(undefined, undefined, 'c1', '会话'),
      channel: maybe('wechat'),
      messages: fc.array(message, { maxLength: 3 }),
      input: fc.record(
        { shop: maybe('outlet', '宁波 <A&B>', 7), n: maybe(0, '{{ x }}', [1], new Date(0), NaN) },
        { requiredKeys: [] },
      ),
      facts: maybe({ vip: true }, { vip: null }),
    });
    const client = connect(production.key);
    const seen = new Set();
    const check = fc.asyncProperty(
      fc.constantFrom('售后/退款', 'a%2Fb', '__proto__', 'cheerful'),
      request,
      async (model, asked) => {
        const { user, messages, ...extras } = asked;
        const history = asked.conversation && [];
        const { body } = await production.post('/v1/render', { model, user, messages, history, reins: extras });
        const local = await client.render(model, { ...asked, history }).then(
          ({ stale: _, request: __, ...rendered }) => rendered,
          ({ code, message }) => ({ error: { ...body.error, code, message } }),
        );
        expect(local).toEqual(body);
        for (const sign of [
          'canary',
          'live',
          'Outlet',
          '双十一',
          '<example>',
          '<fact>',
          '😊',
          'without emoji',
          'invalid_input',
          '"reply"',
        ])
          if (JSON.stringify(local).includes(sign)) seen.add(sign);
      },
    );
    await fc.assert(check, { seed: 8, numRuns: 200 });
    expect(seen.size).toBe(10);
  });

  test('gives the call that Reins would make, less the actions that nothing would gate and the schema', async () => {
    await runtime.release('whole call', {
      model: { use: 'main/gpt-5', temperature: 0.2, max_tokens: 50, parameters: { seed: 1 } },
      actions: [{ name: 'refund', description: 'Pays back' }],
      output_contract: { format: 'json', schema: { type: 'object', properties: { intent: { type: 'string' } } } },
    });
    await runtime.release('router', { routing_rules: [{ condition: 'true', target: 'whole call' }] });
    mock.reply('{"intent":"refund"}');
    const provider = new OpenAI({ baseURL: mock.url, apiKey: 'test' });
    const own = { max_tokens: 999, seed: 2, stop: ['END'], tools: [{ type: 'function', function: { name: 'look' } }] };
    for (const prompt of ['whole call', 'router']) {
      await runtime.chat(prompt, 'Hi', own);
      const byReins = { ...mock.requests.at(-1) };
      expect(byReins).toMatchObject({ model: 'gpt-5', max_completion_tokens: 50, seed: 1, stop: ['END'] });
      expect([byReins.tools.length, byReins.response_format.type]).toEqual([2, 'json_schema']);
      const local = await sdk.render(prompt, { messages: [user('Hi')], parameters: own });
      for (const { model, messages, parameters } of [local, await runtime.render(prompt, 'Hi', own)]) {
        await provider.chat.completions.create({ model, messages, ...parameters });
        expect({ ...mock.requests.at(-1) }).toEqual({ ...byReins, tools: own.tools, response_format: undefined });
      }
    }
  });

  test('over HTTP, a null history or start is none', async () => {
    const rendered = await runtime.render('support', 'Hi', { history: null, conversationStartedAt: null });
    expect(rendered).toEqual(await runtime.render('support', 'Hi'));
  });

  test('with the history that the app keeps, a conversation renders as on the server', async () => {
    mock.reply('在的');
    const caller = { user: 'u', conversation: 'kept' };
    await sdk.chat('support', { ...caller, messages: [user('在吗')] });
    const { messages } = await runtime.render('support', '能退吗', { user: 'u', reins: { conversation: 'kept' } });
    const next = { ...caller, messages: [user('能退吗')] };
    expect(await sdk.render('support', { ...next, history: [user('在吗'), assistant('在的')] })).toMatchObject({
      messages,
    });
    const long = Array.from({ length: 40 }, (_, at) => (at % 2 ? assistant : user)('话'.repeat(500)));
    expect((await sdk.render('support', { ...next, history: long })).messages.length).toBeLessThan(40);
    await expect(sdk.render('support', next)).rejects.toThrow('"conversation" and "history" go together');
  });

  test('a message that comes out blank is not sent', async () => {
    await runtime.release('blank', { messages: [system('{{ input.extra }}\n'), system('Be brief.')] });
    await expect.poll(() => firstLine(sdk, 'blank')).toBe('Be brief.');
    expect((await runtime.render('blank', '在吗')).messages).toEqual([system('Be brief.'), user('在吗')]);
  });

  test.each([
    ['looks up the user', { context: { user: { feedback: true } } }],
    ['asks a model for its routing', { routing_rules: [{ intent: 'A refund', target: 'support' }] }],
    ['matches rows by embeddings', { examples: { corpus: 'shown', embeddings: 'main/embed' } }],
    ["searches the user's other conversations", { memory: { archive: 2 } }],
  ])('a prompt that %s is refused, not rendered differently', async (what, fields) => {
    await runtime.release(what, fields);
    const request = { user: 'u', conversation: 'c', history: [], messages: [user('在吗')] };
    await expect.poll(() => firstLine(sdk, what, request)).toBe('needs_server');
    await expect(sdk.render(what, request)).rejects.toThrow(`"${what}" ${what}`);
  });
});

describe('following releases', () => {
  test('a rollback brings the earlier bundle, and a second one "not found"', async () => {
    const first = await runtime.release('moving', told('one'));
    await expect.poll(() => firstLine(sdk, 'moving')).toBe('one');
    const second = await runtime.release('moving', told('two'));
    await expect.poll(() => firstLine(sdk, 'moving')).toBe('two');
    await post(second, 'rollback');
    await expect.poll(() => firstLine(sdk, 'moving')).toBe('one');
    expect((await app.get(`/v1/bundles/moving?fingerprint=${second.bundle}`)).body.error.code).toBe(
      'bundle_not_served',
    );
    await post(first, 'rollback');
    await expect.poll(() => firstLine(sdk, 'moving')).toBe('model_not_found');
  });

  test('environments, arms and test accounts each get their own bundle, in either order and from one folder', async () => {
    await runtime.release('shared', told('staging'));
    await inProduction('shared', told('live'));
    await inProduction('shared', told('canary'));
    await savePrompt(reins.admin, { id: 'shared', model: { use: 'main/mock' }, ...told('review') });
    const review = await ok(reins.admin.post('/releases', { prompt: 'shared', environment: 'production' }));
    await ok(reins.admin.put(`/releases/${review.id}/testers`, { users: ['tester'] }));
    expect(JSON.stringify(await ok(production.get('/v1/serving')))).not.toContain('tester');
    const users = {};
    for (let id = 0; !users.live || !users.canary; id++)
      users[(await production.get(`/v1/bundles/shared?user=${id}`)).headers.get('x-reins-arm')] = `${id}`;
    const cacheFolder = path.join(reins.data, 'one-folder');
    const asks = [
      [app, users.canary, 'staging'],
      [production, users.canary, 'canary'],
      [production, users.live, 'live'],
      [production, 'tester', 'review'],
    ];
    for (const order of [asks, asks.toReversed()]) {
      const byKey = new Map([app, production].map((holder) => [holder, connect(holder.key, { cacheFolder })]));
      for (const [holder, user, text] of order)
        expect(await firstLine(byKey.get(holder), 'shared', { user })).toBe(text);
    }
  });

  test('a revoked key ends the wait, is believed, and takes its copies with it', async () => {
    const holder = await reins.key();
    const cacheFolder = path.join(reins.data, 'revoked');
    const client = connect(holder.key, { cacheFolder });
    const copies = () => fs.readdirSync(cacheFolder, { recursive: true }).filter((name) => name.endsWith('.json'));
    await client.render('support', {});
    expect(copies()).toHaveLength(2);
    const etag = (await holder.get('/v1/serving')).headers.get('etag');
    const waiting = holder.get('/v1/serving?wait=60', { 'if-none-match': etag });
    await ok(reins.admin.delete(`/keys/${holder.id}`));
    expect((await waiting).status).toBe(401);
    await expect.poll(() => firstLine(client, 'support')).toBe('invalid_api_key');
    await expect.poll(copies).toEqual([]);
  });
});

describe("Langfuse's SDK", () => {
  const fetchPrompt = (holder, name, options = {}) =>
    new LangfuseClient({ baseUrl: reins.url, publicKey: 'pk', secretKey: holder.key }).prompt.get(name, options);

  test('reads a plain-variable prompt by label or version, and compiles it as Reins would', async () => {
    const model = { use: 'main/mock', temperature: 0.3 };
    const messages = [system('Reply as {"city":"{{ input.城市 }}"}'), user('{{ input.q }}')];
    const release = await inProduction('客服/问答', { model, messages, tags: ['faq'] });
    const input = { 城市: '宁波', q: 'A&B <5kg> {{城市}}' };
    const prompt = await fetchPrompt(production, '客服/问答');
    expect(prompt).toMatchObject({ name: '客服/问答', version: 1, labels: ['production'], tags: ['faq'] });
    expect(prompt.config).toEqual({ model: 'mock', temperature: 0.3 });
    const rendered = await ok(production.post('/v1/render', { model: '客服/问答', reins: { input } }));
    expect(prompt.compile(input)).toEqual(rendered.messages);

    const next = await inProduction('客服/问答', told('Hi {{ input.q }}', { tags: ['langfuse:text'] }));
    expect((await fetchPrompt(production, '客服/问答')).version).toBe(1);
    await post(next, 'promote', { reason: 'Fine' });
    expect((await fetchPrompt(production, '客服/问答', { label: 'production' })).compile({ q: '你' })).toBe('Hi 你');
    const pinned = await fetchPrompt(production, '客服/问答', { version: 1 });
    expect(pinned.promptResponse).toMatchObject({ version: 1, labels: [], bundle: release.bundle });
  });

  test('fills placeholders where their tags put them', async () => {
    const tags = ['9:notes', '1:history', '1:more'].map((tag) => `langfuse:placeholder:${tag}`);
    await inProduction('placed', { messages: [system('first'), user('last')], tags });
    const lists = { history: [user('h')], more: [user('m')], notes: [user('n')] };
    const compiled = (await fetchPrompt(production, 'placed')).compile({}, lists);
    expect(compiled.map(({ content }) => content)).toEqual(['first', 'h', 'm', 'last', 'n']);
  });

  test.each([
    ['客服/问答', 200, undefined],
    ['客服/问答?version=1&label=production', 400, 'invalid_request'],
    ['客服/问答?version=99999999999', 400, 'invalid_request'],
    ['客服/问答?label=latest', 404, 'label_not_found'],
    ['客服/问答?label=staging', 404, 'label_not_found'],
    ['shared?version=4', 404, 'version_not_found'],
    ['a%00b?version=1', 404, 'model_not_found'],
    ['support', 404, 'model_not_found'],
    ['售后%2F退款', 422, 'needs_liquid'],
  ])('%s gets %i', async (name, status, error) => {
    const authorization = `Basic ${btoa(`pk:${production.key}`)}`;
    const reply = await reins.session({ authorization }).get(`/api/public/v2/prompts/${name}`);
    expect([reply.status, reply.body.error]).toEqual([status, error]);
  });

  test('is served by a runtime-only replica too', async () => {
    const replica = await reins.replica();
    const langfuse = new LangfuseClient({ baseUrl: replica.url, publicKey: 'pk', secretKey: app.key });
    const prompt = await langfuse.prompt.get('shared', { label: 'staging' }).finally(replica.kill);
    expect(prompt.compile()).toEqual([system('staging')]);
  });

  test('needs a runtime key', async () => {
    expect((await reins.admin.get('/api/public/v2/prompts/support')).status).toBe(401);
  });
});

describe('each example, as it stands', () => {
  // `npm run test:python` runs those in Python.
  const examples = fs.readdirSync(path.join(ROOT, 'examples')).filter((file) => file.endsWith('.mjs'));
  test.concurrent.for(examples)('%s', async (file, { expect }) => {
    mock.reply(({ messages, stream }) => `${stream ? 'streamed' : 'whole'} ${messages.length} ${messages[0].content}`);
    const env = { ...process.env, REINS_URL: reins.url, REINS_KEY: app.key };
    const example = [path.join(ROOT, 'examples', file)];
    // The SDK's example never closes its client, so this also shows that following releases holds no process.
    const { stdout } = await promisify(execFile)(process.execPath, example, { env });
    const filled = 'You answer for 宁波店. VIP: true';
    expect(stdout).toContain(`whole 2 ${filled}\n`);
    expect(stdout).toContain(`streamed 4 ${filled}\n`);
    if (file !== 'langchain.mjs') expect(stdout).toMatch(/^bundle [0-9a-f]{64}$/m);
    if (file === 'sdk.mjs') expect(stdout).toContain(`mock would be told: ${filled}\n`);
  });
});

test('while the server is away the last good bundle serves, after a restart too, and then it catches up', async () => {
  const cacheFolder = path.join(reins.data, 'outage');
  await runtime.release('steady', told('one'));
  const second = await runtime.release('steady', told('two'));
  const client = connect(app.key, { cacheFolder });
  expect(await client.render('steady', {})).toMatchObject({ stale: false });
  const etag = (await app.get('/v1/serving')).headers.get('etag');
  const waiting = app.get('/v1/serving?wait=60', { 'if-none-match': etag });
  await ok(app.get('/v1/models'));
  await reins.kill('SIGTERM');
  // Answered, and not cut off at the drain's limit.
  expect((await waiting).status).toBe(304);

  const lastGood = { stale: true, bundle: second.bundle, messages: [system('two')] };
  await expect.poll(() => client.render('steady', {})).toMatchObject(lastGood);
  expect(await firstLine(connect(), 'steady')).toBe('unreachable');
  // A proxy with nothing behind it does not speak for Reins.
  let answer = { status: 404, headers: {}, body: 'Not found' };
  const proxy = http.createServer((_, response) =>
    response.writeHead(answer.status, { connection: 'close', ...answer.headers }).end(answer.body),
  );
  onTestFinished(() => void proxy.close());
  await once(proxy.listen(new URL(reins.url).port, '127.0.0.1'), 'listening');
  const restarted = connect(app.key, { cacheFolder });
  expect(await restarted.render('steady', {})).toMatchObject(lastGood);
  // Nor does a replica that has lost its database and knows less than we do.
  answer = { status: 200, headers: { 'x-reins-degraded': 'true' }, body: '{"prompts":[]}' };
  restarted.close();
  expect(await restarted.render('steady', {})).toMatchObject(lastGood);
  await once(proxy.close(), 'close');

  await reins.restart();
  await post(second, 'rollback');
  for (const each of [client, restarted])
    await expect.poll(() => each.render('steady', {})).toMatchObject({ stale: false, messages: [system('one')] });
});
