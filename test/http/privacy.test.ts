import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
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

/** Every table, the job queue's too, that holds these words anywhere. */
async function tablesWith(words) {
  const tables = await reins.sql(`SELECT oid::regclass::text AS name FROM pg_class WHERE relkind IN ('r', 'p')
    AND NOT relispartition AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')`);
  const each = tables.map(
    ({ name }) => `SELECT '${name}' AS name WHERE EXISTS (SELECT FROM ${name} t WHERE t::text ~ $1)`,
  );
  return (await reins.sql(each.join(' UNION '), [words])).map(({ name }) => name.replaceAll('"', '')).sort();
}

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
  expect(await tablesWith('alice')).toEqual([]);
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
  await say('erin-words', { conversation: 'shared' });
  await say('frank-words', { conversation: 'shared', user: 'frank-id' });
  await ok(admin.post('/privacy/erase', { conversation: 'shared' }));
  expect([await tablesWith('erin-words'), await tablesWith('frank-words')]).toEqual([
    [],
    ['ConversationEvent', 'Turn'],
  ]);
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
