import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createSecrets } from '@/lib/adapters/secrets';
import { Reins } from '../../lib/client/reins';
import { obedient, startBot } from '../support/bot.mjs';
import { filesHolding, placesHolding, tablesHolding } from '../support/leftovers.mjs';
import { startListener } from '../support/listeners.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

const HAS_PROMTOOL = !spawnSync('promtool', ['--version']).error;
const ODD_PROMPT = '售后/"退款"';

let reins, admin, bot, collector, shop, caller;
beforeAll(async () => {
  collector = await startListener();
  reins = await startReins({
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: '100', REINS_LOG: 'debug' },
  });
  admin = reins.admin;
  [bot, shop, caller] = await Promise.all([startBot(reins), startReceiver(admin, 'shop'), reins.key()]);
});
afterAll(async () => {
  await reins.stop();
  await Promise.all([bot.model.close(), collector.close(), shop.close()]);
});

const soon = (read) => expect.poll(read, { timeout: 20_000 });

const tablesWith = (words) => tablesHolding(reins, words);

test('one user is exported, and then erased from every table, while others stay', async () => {
  for (const kind of ['examples', 'cases'])
    await saveCorpus(admin, kind, [{ input: '几点开门', output: '九点' }], kind);
  const prompt = {
    id: 'support',
    examples: { corpus: 'examples' },
    cases: 'cases',
    actions: [
      {
        name: 'coupon',
        description: 'Send a coupon.',
        once_per: 'user',
        webhook: 'shop',
        parameters: { type: 'object' },
      },
      { name: 'refund', description: 'Refund.', confirm: true, webhook: 'shop', parameters: { type: 'object' } },
    ],
  };
  const say = await bot.ship(prompt);
  const alice = { user: 'alice-id', conversation: 'alice-chat' };
  shop.answer(() => ({ body: { for: 'alice-result' } }));
  await say('bob-words', { user: 'bob-id', conversation: 'bob-chat' });
  await say('好的，几点开门', { user: 'gina-id' });
  const { requestId } = await say('alice-words', { ...alice, idempotencyKey: 'once' });
  await say('do coupon {"note":"alice-argument"}', alice);
  await say('do refund {"note":"alice-argument"}', alice);
  await ok(caller.post('/v1/feedback', { requestId, rating: 1, comment: 'alice-comment' }));
  const add = [{ _id: 'hers', cells: { input: 'alice-words', output: '好的' }, requestId }];
  for (const corpus of ['examples', 'cases']) await ok(admin.patch(`/corpora/${corpus}/rows`, { add }));
  await ok(
    admin.patch('/corpora/examples/rows', { base: 2, update: [{ _id: 'hers', cells: { output: 'alice-edit' } }] }),
  );
  const model = { use: 'mock/chat' };
  const source = { ...prompt, model, messages: [{ role: 'system', content: 'You answer.' }] };
  const live = await ship(admin, source);
  await savePrompt(admin, { ...source, name: 'next' });
  const next = await ok(admin.post('/releases', { prompt: 'support', environment: 'staging' }));
  await reins.sql(`UPDATE "Release" SET testers = '{alice-id,bob-id}' WHERE id = $1`, [next.id]);
  await ok(admin.post(`/releases/${next.id}/sandbox`));
  await soon(() => reins.sql(`SELECT state FROM "SandboxRun"`)).toEqual([{ state: 'finished' }]);
  expect(await tablesWith('alice')).toEqual(
    expect.arrayContaining([
      'Action',
      'ActionAttempt',
      'ConversationEvent',
      'CorpusPage',
      'Feedback',
      'SandboxCase',
      'StoredReply',
      'Turn',
    ]),
  );

  const [legal, engineer] = await Promise.all([reins.as('legal'), reins.as('engineer')]);
  const who = { user: alice.user };
  expect((await engineer.post('/privacy/erase', who)).status).toBe(403);
  expect((await legal.post('/privacy/erase', {})).status).toBe(422);
  const exported = await ok(legal.post('/privacy/export', who));
  expect(exported.turns).toHaveLength(3);
  for (const words of ['words', 'argument', 'result', 'comment', 'edit'])
    expect(JSON.stringify(exported)).toContain(`alice-${words}`);
  expect(JSON.stringify(exported)).not.toContain('bob');

  const { erased, stillLive } = await ok(legal.post('/privacy/erase', who));
  expect(erased).toMatchObject({ turns: 3, feedback: 1, conversations: 1, actions: 2, corpusRows: 2, testAccounts: 1 });
  expect(stillLive).toMatchObject([{ id: live.id }]);
  expect(await placesHolding(reins, 'alice')).toEqual([]);
  expect(await reins.sql(`SELECT FROM "SandboxCase" WHERE "user" = 'gina-id'`)).toHaveLength(1);
  expect(await tablesWith('bob-words')).toEqual(expect.arrayContaining(['ConversationEvent', 'Turn']));
  expect(Object.values((await ok(legal.post('/privacy/erase', who))).erased)).toEqual(Array(10).fill(0));

  const rows = async (query) => (await ok(admin.get(`/corpora/examples/rows${query}`))).items.map(({ input }) => input);
  expect([await rows(''), await rows('?revision=3')]).toEqual([['几点开门'], ['几点开门', '[erased]']]);
  expect((await ok(admin.get(`/releases/${next.id}`))).blockers.map(({ code }) => code)).toContain('withdrawn');
  await ok(admin.get(`/releases/${next.id}/sandbox`));
  expect((await ok(admin.get('/actions'))).items).toHaveLength(2);

  await ship(admin, source);
  shop.answer();
  await say('do coupon {}', alice);
  expect(shop.events).toEqual([]);
});

