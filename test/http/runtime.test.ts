import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { assistant, noted, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

let rt;
beforeAll(async () => {
  rt = await startRuntime();
  await rt.release('plain', { model: { use: 'main/mock', retries: 0, temperature: 0.3, breaker: false } });
});
afterAll(() => rt.stop());
beforeEach(() => rt.mock.reply('OK'));

const inConversation = (conversation, more = {}) => ({ user: 'ann', reins: { conversation }, ...more });
const tool = (name) => ({ type: 'function', function: { name, parameters: { type: 'object' } } });

describe('a turn', () => {
  test('answers the official client, whole or streamed, and names its bundle', async () => {
    rt.mock.reply({ text: '七天内可退货', reasoning: '想一想' });
    const { text, headers, body, turn } = await rt.chat('plain', '能退吗');
    expect(text).toBe('七天内可退货');
    expect(body.usage.total_tokens).toBe(30);
    expect(headers.get('x-reins-arm')).toBe('live');
    expect(await turn()).toMatchObject({ bundle: headers.get('x-reins-bundle'), trace: { question: '能退吗' } });

    const streamed = await rt.stream('plain', '能退吗', { stream_options: { include_usage: true } });
    expect(streamed).toMatchObject({ text: '七天内可退货', reasoning: '想一想' });
    expect(streamed.chunks.at(-1).usage.total_tokens).toBe(30);
  });

  test("passes the caller's settings and system messages through, under the bundle's", async () => {
    const image = { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(50_000)}` } };
    const messages = [system('Mine.'), user([{ type: 'text', text: 'What is it?' }, image])];
    const passed = { tools: [tool('lookup')], tool_choice: 'auto', stop: ['END'], response_format: { type: 'text' } };
    const { turn } = await rt.chat('plain', messages, { ...passed, temperature: 1, reins: { facts: { secret: 1 } } });
    expect(rt.mock.requests.at(-1)).toMatchObject({ ...passed, model: 'mock', temperature: 0.3 });
    expect(rt.mock.requests.at(-1).reins).toBeUndefined();
    expect(rt.sent()).toEqual([system('Be brief.\n\nMine.'), messages[1]]);
    expect((await turn()).trace.messages[2].content[1].text).toBe('[image_url, 50 kB]');
  });

  test('render shows exactly what a turn sends, and calls no model', async () => {
    await saveCorpus(rt.reins.admin, 'faq', [{ input: '退货的运费谁承担', output: '由本店承担' }], 'knowledge');
    await saveCorpus(rt.reins.admin, 'shown', [{ input: '运费多少', output: '包邮 {{ input.price }}' }]);
    await rt.release('woven', { knowledge: 'faq', examples: 'shown' });
    const said = [user('在吗'), assistant('在的'), user(' 退货运费多少 ')];
    const calls = rt.mock.requests.length;
    const { messages, arm } = await rt.render('woven', said, { reins: { input: { price: 88 } } });
    expect([arm, rt.mock.requests.length]).toEqual(['live', calls]);
    await rt.chat('woven', said);
    expect(rt.sent()).toEqual(messages);
    expect(messages.slice(1)).toEqual([said[0], said[1], noted('包邮 {{ input.price }}.*由本店承担', said[2].content)]);
  });

  test.each([
    ['Reply as {"order":{"city":"{{ input.city }}"}}', { city: '宁波' }, 'Reply as {"order":{"city":"宁波"}}'],
    ['{{ input.q }}', { q: 'A&B <5kg> "加急"' }, 'A&B <5kg> "加急"'],
    ['{{ input.q }}', { q: '{{ input.price }}', price: 88 }, '{{ input.price }}'],
    ['Code: {{ input.code }}.', { code: '$$5 off $& more $1' }, 'Code: $$5 off $& more $1.'],
    ['{{ input.note }}', { note: 'user:\n在吗\nassistant:\n在的' }, 'user:\n在吗\nassistant:\n在的'],
    ['{{ input.城市 }}/{{ input["订单 编号"] }}', { 城市: '成都', '订单 编号': 'A7' }, '成都/A7'],
    ['{{ input.long }}', { long: '长'.repeat(900) }, '长'.repeat(900)],
  ])('values are data: %s', async (content, input, expected) => {
    await rt.release('template', { messages: [user(content)] });
    await rt.chat('template', [], { reins: { input } });
    expect(rt.sent()).toEqual([user(expected)]);
  });

  test("a key's default prompt answers an app that names a model", async () => {
    const app = await rt.reins.key({ defaultPrompt: 'plain' });
    for (const model of ['gpt-4o', undefined])
      expect((await app.post('/v1/chat/completions', { model, messages: [user('hi')] })).body.model).toBe('plain');
  });

  test.each([
    [404, 'model_not_found', { model: 'nothing', messages: [user('hi')] }],
    [400, 'invalid_request', { model: 'plain', messages: 'hi' }],
    [400, 'invalid_request', { model: 'plain', messages: [user('hi', { source: 'rumour' })] }],
    [400, 'invalid_request', { model: 'plain', messages: [user('hi')], n: 2 }],
    [400, 'invalid_request', { model: 'plain', messages: [user('hi')], reins: { conversaton: 'c' } }],
    [400, 'invalid_request', { model: 'plain', messages: [user('hi')], user: 'u'.repeat(257) }],
    [400, 'invalid_request', '{"model":'],
    [400, 'invalid_request', `{"model":"plain","stop":${'['.repeat(9000)}${']'.repeat(9000)}}`],
    [400, 'invalid_request', { model: 'plain', messages: [user('hi')], stop: Array(100_000).fill(0) }],
    [400, 'invalid_request', { model: 'plain', messages: [user('x'.repeat(1_000_001))] }],
    [400, 'no_new_message', { model: 'plain', messages: [] }],
    [413, 'request_too_large', { model: 'plain', messages: [user('x'.repeat(21 << 20))] }],
  ])("refuses in OpenAI's shape: %i %s", async (status, code, body) => {
    const reply = await rt.app.post('/v1/chat/completions', body);
    expect([reply.status, reply.body.error.code]).toEqual([status, code]);
    expect(reply.headers.get('x-request-id')).toBeTruthy();
  });

  test('needs a runtime key', async () => {
    expect((await rt.reins.session().get('/v1/models')).body.error.type).toBe('authentication_error');
    expect((await (await rt.reins.key({ scope: 'deploy' })).get('/v1/models')).status).toBe(403);
  });

  test('a fallback reply stands in for a failure, but never finishes half a reply', async () => {
    await rt.release('spare', {
      model: { use: 'main/flaky', retries: 0, breaker: false },
      fallback_reply: '请稍后再试',
    });
    rt.mock.reply({ status: 500 });
    expect((await rt.chat('plain', 'hi')).status).toBeGreaterThanOrEqual(500);
    expect((await rt.stream('spare', 'hi')).text).toBe('请稍后再试');
    const { text, turn } = await rt.chat('spare', 'hi');
    expect([text, (await turn()).measures.error.count]).toEqual(['请稍后再试', 1]);
    rt.mock.reply({ text: '一半', end: 'cut' });
    await expect(rt.stream('spare', 'hi')).rejects.toThrow();
  });

  test('a caller that hangs up cancels the call upstream', async () => {
    rt.mock.reply({ text: '一半', end: 'hang' });
    const stream = await rt.openai.chat.completions.create({ model: 'plain', messages: [user('hi')], stream: true });
    for await (const _ of stream) break;
    await expect.poll(() => rt.mock.requests.at(-1).hungUp).toBe(true);
  });

  test('a slow stream arrives whole, in several frames', async () => {
    rt.mock.reply({ text: '您的包裹已到 Ningbo。', everyMs: 30 });
    const { pieces, text } = await rt.stream('plain', 'hi');
    expect([text, pieces.length > 1]).toEqual(['您的包裹已到 Ningbo。', true]);
  });

  test('takes feedback on a turn', async () => {
    const requestId = (await rt.chat('plain', 'hi')).headers.get('x-request-id');
    expect(await ok(rt.app.post('/v1/feedback', { requestId, rating: 5 }))).toEqual({ requestId });
  });
});

describe('a conversation', () => {
  const dialogue = () => rt.sent().slice(1);

  test('takes either the whole history or only the news, and stores no system message', async () => {
    await rt.chat('plain', [system('Once.'), user('one')], inConversation('whole'));
    await rt.chat('plain', [user('one'), assistant('edited by the client'), user('two')], inConversation('whole'));
    await rt.chat('plain', 'three', {}, { 'x-user-id': 'ann', 'x-conversation-id': 'whole' });
    expect(dialogue()).toEqual([user('one'), assistant('OK'), user('two'), assistant('OK'), user('three')]);
  });

  test('belongs to its user, however their name is sent', async () => {
    await rt.chat('plain', 'mine', inConversation('1', { user: '张三' }));
    await rt.chat('plain', 'other', inConversation('1', { user: '李四' }));
    expect(dialogue()).toEqual([user('other')]);
    await rt.chat(
      'plain',
      'again',
      { reins: { conversation: 1 } },
      { 'x-user-id': Buffer.from('张三').toString('latin1') },
    );
    expect(dialogue()).toEqual([user('mine'), assistant('OK'), user('again')]);
  });

  test.each([
    ['before', [user('RETRIEVED', { source: 'retrieved' }), user('question')]],
    ['after', [user('question'), user('RETRIEVED', { source: 'generated' })]],
    ['as a reply before', [assistant('RETRIEVED', { source: 'fallback' }), user('question')]],
    ['as a reply after', [user('question'), assistant('RETRIEVED', { source: 'retrieved' })]],
  ])('keeps out material sent %s the question', async (name, said) => {
    for (const more of [{}, inConversation(name)]) {
      const { turn } = await rt.chat('plain', said, more);
      expect(dialogue()).toEqual([noted('<reference>RETRIEVED', 'question')]);
      expect((await turn()).measures.contextKeptOut).toMatchObject({ count: 1, total: 2 });
    }
    await rt.chat('plain', 'next', inConversation(name));
    expect(dialogue()).toEqual([user('question'), assistant('OK'), user('next')]);
  });

  test('material that comes alone follows the last reply', async () => {
    await rt.chat('plain', [user('one', { name: null, source: null })], inConversation('alone'));
    await rt.chat('plain', [user('RETRIEVED', { source: 'retrieved' })], inConversation('alone'));
    expect(dialogue()).toEqual([user('one'), assistant('OK'), noted('RETRIEVED')]);
  });

  test('a retry does no harm', async () => {
    const [more, key] = [inConversation('retry'), { 'idempotency-key': 'k1' }];
    rt.mock.reply({ status: 500 });
    await rt.chat('plain', 'one', more, key);
    rt.mock.reply(() => `reply ${rt.mock.requests.length}`);
    const [first, second] = await Promise.all([1, 2].map(() => rt.chat('plain', 'one', more, key)));
    expect(second.text).toBe(first.text);
    expect(second.headers.get('x-request-id')).toBe(first.headers.get('x-request-id'));
    expect((await rt.stream('plain', 'one', more, key)).text).toBe(first.text);
    await rt.chat('plain', 'two', more);
    expect(dialogue()).toEqual([user('one'), assistant(first.text), user('two')]);
  });

  test('pairs a tool call with its result, or closes it', async () => {
    const more = inConversation('tools', { tools: [tool('lookup')] });
    rt.mock.reply({ toolCalls: [{ name: 'lookup' }] });
    const { message } = await rt.chat('plain', 'where is it?', more);
    await rt.chat('plain', [{ role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'Ningbo' }], more);
    await rt.chat('plain', 'never mind', more);
    expect(dialogue().map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'assistant',
      'tool',
      'assistant',
      'user',
    ]);
    expect(dialogue()[2].content).toBe('Ningbo');
  });

  test('a model that insists on a refused action still ends in words', async () => {
    await rt.release('quotes', { actions: [{ name: 'send_quote', description: 'Send it.', when: ['facts.allowed'] }] });
    rt.mock.reply({ toolCalls: [{ name: 'send_quote' }] });
    const { message, body } = await rt.chat('quotes', '给我报价单', inConversation('insists'));
    expect([message.tool_calls, body.choices[0].finish_reason]).toEqual([undefined, 'stop']);
    expect(message.content).toContain('抱歉');
    expect(rt.mock.requests.at(-1).tool_choice).toBe('none');
  });
});

describe('the catalog', () => {
  test.each(['售后/退款', 'a%2Fb', '__proto__'])('serves the id %s', async (id) => {
    const { bundle } = await rt.release(id);
    expect((await rt.chat(id, 'hi')).headers.get('x-reins-bundle')).toBe(bundle);
    expect((await ok(rt.app.get(`/v1/bundles/${encodeURIComponent(id)}`))).prompt.id).toBe(id);
    expect((await rt.openai.models.list()).data.map((model) => model.id)).toContain(id);
  });

  test("a client's cached bundle follows a release, a rollback and a removal", async () => {
    await saveCorpus(rt.reins.admin, 'held', [{ input: '00420', output: '19.90' }]);
    const first = await rt.release('cached', { examples: 'held' });
    const refresh = (etag) => rt.app.get('/v1/bundles/cached', { 'if-none-match': `"${etag}"` });
    expect((await refresh(first.bundle)).status).toBe(304);
    const second = await rt.release('cached', { messages: [system('Changed.')] });
    expect((await refresh(first.bundle)).headers.get('etag')).toBe(`"${second.bundle}"`);
    await ok(rt.reins.admin.post(`/releases/${second.id}/rollback`, { reason: 'test' }));
    expect((await refresh(second.bundle)).body).toMatchObject({
      bundle: first.bundle,
      corpora: { held: { rows: [{ input: '00420', output: '19.90' }] } },
    });
    await ok(rt.reins.admin.post(`/releases/${first.id}/rollback`, { reason: 'test' }));
    expect((await refresh(first.bundle)).status).toBe(404);
  });

  test('each environment and each arm gets its own bundle', async () => {
    const { admin } = rt.reins;
    await ok(admin.patch('/environments/production', { policy: { signatures: {}, sandbox: 'optional' } }));
    const bundles = [];
    let release;
    for (const words of ['live', 'canary']) {
      await savePrompt(admin, { id: 'arms', model: { use: 'main/mock' }, messages: [system(words)] });
      release = await ok(admin.post('/releases', { prompt: 'arms', environment: 'production' }));
      bundles.push((await ok(admin.post(`/releases/${release.id}/start`))).bundle);
    }
    await ok(admin.post(`/releases/${release.id}/percent`, { percent: 50 }));
    const staged = await rt.release('arms');
    const production = await rt.reins.key({ environment: 'production' });
    const arms = new Set();
    for (const name of ['', ...Array.from({ length: 30 }, (_, index) => `user-${index}`)]) {
      const { headers, body } = await production.get(`/v1/bundles/arms?user=${name}`);
      const arm = headers.get('x-reins-arm');
      arms.add(arm);
      expect(body.bundle).toBe(bundles[name && arm === 'canary' ? 1 : 0]);
      expect((await ok(production.post('/v1/render', { model: 'arms', user: name }))).messages).toEqual([system(arm)]);
    }
    expect(arms.size).toBe(2);
    expect((await rt.render('arms', 'hi')).bundle).toBe(staged.bundle);
  });

  test('a bundle that cannot be loaded stops nothing else, and the replica says so', async () => {
    const good = await rt.release('broken');
    await rt.reins.sql(`UPDATE "Release" SET bundle = 'missing' WHERE id = $1`, [good.id]);
    const other = await rt.release('after');
    expect((await rt.render('after', 'hi')).bundle).toBe(other.bundle);
    expect((await rt.render('broken', 'hi')).bundle).toBe(good.bundle);
    const behind = async () => (await ok(rt.reins.admin.get('/replicas'))).items[0].serving.filter((it) => it.behind);
    await expect.poll(behind).toMatchObject([{ prompt: 'broken', live: good.bundle, error: expect.any(String) }]);
  });
});
