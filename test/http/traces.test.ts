import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ageTurns } from '../support/age-turns.mjs';
import { startListener } from '../support/listeners.mjs';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';

let rt;
let admin;
let app;
let collector;
/** The same key at another replica, which exports spans. */
let elsewhere;
beforeAll(async () => {
  [rt, collector] = await Promise.all([startRuntime(), startListener()]);
  admin = rt.reins.admin;
  app = await rt.reins.key({ provider: 'main' });
  await ok(admin.patch('/models/main%2Fgpt-4o', { price: { input: 2, output: 10 } }));
  await rt.release('support');
  await rt.release('refunds');
  const exporting = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: '50' };
  const { url } = await rt.reins.replica(['--runtime'], exporting);
  elsewhere = createSession(() => url, { authorization: `Bearer ${app.key}` });
});
beforeEach(() => rt.mock.reply('OK'));
afterAll(() => Promise.all([rt.stop(), collector.close()]));

const SPAN = 'b7ad6b7169203331';
const newTrace = () => randomBytes(16).toString('hex');
const within = (trace) => ({ traceparent: `00-${trace}-${SPAN}-01` });
const tools = ['find', 'refund'].map((name) => ({ type: 'function', function: { name } }));
const listed = async (trace, by = admin) => (await ok(by.get(`/turns?trace=${trace}`))).items.toReversed();

/** One turn whose reply makes these calls. `next` is the history with their results, or with the reply. */
async function step(messages, calls = [], { model = 'gpt-4o', via = app, headers = {}, ...more } = {}) {
  rt.mock.reply(calls.length ? { toolCalls: calls } : 'Done.');
  const reply = await via.post('/v1/chat/completions', { model, messages, tools, ...more }, headers);
  const { message } = (await ok(reply)).choices[0];
  const results = (message.tool_calls ?? []).map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'found' }));
  return { id: reply.headers.get('x-request-id'), results, next: [...messages, message, ...results] };
}

async function tracesOf(...steps) {
  const read = ({ id }) => admin.get(`/turns/${id}`);
  for (const one of steps) await expect.poll(async () => (await read(one)).status).toBe(200);
  return Promise.all(steps.map(async (one) => (await ok(read(one))).traceId));
}

/** The traces of some turns, each named by a letter in the order in which it first appears. No trace is "-". */
async function shapeOf(...steps) {
  const ids = await tracesOf(...steps);
  const distinct = [...new Set(ids.filter(Boolean))];
  return ids.map((id) => 'abcdef'[distinct.indexOf(id)] ?? '-').join('');
}

describe('a traceparent', () => {
  test('joins served, passed-through, reported and failed turns, whatever their age', async () => {
    const trace = newTrace();
    const headers = within(trace);
    const served = await step([user('Hi')], [], { model: 'support', headers });
    await step([user('Hi')], [{ name: 'find' }, { name: 'refund' }], { headers });
    const { bundle } = await ok(admin.get(`/turns/${served.id}`));
    await ok(app.post('/v1/turns', { prompt: 'support', bundle, messages: [user('Hi')], latencyMs: 0 }, headers));
    rt.mock.reply({ status: 400 });
    await app.post('/v1/chat/completions', { model: 'gpt-4o', messages: [user('Hi')] }, headers);

    const turns = await listed(trace.toUpperCase());
    expect(turns).toMatchObject([
      { traceId: trace, turnsInTrace: 4, releaseNumber: 1, tools: null },
      { traceId: trace, releaseNumber: null, tools: ['find', 'refund'], cost: expect.closeTo(0.00014, 8) },
      { traceId: trace, releaseNumber: 1 },
      { traceId: trace, error: expect.any(String) },
    ]);
    await ageTurns(rt.reins, 20, `"requestId" = '${served.id}'`);
    expect(await listed(trace)).toHaveLength(4);
  });

  test('is ignored if it is invalid, and read if it is of a later version', async () => {
    const trace = newTrace();
    const invalid = [
      'nonsense',
      `00-${'0'.repeat(32)}-${SPAN}-01`,
      `00-${trace}-${'0'.repeat(16)}-01`,
      `ff-${trace}-${SPAN}-01`,
      `00-${'A'.repeat(32)}-${SPAN}-01`,
      `00-${trace}-${SPAN}-01-more`,
      `00-${trace}-${SPAN}-01, 00-${trace}-${SPAN}-01`,
    ];
    const steps = [];
    for (const traceparent of [...invalid, `01-${trace}-${SPAN}-00-more`])
      steps.push(await step([user('Hi')], [], { headers: { traceparent } }));
    expect(await tracesOf(...steps)).toEqual([...invalid.map(() => null), trace]);
    expect((await admin.get('/turns?trace=abc')).body.errors[0].message).toContain('32 hexadecimal digits');
  });

  test("shows nothing beyond the reader's rights, or of an erased customer", async () => {
    const trace = newTrace();
    const production = await rt.reins.key({ provider: 'main', environment: 'production' });
    await step([user('Hi')], [], { headers: within(trace), user: 'ann' });
    await step([user('Hi')], [], { headers: within(trace), via: production });
    expect(await listed(trace, await rt.reins.key({ scope: 'deploy' }))).toMatchObject([{ turnsInTrace: 1 }]);
    expect((await (await rt.reins.as('viewer')).get(`/turns?trace=${trace}`)).status).toBe(403);
    await ok(admin.post('/privacy/erase', { user: 'ann' }));
    expect(await listed(trace)).toMatchObject([{ environment: 'production', turnsInTrace: 1 }]);
  });
});