test("a conversation without a user is erased, but not a user's of the same name", async () => {
  const say = await bot.ship({ id: 'open' });
  await say('erin-words', { conversation: 'shared', idempotencyKey: 'retry' });
  await say('frank-words', { conversation: 'shared', user: 'frank-id' });
  await ok(admin.post('/privacy/erase', { conversation: 'shared' }));
  expect([await tablesWith('erin-words'), await tablesWith('frank-words')]).toEqual([
    [],
    ['ConversationEvent', 'Turn'],
  ]);
});

test("an erased row leaves others' turns, the live release, the snapshot, the SDK and stray pages", async () => {
  const standard = '请在订单页面申请退货，运费由小店承担';
  await saveCorpus(admin, 'returns', [{ input: '怎么退货', output: standard }]);
  let say = await bot.ship({ id: 'returns', examples: { corpus: 'returns' } });
  const hers = '我要退货😭 "zed-words" <b>';
  const { requestId } = await say(hers, { user: 'cust-zed' });
  const add = [
    { _id: 'zed', cells: { input: hers, output: 'Sorry, zed-name.' }, requestId },
    { _id: 'zed2', cells: { input: '退货 zed-2', output: standard }, requestId },
  ];
  await ok(admin.patch('/corpora/returns/rows', { add }));
  await saveCorpus(admin, 'copy', [
    { _id: 'zed', ...add[0].cells },
    { _id: 'zed2', input: 'unrelated', output: 'kept' },
  ]);
  say = await bot.ship({ id: 'returns', examples: { corpus: 'returns' } });
  const other = { user: 'yan', conversation: 'yan-chat' };
  bot.model.reply(`Sorry, zed-name. ${standard}`);
  const shown = await say('我要退货', { ...other, idempotencyKey: 'yan' });
  bot.model.reply('Noted.');
  await say('thanks', other);
  // What a save that lost a race leaves behind.
  await reins.sql(`INSERT INTO "CorpusPage" SELECT project, 'stray', fingerprint, size, ids, rows FROM "CorpusPage"
    WHERE rows LIKE '%zed-2%'`);
  const outcome = JSON.stringify({ problem: { clashes: [{ base: { _id: 'zed', ...add[0].cells } }] } });
  await reins.sql(
    `INSERT INTO "CorpusImport" (id, project, corpus, state, outcome) VALUES ('x', 'default', 'returns', 'failed', $1)`,
    [outcome],
  );
  const sdk = new Reins({ url: reins.url, key: caller.key, cacheFolder: path.join(reins.data, 'sdk') });
  onTestFinished(() => {
    sdk.close();
    bot.model.reply(obedient);
  });
  const rendered = async () =>
    JSON.stringify((await sdk.render('returns', { messages: [{ role: 'user', content: '我要退货' }] })).messages);
  expect(await rendered()).toContain('zed-words');
  await soon(async () => (await filesHolding(reins, 'zed-')).map((file) => file.split(path.sep)[0])).toEqual([
    'sdk',
    'snapshot',
  ]);
  const etag = (await caller.get('/v1/bundles/returns')).headers.get('etag');

  const pasted = { user: 'cust-zed ' };
  expect(await ok(admin.post('/privacy/find', pasted))).toMatchObject({ turns: 1, corpusRows: 2 });
  await ok(admin.post('/privacy/erase', pasted));
  expect(await placesHolding(reins, 'zed-|cust-zed')).toEqual([]);
  expect(JSON.stringify(await ok(admin.get(`/turns/${shown.requestId}`)))).toContain(`[erased] ${standard}`);
  expect((await ok(admin.get('/corpora/copy/rows'))).items).toMatchObject([{ input: 'unrelated' }]);
  expect(await rendered()).toSatisfy((text) => text.includes('怎么退货') && !text.includes('zed-'));
  expect((await caller.get('/v1/bundles/returns', { 'if-none-match': etag })).status).toBe(200);
  await ok(admin.get(`/turns/${(await say('我要退货', other)).requestId}`));
  expect(JSON.stringify(bot.model.requests.at(-1))).toSatisfy(
    (text) => text.includes('怎么退货') && !text.includes('zed-'),
  );
  expect(await placesHolding(reins, 'zed-')).toEqual([]);
});

