import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { Batch, STORE_BATCH, sealBatch, withAllColumns } from '@/lib/serving/recorder/batch';
import { createPartition } from '@/lib/serving/recorder/partitions';
import { startRuntime, system, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';

let rt;
let admin;
let app;
beforeAll(async () => {
  rt = await startRuntime();
  admin = rt.reins.admin;
  app = await rt.reins.key({ provider: 'main' });
  // The model says what it is told, or calls the tool that follows "call".
  rt.mock.reply(({ messages }) => {
    const said = messages.at(-1).content;
    if (said === 'fail') return { status: 400 };
    return said.startsWith('call ') ? { toolCalls: [{ name: said.slice(5) }] } : said;
  });
});
afterAll(() => rt.stop());

const define = (id, settings, by = admin) => by.put(`/ratio-definitions/${encodeURIComponent(id)}`, settings);
async function say(model, words, more = {}, via = app) {
  const reply = await via.post('/v1/chat/completions', { model, messages: [user(words)], ...more });
  return reply.headers.get('x-request-id');
}
async function ratioOf(prompt, id) {
  const { items } = await ok(admin.get(`/ratios?prompt=${encodeURIComponent(prompt)}`));
  const { count, total, countBeforeGuards } = items[0]?.ratios[id] ?? {};
  return [count, total, countBeforeGuards];
}
const counted = () =>
  expect
    .poll(async () => (await ok(admin.get('/ratio-definitions'))).items.filter(({ counting }) => counting))
    .toEqual([]);
const behind = async (id) =>
  (await ok(admin.get(`/turns?ratio=${encodeURIComponent(id)}`))).items.map(({ requestId }) => requestId).reverse();

describe('a rule', () => {
  test('counts past turns and new ones alike, before and after the guards', async () => {
    await rt.release('shop', {
      safety_constraints: [{ type: 'prohibited_words', words: ['京东'], applies_to: 'output' }],
    });
    const tools = [{ type: 'function', function: { name: 'transfer' } }];
    const traffic = async () => [
      await say('shop', 'Try ＡＣＭＥ instead', { reins: { facts: { vip: true } } }),
      await say('shop', 'An acmeist poet'),
      await say('shop', '{"intent": "refund", "text": "\\u0061cme"}'),
      await say('shop', 'call transfer', { tools }),
      await say('shop', 'fail'),
      await say('shop', '去京东看看'),
    ];
    const expected = {
      竞品: [{ words: ['acme', '京东'] }, [2, 4, 3]],
      asked: [{ words: ['transfer'], in: 'question' }, [1, 6, 1]],
      short: [{ when: 'size(reply) < 16' }, [2, 4, 2]],
      intent: [{ when: "json.intent == 'refund'" }, [1, 4, 1]],
      isObject: [{ when: 'type(json) == map' }, [1, 4, 1]],
      handOver: [{ when: "'transfer' in actions" }, [1, 6, 1]],
      vip: [{ when: 'facts.vip' }, [1, 6, 1]],
    };
    const past = await traffic();
    await ratioOf('shop', 'error');
    for (const [id, [settings]] of Object.entries(expected)) await ok(define(id, { ...settings, prompts: ['shop'] }));
    await counted();
    for (const [id, [, ratio]] of Object.entries(expected))
      expect([id, await ratioOf('shop', id)]).toEqual([id, ratio]);

    const fresh = await traffic();
    for (const [id, [, ratio]] of Object.entries(expected))
      expect([id, await ratioOf('shop', id)]).toEqual([id, ratio.map((part) => 2 * part)]);
    expect(await behind('竞品')).toEqual([past, fresh].flatMap((ids) => [ids[0], ids[2], ids[5]]));
    for (const ids of [past, fresh]) {
      const { measures } = await ok(admin.get(`/turns/${ids[5]}`));
      expect(measures.竞品).toEqual({ count: 0, total: 1, countBeforeGuards: 1 });
    }
    const { points } = await ok(admin.get('/ratios/series?prompt=shop'));
    expect(points.reduce((sum, { ratios }) => sum + ratios.竞品.count, 0)).toBe(4);
  });

  test('is counted afresh when it changes, keeps its counts when renamed, and is gone when removed', async () => {
    await rt.release('edited');
    for (const words of ['red', 'green', 'green']) await say('edited', words);
    const first = await ok(define('colour', { words: ['red'] }));
    await expect.poll(() => ratioOf('edited', 'colour')).toEqual([1, 3, 1]);
    await counted();
    const renamed = await ok(define('colour', { words: ['red'], name: '颜色', worse: 'down' }));
    expect(renamed).toMatchObject({ number: first.number, name: '颜色', counting: null });

    expect((await define('colour', { words: ['blue'], base: { name: null } })).status).toBe(409);
    await ok(define('colour', { words: ['green'], base: { name: '颜色' } }));
    await expect.poll(() => ratioOf('edited', 'colour')).toEqual([2, 3, 2]);
    await ok(admin.delete('/ratio-definitions/colour'));
    expect(await ratioOf('edited', 'colour')).toEqual([undefined, undefined, undefined]);
    expect((await admin.get('/turns?ratio=colour')).body.cause).toContain('There is no ratio "colour"');
    const { items } = await ok(admin.get('/audit?subject=ratio:colour'));
    expect(items.map(({ action }) => action)).toEqual([
      'ratio.removed',
      'ratio.changed',
      'ratio.changed',
      'ratio.defined',
    ]);
  });

  test('counts every turn exactly once while two replicas serve and definitions keep coming', async () => {
    await rt.release('busy');
    const { url } = await rt.reins.replica(['--no-panel']);
    const elsewhere = createSession(() => url, { authorization: `Bearer ${app.key}` });
    const ids = Array.from({ length: 8 }, (_, at) => `busy-${at}`);
    let [sent, isDefining] = [0, true];
    const talk = async (via) => {
      while (isDefining) await say('busy', sent++ % 3 ? 'plain' : 'marked', {}, via);
    };
    const talking = Promise.all([app, elsewhere, elsewhere].map(talk));
    for (const id of ids) {
      const before = sent;
      await ok(define(id, { when: "reply == 'marked'", prompts: ['busy'] }));
      await expect.poll(() => sent).toBeGreaterThan(before + 10);
    }
    isDefining = false;
    await talking;
    const marked = Math.ceil(sent / 3);
    await expect.poll(async () => (await ratioOf('busy', 'error'))[1]).toBe(sent);
    await counted();
    await expect.poll(() => rt.reins.sql('SELECT FROM "UnmeasuredTurn"')).toEqual([]);
    for (const id of ids) expect(await ratioOf('busy', id)).toEqual([marked, sent, marked]);
  });

  test('counts a turn from the spool of an earlier version, which arrives after the past was counted', async () => {
    await ok(define('spooled', { words: ['late'], prompts: ['spooled'] }));
    await counted();
    const batch = new Batch();
    const place = {
      project: 'default',
      environment: 'staging',
      prompt: 'spooled',
      bundle: 'b',
      release: 'r',
      arm: 'live',
    };
    for (const reply of ['late', 'soon'])
      batch.add({
        ...{ ...place, channel: '', scenario: '', model: '', requestId: reply, startedAt: Date.now(), latencyMs: 1 },
        measures: { emoji: ratioOfOneTurn(false) },
        trace: { question: '', reply, verdicts: [], attempts: [] },
      });
    for (const day of batch.days) await createPartition({ pool: { query: rt.reins.sql } }, day);
    const old = { ...sealBatch(batch), parameters: batch.parameters().slice(0, -3) };
    await rt.reins.sql(STORE_BATCH, withAllColumns(old).parameters);
    await expect.poll(() => ratioOf('spooled', 'spooled')).toEqual([1, 2, 1]);
    expect(await behind('spooled')).toEqual(['late']);
  });

  test("watches an app's own prompt, and no other", async () => {
    const call = (words) => say('gpt-4o', '', { messages: [system('You sell shoes.'), user(words)] });
    const { prompt } = await ok(admin.get(`/turns/${await call('sorry')}`));
    await ok(define('sorry', { words: ['sorry'], prompts: [prompt] }));
    await Promise.all([call('sorry'), call('fine'), rt.release('other').then(() => say('other', 'sorry'))]);
    await expect.poll(() => ratioOf(prompt, 'sorry')).toEqual([2, 3, 2]);
    expect(await behind('sorry')).toHaveLength(2);
  });

  test('can be tried on the latest turns, which saves nothing', async () => {
    await rt.release('tried');
    const long = await say('tried', `${'Well. '.repeat(200)}We will refund you.`);
    await say('tried', 'No.');
    const preview = (settings) => ok(admin.post('/ratio-previews', { ...settings, prompts: ['tried'] }));
    expect(await preview({ words: ['refund'] })).toMatchObject({
      turns: 2,
      ratio: { count: 1, total: 2 },
      items: [{ requestId: long, reply: expect.stringMatching(/^….*refund you\.$/) }],
    });
    expect((await preview({ when: 'facts.tier == 1' })).error).toContain('tier');
    const production = await rt.reins.key({ scope: 'deploy', environment: 'production' });
    expect((await ok(production.post('/ratio-previews', { words: ['refund'] }))).turns).toBe(0);
  });
});

test("events and scores count by the app's latest word, also from before their definition", async () => {
  await rt.release('sales');
  const ids = [];
  for (const words of ['a', 'b', 'c', 'fail']) ids.push(await say('sales', words));
  const report = (at, feedback) => ok(app.post('/v1/feedback', { requestId: ids[at], ...feedback }));
  await report(0, { events: { converted: true }, scores: { helpful: 0.5 } });
  await report(1, { events: { converted: true } });
  await report(1, { events: { converted: false, other: true } });
  await ok(define('sale', { event: 'converted', worse: 'down', prompts: ['sales'] }));
  await ok(define('helpful', { score: 'helpful', worse: 'down', prompts: ['sales'] }));
  await counted();
  expect([await ratioOf('sales', 'sale'), await ratioOf('sales', 'helpful')]).toEqual([
    [1, 4, 1],
    [0.5, 1, 0.5],
  ]);

  await say('sales', 'd');
  for (const _ of ['once', 'again']) await report(2, { events: { converted: true }, scores: { helpful: 0 } });
  await report(0, { scores: { helpful: 0.75 } });
  expect([await ratioOf('sales', 'sale'), await ratioOf('sales', 'helpful')]).toEqual([
    [2, 5, 2],
    [0.75, 2, 0.75],
  ]);
  await report(0, { events: { converted: false }, scores: null });
  expect((await ok(admin.get(`/turns/${ids[2]}`))).measures.sale).toEqual({ count: 1, total: 1, countBeforeGuards: 1 });
  expect([await behind('sale'), await behind('helpful')]).toEqual([[ids[2]], [ids[0], ids[2]]]);
  for (const feedback of [{ scores: { helpful: 5 } }, { events: { converted: 'yes' } }, { events: { 'a\0': true } }])
    expect((await app.post('/v1/feedback', { requestId: ids[0], ...feedback })).status).toBe(400);
});

test.each([
  ['x', {}, 'exactly one of'],
  ['x', { when: 'true', event: 'sale' }, 'exactly one of'],
  ['x', { when: "replay.contains('a')" }, 'Did you mean "reply"'],
  ['x', { when: 'size(reply)' }, 'true or false'],
  ['x', { when: 'reply.contains(' }, 'cannot be read'],
  ['x', { when: "reply.matches('(?=a)')" }, 'RE2'],
  ['x', { words: [' '] }, 'more than spacing'],
  ['x', { event: 'a', in: 'question' }, 'only with "words"'],
  ['emoji', { words: ['a'] }, 'itself uses this name'],
  ['constructor', { words: ['a'] }, 'itself uses this name'],
  ['a.b', { words: ['a'] }, 'letters, digits'],
])('%s with %j is refused', async (id, settings, cause) => {
  expect(await define(id, settings)).toMatchObject({ status: 422, body: { cause: expect.stringContaining(cause) } });
});

test("one environment's key cannot change a watch, and may send the same one again", async () => {
  const key = await rt.reins.key({ scope: 'deploy' });
  await ok(define('kept', { words: ['a'] }));
  await ok(define('kept', { words: ['a'] }, key));
  expect((await define('kept', { words: ['b'] }, key)).body.code).toBe('wrong_environment');
  expect((await key.delete('/ratio-definitions/kept')).body.code).toBe('wrong_environment');
});
