import { afterAll, beforeAll, expect, test } from 'vitest';
import { Reins } from '../../lib/client/reins';
import { startRuntime, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';

const ZH = { 'accept-language': 'zh' };
let runtime, admin, app, release, described;

beforeAll(async () => {
  runtime = await startRuntime();
  ({ app } = runtime);
  ({ admin } = runtime.reins);
  release = await runtime.release('shop');
  const { paths } = await ok(admin.get('/api/v1/openapi.json'));
  described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
});
afterAll(() => runtime.stop());

const urlOf = (path) => path.replace('{project}', 'default').replace(/\{\w+\}/g, 'x');
const refusal = async (reply) => {
  const { status, body } = await reply;
  return [status, body.cause ?? body.error?.message];
};

test('every operation refuses an unknown field by name, in plain words', async () => {
  const everyone = await runtime.reins.as(['admin', 'business', 'engineer', 'committee']);
  const wrong = [];
  for (const { path, method, requestBody, operationId } of described) {
    const sent = requestBody?.content['multipart/form-data'] ? new FormData() : requestBody && {};
    const { status, body } = await everyone.call(method, `${urlOf(path)}?surprise=1`, sent);
    const isNamed = status === 422 && body.errors.some((fault) => fault.path === 'surprise');
    if (!isNamed || /Invalid|expected|unworded|undefined|are: \./.test(body.cause))
      wrong.push([operationId, body.cause]);
  }
  expect(wrong).toEqual([]);
});

test("the description closes every object of an input but OpenAI's own", () => {
  const open = (schema, path) => [
    ...(schema?.properties && schema.additionalProperties !== false ? [path] : []),
    ...Object.entries(schema?.properties ?? {}).flatMap(([name, inner]) => open(inner, `${path}.${name}`)),
    ...[schema?.items ?? [], schema?.anyOf ?? [], schema?.oneOf ?? []].flat().flatMap((inner) => open(inner, path)),
  ];
  const found = described.flatMap(({ requestBody, operationId }) =>
    Object.values(requestBody?.content ?? {}).flatMap(({ schema }) => open(schema, operationId)),
  );
  expect(found.filter((path) => !/^playground\.\w+\.messages/.test(path))).toEqual([]);
  const { properties } = described.find(({ operationId }) => operationId === 'models.change').requestBody.content[
    'application/json'
  ].schema;
  expect(JSON.stringify(properties.price)).toContain('For a million tokens');
});

test('a near match is suggested, at any depth and in both languages', async () => {
  expect(await refusal(admin.post(`/releases/${release.id}/start`, { at: '2031-01-01T00:00:00Z' }))).toEqual([
    422,
    'Unknown field "at". The fields here are: id, reason, digest, replace.',
  ]);
  expect(await refusal(admin.get('/releases?enviroment=staging'))).toEqual([
    422,
    'Unknown field "enviroment". Did you mean "environment"?',
  ]);
  const price = { input: 1, output: 1, cache: 0 };
  expect(await refusal(admin.patch('/models/main%2Fmock', { price }, ZH))).toEqual([
    422,
    '无法识别字段“price.cache”。是不是想写“cached”？',
  ]);
  const plan = { kind: 'watch', percnt: 5 };
  const { body } = await admin.post('/releases', { prompt: 'shop', environment: 'production', plan });
  expect(body.errors).toEqual([
    { path: 'plan.percnt', message: 'Unknown field "plan.percnt". Did you mean "percent"?' },
  ]);
});

test("a misspelt field of a message is refused, and a client's own fields are not", async () => {
  const send = (message) => runtime.chat('shop', [message]);
  expect((await send(user('Hi', { sorce: 'retrieved' }))).error.message).toMatch(/messages.*sorce.*mean "source"/);
  expect((await send({ role: 'user', contnet: 'Hi' })).error.message).toMatch(/mean "content"/);
  const own = { id: 'm1', sources: ['faq'], context: 'web', refusal: null, toolCalls: [], cache_control: {} };
  expect((await send(user('Hi', own))).status).toBe(200);
});

test('a value that would go unread is refused', async () => {
  expect((await admin.get('/releases?state=live&state=review')).body.cause).toMatch(/"state" is given twice/);
  expect((await admin.put('/providers/a', { id: 'b', kind: 'openai' })).body.cause).toMatch(/"id" is given twice/);
  await ok(admin.put('/providers/a', { id: 'a', kind: 'openai' }));
  expect((await admin.call('DELETE', '/providers/a', { force: true })).body.cause).toMatch(/"force" in the query/);
  const deploy = { name: 'ci', scope: 'deploy', environment: 'staging', limits: { requestsPerMinute: 1 } };
  expect((await admin.post('/keys', deploy)).body.cause).toMatch(/Only a runtime key/);
});

test('a body that is sent in chunks is read like any other', async () => {
  const { key } = await runtime.reins.key({ scope: 'deploy' });
  const reply = await fetch(`${runtime.reins.url}/api/v1/projects/default/prompt-checks`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}` },
    body: new Blob(['{"sourse": ""}']).stream(),
    duplex: 'half',
  });
  expect((await reply.json()).cause).toContain('Did you mean "source"?');
});

test('every list takes a limit and a cursor', async () => {
  const first = await ok(admin.get('/environments?limit=1'));
  const second = await ok(admin.get(`/environments?limit=1&cursor=${first.next}`));
  expect([...first.items, ...second.items, second.next]).toEqual([
    ...(await ok(admin.get('/environments'))).items,
    null,
  ]);
});

test("the runtime refuses what it would drop, and passes on OpenAI's fields", async () => {
  const answered = { role: 'assistant', content: 'Hi', refusal: null, annotations: [] };
  const { headers, status } = await runtime.chat('shop', [user('Hi'), answered, user('Well?')], { seed: 7 });
  expect([status, runtime.mock.requests.at(-1).seed]).toEqual([200, 7]);
  const requestId = headers.get('x-request-id');
  for (const [reply, param] of [
    [app.post('/v1/feedback', { requestId, converted: true }), 'converted'],
    [app.post('/v1/feedback?rating=5', { requestId }), 'rating'],
    [app.post('/v1/turns', { prompt: 'shop', bundle: release.bundle, messages: [], latencyMs: 1, cost: 1 }), 'cost'],
    [app.get('/v1/bundles/shop?usr=1'), 'usr'],
    [app.get('/v1/serving?timeout=1'), 'timeout'],
    [runtime.chat('shop', 'Hi', { reins: { inputs: {} } }), 'reins.inputs'],
    [runtime.chat('shop', 'Hi', { dry_run: true }), 'dry_run'],
    [runtime.chat('shop', 'Hi', { conversation: 'c1' }), 'conversation'],
  ]) {
    const { status, body } = await reply;
    expect([status, body.error.param]).toEqual([400, param]);
  }
});

test('the SDK refuses a misspelt field too', async () => {
  const client = new Reins({ url: runtime.reins.url, key: app.key });
  const request = { messages: [user('Hi')], conversationId: 'c1' };
  await expect(client.chat('shop', request)).rejects.toThrow('Did you mean "conversation"?');
  await expect(client.render('shop', request)).rejects.toThrow('Did you mean "conversation"?');
  client.close();
});

test('faults are sentences', async () => {
  const key = { name: ' ', scope: 'all', environment: 'staging', limits: { spendPerDay: 0 }, expiresAt: 'soon' };
  expect((await admin.post('/keys', key)).body.errors.map(({ message }) => message)).toEqual([
    'name must not be empty.',
    'scope must be one of: runtime, deploy.',
    'limits.spendPerDay must be more than 0.',
    'expiresAt must be written like "2030-01-31T09:00:00+08:00".',
  ]);
  expect((await admin.post('/keys', key, ZH)).body.errors[0].message).toBe('名称（name）不能为空。');
  expect((await admin.patch('/alerts/rules/error', { threshold: 1.5 }, ZH)).body.cause).toBe(
    '阈值（threshold）：须大于 0，且不超过 100%。',
  );
});

test('no unknown key of a prompt file is answered with an empty list', async () => {
  const sections = Object.keys((await ok(admin.get('/api/v1/prompt-schema'))).properties);
  for (const section of sections) {
    for (const value of [{ zzzz: 1 }, [{ zzzz: 1 }], { zzzz: { zzzz: 1 } }]) {
      const prompt = { id: 'p', model: { use: 'main/mock' }, messages: [{ role: 'system', content: 'Hi' }] };
      const source = JSON.stringify({ ...prompt, [section]: value });
      const { errors } = await ok(admin.post('/prompt-checks', { source }));
      expect(JSON.stringify(errors)).not.toMatch(/are: \.|Invalid|Remove it\./);
    }
  }
});

test('a browser whose login has ended is not told about headers', async () => {
  const stranger = runtime.reins.session();
  expect((await stranger.get('/prompts', { 'sec-fetch-site': 'same-origin' })).body.detail).not.toContain('Bearer');
  expect((await stranger.get('/prompts')).body.detail).toContain('Bearer');
});

test('no time at the ends of the calendar breaks a call', async () => {
  const times = ['0000-01-01T00:00:00Z', '0001-01-01T00:00:00Z', '9999-12-31T23:59:59Z', '9999-12-31T23:59:59-08:00'];
  const broken = [];
  for (const { path, method, parameters } of described) {
    const names = parameters.filter(({ schema }) => schema.format === 'date-time').map(({ name }) => name);
    if (method !== 'GET' || !names.length) continue;
    const prompt = parameters.some(({ name }) => name === 'prompt') && { prompt: 'shop', environment: 'staging' };
    const queries = names.flatMap((name) => times.map((time) => ({ [name]: time })));
    if (names.includes('to')) queries.push({ from: times[1], to: times[2] }, { from: times[2], to: times[1] });
    for (const query of queries) {
      const url = `${urlOf(path)}?${new URLSearchParams({ ...prompt, ...query })}`;
      if ((await admin.get(url)).status >= 500) broken.push(url);
    }
  }
  expect(broken).toEqual([]);

  const context = '/environments/staging/context';
  const key = (expiresAt) => admin.post('/keys', { name: 'k', scope: 'runtime', environment: 'staging', expiresAt });
  expect((await key(times[3])).status).toBe(422);
  expect((await admin.put(`${context}/events/sale`, { value: 1, endsAt: times[3] })).status).toBe(422);
  await ok(admin.post(`/keys/${(await ok(key('9999-12-31T23:59:59.999Z'))).id}/rotate`));
  await ok(admin.put(`${context}/events/sale`, { value: 1, startsAt: times[2] }));
  await ok(admin.get('/keys'));
  expect((await ok(admin.get(context))).items[0].endsAt).toBe('9999-12-31T23:59:59.999Z');
});