test('saves that race with each other and with an erasure leave no page with the row', async () => {
  await saveCorpus(admin, 'raced', [{ input: '在吗', output: '在的' }]);
  const { requestId } = await (await bot.ship({ id: 'raced' }))('kim-words', { user: 'kim-id' });
  const add = (input, more) =>
    admin.patch('/corpora/raced/rows', { add: [{ cells: { input, output: '好' }, ...more }] });
  await ok(add('kim-words', { requestId }));
  let isErased = false;
  async function keepSaving(name) {
    for (let count = 0; !isErased; count++) await ok(add(`${name} ${count}`));
  }
  const erasing = ok(admin.post('/privacy/erase', { user: 'kim-id' })).finally(() => (isErased = true));
  await Promise.all([erasing, keepSaving('one'), keepSaving('two')]);
  expect(await placesHolding(reins, 'kim-')).toEqual([]);
  const missing = `SELECT unnest(pages) FROM "CorpusRevision" EXCEPT SELECT key FROM "CorpusPage"`;
  expect(await reins.sql(missing)).toEqual([]);
});

test('a turn that is under way during the erasure counts, and leaves no words; the next one is kept', async () => {
  const say = await bot.ship({ id: 'slow', actions: [{ name: 'note', parameters: { type: 'object' } }] });
  const who = { user: 'hana-id', conversation: 'hana-chat' };
  bot.model.reply(async (request) => {
    await ok(admin.post('/privacy/erase', { user: who.user }));
    bot.model.reply(obedient);
    return obedient(request);
  });
  const { requestId } = await say('do note {"text":"hana-words"}', { ...who, idempotencyKey: 'slow' });
  await ok(admin.get(`/turns/${requestId}`));
  expect(await placesHolding(reins, 'hana-')).toEqual([]);
  expect((await ok(admin.get('/ratios?prompt=slow'))).items).toMatchObject([{ turns: 1 }]);
  await say('hana-again', who);
  await soon(() => tablesWith('hana-again')).toEqual(['ConversationEvent', 'Turn']);
});

