import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startDatabaseProxy } from '../support/database-proxy.mjs';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';
import { releaseToProduction } from '../support/ship.mjs';

let rt;
let admin;
let app;
beforeAll(async () => {
  rt = await startRuntime();
  admin = rt.reins.admin;
  app = await rt.reins.key({ provider: 'main' });
  rt.mock.reply('It ships on Monday.');
});
afterAll(() => rt.stop());

const CUSTOMERS = [
  { name: 'Priya Nair', order: 'ORD-2027-10417' },
  { name: 'Tom Nair', order: 'ORD-2027-10418' },
  { name: 'Mary Jane Nair', order: 'ORD-2027-10533' },
];

async function call(messages, more = {}, caller = app) {
  const reply = await caller.post('/v1/chat/completions', { model: 'gpt-4o', messages, ...more });
  expect(reply.status).toBe(200);
  return reply.headers.get('x-request-id');
}

/** Sends each system prompt at once, and gives their one group. */
async function groupOf(texts, more = (_at) => ({}), said = (_at) => [user('Where is my order?')]) {
  const ids = await Promise.all(texts.map((text, at) => call([[text].flat().map(system), said(at)].flat(), more(at))));
  const groups = new Set(await Promise.all(ids.map(async (id) => (await ok(admin.get(`/turns/${id}`))).prompt)));
  expect(groups.size).toBe(1);
  return [...groups][0];
}

const adopt = (id, prompt, caller = admin) => caller.post(`/observed-prompts/${id}/adoption`, { prompt });
const proofOf = (id) => ok(admin.get(`/observed-prompts/${id}/proof`));
const listed = async (environment = 'staging') =>
  (await ok(admin.get(`/observed-prompts?environment=${environment}`))).items;