describe.each([
  ['random ids', () => `call_${randomUUID()}`],
  ['numbered ids', (at = 0) => `call_${at}`],
])('a tool loop with %s', (_name, idAt) => {
  const calls = (...names) => names.map((name, at) => ({ name, id: idAt(at), arguments: '{"order": 7}' }));
  const question = () => user(`Where is order ${randomUUID()}?`);

  test('is one trace over rounds, parallel calls, replicas and a hand-off, and the next is another', async () => {
    const first = await step([system('Triage.'), question()], calls('find', 'refund'), { model: 'support' });
    // Clients write the arguments anew.
    const rewritten = JSON.parse(JSON.stringify(first.next.slice(1)).replaceAll(': 7', ':7'));
    const second = await step([system('Refund.'), ...rewritten], calls('refund'), { model: 'refunds', via: elsewhere });
    const third = await step(second.next);
    const plain = await step([...third.next, user('Thanks')]);
    const again = await step([...plain.next, first.next[1]], calls('find', 'refund'), { via: elsewhere });
    expect(await shapeOf(first, second, third, plain, again, await step(again.next))).toBe('aaa-bb');
  });

  test("goes on past an agent's reminder, and ends at calls that get no results", async () => {
    const first = await step([question()], calls('find'));
    const second = await step([...first.next, user('Check the result before you go on.')], calls('find'));
    const abandoned = await step([...second.next.slice(0, -1), question()], calls('find'));
    expect(await shapeOf(first, second, abandoned)).toBe('aab');
  });

  test('is found in a stored conversation, where a request holds only the results', async () => {
    const stored = { model: 'support', reins: { conversation: randomUUID() } };
    const first = await step([question()], calls('find'), stored);
    const second = await step(first.results, calls('refund'), { ...stored, via: elsewhere });
    const third = await step(second.results, [], stored);
    const next = await step([question()], calls('find'), stored);
    expect(await shapeOf(first, second, third, next, await step(next.results, [], stored))).toBe('aaabb');
  });

  test.each(['gpt-4o', 'support'])('is found through previous_response_id, with %s', async (model) => {
    const steps = [];
    let body = { input: [question()] };
    for (const made of [calls('find', 'refund'), calls('refund'), []]) {
      // A prompt refuses the first call, which is of no tool that it knows, and asks the model again.
      const scripts = [...(model === 'support' && made.length ? [[{ name: 'unknown', id: idAt(5) }]] : []), made];
      rt.mock.reply(() => ({ text: made.length ? '' : 'Done.', toolCalls: scripts.shift() }));
      const offered = tools.map(({ type, function: { name } }) => ({ type, name }));
      const reply = await (steps.length === 1 ? elsewhere : app).post('/v1/responses', {
        model,
        tools: offered,
        ...body,
      });
      const { id, output } = await ok(reply);
      const input = output.map(({ call_id }) => ({ type: 'function_call_output', call_id, output: 'found' }));
      body = { previous_response_id: id, input };
      steps.push({ id: reply.headers.get('x-request-id') });
    }
    expect(await shapeOf(...steps)).toBe('aaa');
  });

  test("is found in Anthropic's messages, where a traceparent wins over it", async () => {
    const offered = [{ name: 'find', input_schema: { type: 'object' } }];
    async function ask(messages, headers) {
      const reply = await app.post(
        '/v1/messages',
        { model: 'gpt-4o', max_tokens: 9, tools: offered, messages },
        headers,
      );
      return { id: reply.headers.get('x-request-id'), content: (await ok(reply)).content };
    }
    const asked = question();
    rt.mock.reply({ toolCalls: calls('find') });
    const first = await ask([asked]);
    const result = { type: 'tool_result', tool_use_id: first.content[0].id, content: 'found' };
    const next = [asked, assistant(first.content), user([result])];
    rt.mock.reply('Done.');
    expect(await shapeOf(first, await ask(next), await ask(next, within(newTrace())))).toBe('aab');
  });

  test.each([
    ['named, at two replicas', () => [{ user: 'bo' }, { user: 'cy', via: elsewhere }]],
    ['unnamed', () => [{}, {}]],
  ])('never joins two customers who say the same, %s', async (_who, both) => {
    const [one, other] = both();
    const asked = [assistant('How can I help?'), question()];
    const opened = [await step(asked, calls('find'), one), await step(asked, calls('find'), other)];
    const ended = [await step(opened[0].next, [], one), await step(opened[1].next, [], other)];
    expect(await shapeOf(...opened, ...ended)).toBe('abab');
  });
});