test('masking covers the results of tools and of actions, looked-up values and reported turns', async () => {
  const result = { phone: 13912345678, card: '4111 1111 1111 1111', order_id: '6123456789' };
  const masked = { phone: '*******5678', card: '**** **** **** 1111', order_id: '6123456789' };
  shop.answer(() => ({ body: result }));
  onTestFinished(() => void shop.answer());
  const say = await bot.ship({
    id: 'masking',
    messages: [{ role: 'system', content: 'They are on {{ user.phone }}.' }],
    context: { user: { lookup: 'shop', timeout: '5s' } },
    safety_constraints: [{ type: 'mask_personal_data' }],
    actions: [{ name: 'look', webhook: 'shop' }],
  });
  const from = bot.model.requests.length;
  expect(JSON.parse((await say('do look {}', { user: 'ivy', conversation: 'ivy' })).content).result).toEqual(masked);
  expect(bot.model.requests.at(-1).messages[0].content).toContain('*******5678');
  const messages = [
    { role: 'user', content: 'Who am I? 13912345678' },
    { role: 'assistant', tool_calls: [{ id: 'c', type: 'function', function: { name: 'me', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: 'c', content: JSON.stringify(result) },
  ];
  expect(JSON.parse((await say('', { messages })).content)).toEqual(masked);
  const { bundle } = await ok(caller.get('/v1/bundles/masking'));
  const report = await ok(
    caller.post('/v1/turns', { prompt: 'masking', bundle, messages, reply: 'Ivy', latencyMs: 1 }),
  );
  await ok(admin.get(`/turns/${report.requestId}`));
  expect(JSON.stringify(bot.model.requests.slice(from))).not.toMatch(/13912345678|4111 1111/);
  expect(await tablesWith('13912345678|4111 1111')).toEqual(['ActionAttempt']);
});

test('a provider whose key was stored under another secret asks for it again', async () => {
  const put = () => ok(admin.put('/providers/moved', { kind: 'openai', baseUrl: bot.model.url, apiKey: 'key' }));
  await put();
  await reins.sql(`UPDATE "Provider" SET "sealedKey" = $1 WHERE id = 'moved'`, [createSecrets('lost').seal('key', '')]);
  expect((await ok(admin.get('/providers'))).items.map(({ needsKey }) => needsKey)).toEqual([false, true]);
  expect(await put()).toMatchObject({ needsKey: false });
});

test('text expires by the day, and the figures stay', async () => {
  expect(await ok(admin.get('/privacy'))).toEqual({ textDays: 30, figureDays: 400 });
  const actions = [{ name: 'note', description: 'Note.', once_per: 'user', parameters: { type: 'object' } }];
  const say = await bot.ship({ id: 'old', actions });
  const { requestId } = await say('do note {"text":"carol-words"}', { user: 'carol-id', conversation: 'carol-chat' });
  await ok(caller.post('/v1/feedback', { requestId, comment: 'carol-comment' }));
  await reins.sql(
    `CREATE TABLE "Turn_2020-01-01" PARTITION OF "Turn" FOR VALUES FROM ('2020-01-01 UTC') TO ('2020-01-02 UTC')`,
  );
  const times = { Turn: 'startedAt', Feedback: 'startedAt', Conversation: 'lastAt', Action: 'createdAt' };
  for (const [table, column] of Object.entries(times))
    await reins.sql(`UPDATE "${table}" SET "${column}" = '2020-01-01 12:00 UTC' WHERE "user" = 'carol-id'`);

  expect((await admin.put('/privacy', { textDays: 30, figureDays: 7 })).status).toBe(422);
  await ok(admin.put('/privacy', { textDays: 7, figureDays: 400 }));
  await soon(() => tablesWith('carol')).toEqual([]);
  expect(await reins.sql(`SELECT FROM pg_class WHERE relname = 'Turn_2020-01-01'`)).toEqual([]);
  expect(await tablesWith('bob-words')).toContain('Turn');
  expect((await ok(admin.get('/ratios?prompt=old'))).items).toMatchObject([{ turns: 1 }]);
});

test('a conversation that never goes idle loses its old turns and their summary, and goes on', async () => {
  const say = await bot.ship({ id: 'regular' });
  const who = { user: 'erin', conversation: 'endless' };
  for (const words of ['stale-one', 'stale-two']) await say(words, who);
  bot.model.reply('Noted.');
  await say('recent-words', who);
  const mine = `(SELECT id FROM "Conversation" WHERE name = 'endless')`;
  await reins.sql(
    `UPDATE "ConversationEvent" SET at = at - interval '32 days' WHERE "conversationId" = ${mine} AND position < 3`,
  );
  await reins.sql(`UPDATE "Conversation" SET summary = '"stale-summary"', "summaryThrough" = 1 WHERE id = ${mine}`);

  await ok(admin.put('/privacy', { textDays: 30, figureDays: 400 }));
  await soon(async () => (await tablesWith('stale-')).filter((table) => table.startsWith('Conversation'))).toEqual([]);
  await say('next-words', who);
  bot.model.reply(obedient);
  const shown = bot.model.requests.at(-1).messages.slice(1);
  expect(shown.map(({ content }) => content)).toEqual(['recent-words', 'Noted.', 'next-words']);
  const { items } = await ok(admin.get('/conversations/endless/events?environment=staging&user=erin'));
  expect(items.map(({ position }) => position)).toEqual([4, 3]);
});

test("a turn becomes spans with the GenAI attributes, and neither they nor the log hold the customer's words", async () => {
  const say = await bot.ship({ id: ODD_PROMPT });
  const { requestId } = await say('dave-words', { user: 'dave-id' });
  bot.model.reply({ status: 500, error: 'Cannot handle dave-words' });
  await say('dave-words', { user: 'dave-id' }).catch(() => {});
  bot.model.reply(obedient);

  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const spans = () =>
    collector.requests
      .flatMap(({ body }) => body.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)))
      .map((span) => ({ ...span, attributes: valuesOf(span) }))
      .filter(({ attributes }) => attributes['gen_ai.prompt.name'] === ODD_PROMPT);
  await soon(() => spans().length).toBe(4);
  const turn = spans().find(({ attributes }) => attributes['reins.request_id'] === requestId);
  expect(spans().find(({ parentSpanId }) => parentSpanId === turn.spanId)).toMatchObject({
    name: 'chat chat',
    attributes: { 'gen_ai.operation.name': 'chat', 'gen_ai.provider.name': 'openai', 'gen_ai.usage.input_tokens': 20 },
  });
  expect(spans().filter(({ attributes }) => attributes['error.type'])).toHaveLength(2);
  expect(JSON.stringify(collector.requests) + reins.output()).not.toMatch(new RegExp(`-words|dave-id|${caller.key}`));
});

async function scrape(key) {
  const response = await fetch(`${reins.url}/metrics`, { headers: key && { authorization: `Bearer ${key}` } });
  return { status: response.status, text: await response.text() };
}

test("metrics need a deploy key, cover its environment, and hold all that Grafana's file asks for", async () => {
  expect([(await scrape()).status, (await scrape(caller.key)).status]).toEqual([401, 403]);
  const [staging, production] = await Promise.all(
    ['staging', 'production'].map((environment) => reins.key({ scope: 'deploy', environment })),
  );
  const { text } = await scrape(staging.key);
  expect(text).toMatch(/^reins_turns_total\{.*prompt="old".*\} 1$/m);
  expect(text).toMatch(/^reins_turn_duration_seconds_bucket\{.*退款.*le="\+Inf"\} 2$/m);
  expect((await scrape(production.key)).text).not.toContain('prompt="old"');
  for (const name of fs.readFileSync('docs/grafana.json', 'utf8').match(/reins_\w+/g))
    expect(text).toContain(`# TYPE ${name.replace('_bucket', '')} `);
});

test.skipIf(!HAS_PROMTOOL)('promtool accepts the metrics', async () => {
  const { text: input } = await scrape((await reins.key({ scope: 'deploy' })).key);
  expect(spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});