describe('a prompt with a name, a date and an order filled in', () => {
  const fill = ({ name, order }) =>
    `You help ${name} with order ${order}. Today is January 4, 2027.\nReply as {"say": "{{text}}"} or {% so %}, and thank ${name}. {`;
  let id;
  beforeAll(async () => {
    id = await groupOf(
      CUSTOMERS.map(fill),
      (at) => ({ user: `customer-${at}`, temperature: 0.2, seed: 7, max_tokens: 50 + at }),
      (at) => [
        user('Hi'),
        assistant('Hello'),
        user(`I am ${CUSTOMERS[at].name}, on 1381234567${at}. Where is box ${at}?`),
      ],
    );
  });

  test('is listed once, has its own ratios, and stores no text', async () => {
    expect(await listed()).toMatchObject([{ id, model: 'gpt-4o', provider: 'main', turns: 3, adoptedAs: null }]);
    expect(await listed('production')).toEqual([]);
    expect((await ok(admin.get(`/ratios?prompt=${id}`))).items).toMatchObject([{ prompt: id, bundle: '', turns: 3 }]);
    expect(JSON.stringify(await rt.reins.sql('SELECT * FROM "ObservedPrompt"'))).not.toMatch(/Nair|ORD|help/);
  });

  test('shows its words only to those who may read conversations', async () => {
    expect((await listed())[0].opening).toMatch(/^You help .* Nair with order/);
    const viewer = await rt.reins.as('viewer');
    expect(JSON.stringify(await ok(viewer.get('/observed-prompts')))).not.toContain('Nair');
    expect((await viewer.get(`/observed-prompts/${id}/text`)).status).toBe(403);
  });

  test("cannot take a model's name, or another prompt's", async () => {
    await rt.release('support');
    expect((await adopt(id, 'gpt-4o')).body.code).toBe('name_is_a_model');
    expect((await adopt(id, 'support')).body.code).toBe('name_taken');
    expect((await adopt('app~999', 'new')).status).toBe(404);
    expect((await admin.get(`/observed-prompts/${id}/proof`)).body.code).toBe('not_adopted');
  });

  test('is adopted once, with whole values as variables and masked cases, and is not released', async () => {
    await ok(admin.post('/corpora', { id: 'orders-cases', kind: 'examples' }));
    const replies = await Promise.all([adopt(id, 'orders'), adopt(id, 'orders')]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(replies.find(({ status }) => status === 200).body).toEqual({
      prompt: 'orders',
      revision: 1,
      variables: ['name', 'order_number', 'date'],
      cases: 'orders-cases-2',
    });
    const { source } = await ok(admin.get('/prompts/orders'));
    expect(source).toMatch(/use: main\/gpt-4o\s+temperature: 0.2\s+parameters:\s+seed: 7\n/);
    expect(source).not.toMatch(/Nair|ORD|2027|max_tokens/);
    const { items } = await ok(admin.get('/corpora/orders-cases-2/rows'));
    expect(items).toHaveLength(3);
    expect(JSON.stringify(items)).not.toMatch(/Nair|Priya|1381234|10417/);
    expect((await app.post('/v1/chat/completions', { model: 'orders', messages: [user('Hi')] })).status).toBe(404);
  });

  test('is proved on its real turns, and once released sends what the app sent', async () => {
    const { turns, ...change } = await proofOf(id);
    expect(change).toMatchObject({ prompt: 'orders', api: 'chat', model: 'gpt-4o', keeps: ['max_tokens'] });
    expect(turns.map(({ same }) => same)).toEqual([true, true, true]);

    const team = { business: await rt.reins.as('business'), engineer: await rt.reins.as('engineer') };
    await releaseToProduction(team, 'orders');
    const dialogue = Array.from({ length: 21 }, (_, at) => (at % 2 ? assistant : user)(`${at} word `.repeat(400)));
    const input = { name: 'Zoë {{ x }}', order_number: 'A1', date: 'January 4, 2027' };
    await call(dialogue, { model: 'orders', reins: { input } }, await rt.reins.key({ environment: 'production' }));
    expect(rt.mock.requests.at(-1)).toMatchObject({ model: 'gpt-4o', temperature: 0.2, seed: 7 });
    expect(rt.sent()).toEqual([system(fill({ name: 'Zoë {{ x }}', order: 'A1' })), ...dialogue]);
  });

  test('shows the difference after an edit', async () => {
    const { source, revision } = await ok(admin.get('/prompts/orders'));
    await ok(admin.put('/prompts/orders', { source: source.replace('You help', 'You serve'), base: revision }));
    const [turn] = (await proofOf(id)).turns;
    expect(turn.same).toBe(false);
    expect(turn.after).toBe(turn.before.replace('You help', 'You serve'));
  });

  test('loses the words of a customer who is erased', async () => {
    await Promise.all(CUSTOMERS.map((_, at) => ok(admin.post('/privacy/erase', { user: `customer-${at}` }))));
    expect(JSON.stringify(await ok(admin.get('/corpora/orders-cases-2/rows')))).not.toContain('Where is box');
    expect((await listed()).find((group) => group.id === id)).not.toHaveProperty('opening');
    expect((await adopt(id, 'again')).body.code).toBe('no_turns_kept');
  });
});

test('several system messages stay apart in the prompt, and the proof shows that they are sent as one', async () => {
  const id = await groupOf(CUSTOMERS.map(({ name }) => ['Sell tea, and be brief.', `Customer: ${name}`]));
  await ok(adopt(id, 'tea'));
  const [{ before, after }] = (await proofOf(id)).turns;
  expect(after).toBe(before.replace('\n\n[system]\nCustomer', '\n\nCustomer'));
});

test.each([
  ['responses', (text) => ({ instructions: text, input: 'Hi', max_output_tokens: 99 })],
  ['messages', (text) => ({ system: text, messages: [user('Hi')], max_tokens: 99 })],
])('an app that speaks %s sends the same through its adopted prompt', async (api, bodyOf) => {
  const send = (body) => app.post(`/v1/${api}`, { model: 'gpt-4o', ...body });
  const replies = [];
  for (const { name } of CUSTOMERS) replies.push(await send(bodyOf(`Sell ${api} to ${name}.`)));
  const before = rt.sent();
  const { prompt: id } = await ok(admin.get(`/turns/${replies[0].headers.get('x-request-id')}`));
  await ok(adopt(id, api));
  expect(await proofOf(id)).toMatchObject({ api, keeps: [], turns: CUSTOMERS.map(() => ({ same: true })) });
  const release = await ok(admin.post('/releases', { prompt: api, environment: 'staging' }));
  await ok(admin.post(`/releases/${release.id}/start`));
  await ok(send({ ...bodyOf(undefined), model: api, reins: { input: { name: CUSTOMERS[2].name } } }));
  expect(rt.sent()).toEqual(before);
});

test('calls with no system prompt have a home, which cannot be adopted', async () => {
  expect(await groupOf([[], []])).toBe('app~none');
  expect((await adopt('app~none', 'none')).body.code).toBe('nothing_to_adopt');
});

test('an alert fires for a group with nothing configured, and triage and the weekly report explain it', async () => {
  rt.mock.reply({ status: 400 });
  const body = { model: 'gpt-4o-mini', messages: [system('Sort the mail.'), user('Hi')] };
  const live = await rt.reins.key({ provider: 'main', environment: 'production' });
  await Promise.all(Array.from({ length: 30 }, () => live.post('/v1/chat/completions', body)));
  const { id } = (await listed('production')).find(({ model }) => model === 'gpt-4o-mini');
  const name = `App prompt ${id.slice(4)}`;
  await ok(admin.post('/alerts/check'));
  const { items } = await ok(admin.get('/alerts'));
  expect(items.find(({ rule }) => rule === 'error')).toMatchObject({
    subject: id,
    title: expect.stringContaining(`${name}: `),
  });
  expect(await ok(admin.get(`/triage?prompt=${id}&ratio=error`))).toMatchObject({ layer: 'model', release: null });
  expect((await ok(admin.get('/reports/health'))).items[0].prompt).toBe(id);
});

test('replicas agree on a group, also one that starts later and one that meets it in an outage', async () => {
  rt.mock.reply('OK');
  const proxy = await startDatabaseProxy(rt.reins.databaseUrl);
  const folder = path.join(rt.reins.data, 'replica');
  fs.cpSync(path.join(rt.reins.data, 'secret'), path.join(folder, 'secret'));
  const { key } = await rt.reins.key({ provider: 'main' });
  const ask = (caller, goods, { name }) =>
    call([system(`Sell ${goods} to ${name}.`), user('Hi')], { model: goods }, caller);
  await ask(app, 'pots', CUSTOMERS[0]);
  await listed();
  const replica = await rt.reins.replica(['--runtime'], { DATABASE_URL: proxy.url, REINS_DATA: folder });
  const other = createSession(() => replica.url, { authorization: `Bearer ${key}` });

  await Promise.all([app, other].flatMap((caller) => CUSTOMERS.map((customer) => ask(caller, 'cups', customer))));
  await ask(other, 'pots', CUSTOMERS[1]);
  proxy.refuse();
  await expect.poll(async () => (await (await fetch(`${replica.url}/readyz`)).json()).status).toBe('degraded');
  await Promise.all([ask(other, 'trays', CUSTOMERS[0]), ask(app, 'trays', CUSTOMERS[1])]);
  await proxy.restore();

  const counts = async () =>
    (await listed()).flatMap(({ model, turns }) => (model.startsWith('gpt') ? [] : `${model} ${turns}`));
  await expect.poll(counts).toEqual(['cups 6', 'pots 2', 'trays 2']);
  proxy.close();
});

test('a full project forgets its idle groups, and past that has one home for new prompts', async () => {
  const fill = (from, age) =>
    rt.reins.sql(
      `INSERT INTO "ObservedPrompt" (project, number, tokens, spans, "createdAt")
      SELECT 'default', n, ARRAY[n], '{}', now() - $2::interval FROM generate_series($1::int, $1 + 1999) n`,
      [from, age],
    );
  const busy = await groupOf(['Sell jugs.']);
  await rt.reins.sql(`UPDATE "ObservedPrompt" SET "createdAt" = now() - interval '2 days'`);
  await fill(1001, '2 days');
  expect(await groupOf(['Sell lids.'])).toBe('app~3001');
  await fill(4001, '1 minute');
  expect(await groupOf(['Sell spoons.'])).toBe('app~other');
  expect(await groupOf(['Sell jugs.'])).toBe(busy);
});