test("exported spans are children of the caller's, and a loop's share its trace", async () => {
  const trace = newTrace();
  const child = await step([user('Hi')], [], { via: elsewhere, headers: within(trace) });
  const first = await step([user('Hi')], [{ name: 'find' }], { via: elsewhere });
  const second = await step(first.next, [], { via: elsewhere });
  const plain = await step([user('Hi')], [], { via: elsewhere });
  const spans = () => collector.requests.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
  const spanOf = ({ id }) => spans().find(({ attributes }) => attributes.some(({ value }) => value.stringValue === id));
  await expect.poll(() => [child, first, second, plain].every(spanOf)).toBe(true);

  expect(spanOf(child)).toMatchObject({ name: 'turn passed through', traceId: trace, parentSpanId: SPAN });
  const [loop] = await tracesOf(first);
  expect([first, second, plain].map((one) => spanOf(one).traceId === loop)).toEqual([true, true, false]);
});

test('a turn that was passed through replays against a chosen prompt, or its own once that is adopted', async () => {
  const told = (order) => system(`You answer for a tea shop. The customer asks about order ORD-2027-${order}.`);
  const { id } = await step([told(10417), user('Where is it?')]);
  await step([told(10533), user('Has it left?')]);
  const replay = (body = {}) => admin.post(`/turns/${id}/replay`, body);
  expect(await replay()).toMatchObject({ status: 409, body: { code: 'nothing_to_replay' } });
  await ok(replay({ prompt: 'support' }));
  expect(JSON.stringify(rt.sent())).toMatch(/^(?!.*tea shop).*Be brief.*Where is it/);

  const { prompt } = await ok(admin.get(`/turns/${id}`));
  await ok(admin.post(`/observed-prompts/${prompt}/adoption`, { prompt: 'tea' }));
  await ok(replay());
  expect(rt.sent()).toEqual([told(10417), user('Where is it?')]);
});

test('a batch that was spooled before turns had traces is stored whole', async () => {
  const [id, now] = [randomUUID(), Date.now()];
  const trace = {
    question: 'Old?',
    reply: 'Yes.',
    messages: [],
    origins: [],
    retrieved: [],
    verdicts: [],
    attempts: [],
  };
  const place = [id, new Date(now).toISOString(), 'default', 'staging', 'support', 'b', 'r', 'live', null, null];
  const figures = ['old', null, '', '', 'main/mock', 12, null, 20, 10, null, null, '{}', ' '];
  const cells = [...place, ...figures, trace.question, trace.reply, JSON.stringify(trace)];
  const parameters = ['[]', ...cells.map((cell) => `\x1e${cell ?? '\x1f'}`)];
  const batch = { turns: 1, days: [Math.floor(now / 86_400_000)], parameters, knownAt: [now] };
  const [{ install }] = await rt.reins.sql('SELECT install FROM "ChangeCounter"');
  const folder = path.join(rt.reins.data, 'spool', install, 'batches');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(rt.reins.data, 'batch'), JSON.stringify([batch]));
  fs.renameSync(path.join(rt.reins.data, 'batch'), path.join(folder, '1_old_1_4096'));
  await expect
    .poll(async () => (await admin.get(`/turns/${id}`)).body)
    .toMatchObject({ user: 'old', latencyMs: 12, trace, traceId: null, tools: null, turnsInTrace: 1 });
});
