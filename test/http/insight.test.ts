import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { DAY_MS } from '@/lib/domain/time';
import { Batch, STORE_BATCH } from '@/lib/serving/recorder/batch';
import { createPartition } from '@/lib/serving/recorder/partitions';
import { lastWords, startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins;
let provider;
let app;
beforeAll(async () => {
  [reins, provider] = await Promise.all([startReins({ env: { TZ: 'Asia/Kathmandu' } }), startMockProvider()]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'sk-test' }));
  app = await reins.key();
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

const prompt = (id, more = {}) => ({
  id,
  model: { use: 'main/mock', retries: 0 },
  messages: [{ role: 'system', content: '客服' }],
  ...more,
});
const customer = (content) => ({ role: 'user', content });
const read = (path, query = {}, headers = {}) => ok(reins.admin.get(`${path}?${new URLSearchParams(query)}`, headers));
const say = async (model, content, more = {}) =>
  (await app.post('/v1/chat/completions', { model, messages: [customer(content)], ...more })).headers.get(
    'x-request-id',
  );
const times = (count, run) => Promise.all(Array.from({ length: count }, (_, n) => run(n)));
const report = (release, fields, headers) =>
  app.post(
    '/v1/turns',
    { prompt: release.prompt, bundle: release.bundle, messages: [customer('你好')], latencyMs: 100, ...fields },
    headers,
  );
const figuresOf = async (id) => (await read('/ratios', { prompt: id })).items.at(-1);
const SOON = { timeout: 20_000, interval: 250 };

describe('triage names the layer', () => {
  const layerOf = async (id, ratio) => (await read('/triage', { prompt: id, environment: 'staging', ratio })).layer;
  const rows = (face) =>
    Array.from({ length: 10 }, (_, n) => ({ input: `${n} 号何时发货`, output: `${n} 号明天发货${face}` }));

  test('emoji in the examples, then a cleaned corpus that is not live, then an app that keeps the old bundle', async () => {
    const shop = prompt('售后/表情', { examples: '表情示例' });
    await saveCorpus(reins.admin, '表情示例', rows('😊'));
    const first = await ship(reins.admin, shop);
    expect(await layerOf(shop.id, 'emoji')).toBeNull();
    provider.reply('明天发货😊');
    await times(6, () => say(shop.id, '1 号何时发货'));
    const { layer, steps } = await read('/triage', { prompt: shop.id });
    expect(layer).toBe('examples');
    expect(steps.map((step) => step.layer)).toEqual([
      'serving',
      'examples',
      'prompt',
      'context',
      'stream',
      'gate',
      'model',
    ]);
    expect(steps[1].evidence).toEqual(['10 of 10 rows in "表情示例" have emoji.']);

    await saveCorpus(reins.admin, '表情示例', rows(''));
    expect(await layerOf(shop.id, 'emoji')).toBe('serving');

    await ship(reins.admin, shop);
    expect(await layerOf(shop.id, 'emoji')).toBe('examples');
    await reins.sql(`UPDATE "Release" SET "endedAt" = "endedAt" - interval '1 minute' WHERE id = $1`, [first.id]);
    await ok(report(first, { reply: '好😊' }));
    expect(await layerOf(shop.id, 'emoji')).toBe('serving');
  });

  test('retrieved text, refused actions, broken frames and a replica behind', async () => {
    await ship(
      reins.admin,
      prompt('layers', { actions: [{ name: 'send_quote', description: '报价', once_per: 'conversation' }] }),
    );
    provider.reply(({ messages }) =>
      messages.at(-1).content === '报价'
        ? { toolCalls: [{ name: 'send_quote' }] }
        : { text: '您的包裹今天上午从杭州仓发出，明天下午送达。', everyMs: 5 },
    );
    await say('layers', '', { messages: [{ ...customer('七天可退'), source: 'retrieved' }, customer('能退吗')] });
    await times(5, () => say('layers', '报价', { user: 'wang', reins: { conversation: 'c' } }));
    await say('layers', '到哪了', { stream: true });
    expect(await layerOf('layers', 'contextKeptOut')).toBe('context');
    expect(await layerOf('layers', 'redraws')).toBe('stream');
    expect(await read('/triage', { prompt: 'layers', ratio: 'refusedAction' })).toMatchObject({
      layer: 'gate',
      refusals: [{ name: 'already_done', count: 4 }],
    });

    await reins.sql(`INSERT INTO "Replica" VALUES ('stuck', 'web-2', now(), now(), '[]')`);
    expect(await layerOf('layers', 'emoji')).toBe('serving');
    await reins.sql(`DELETE FROM "Replica" WHERE id = 'stuck'`);
  });

  test('a changed prompt, and the model only when nothing else explains it', async () => {
    await ship(reins.admin, prompt('changed'));
    provider.reply(({ messages }) =>
      messages.at(-1).content === 'fail' ? { status: 500 } : messages[0].content === '活泼' ? '好😊' : '好',
    );
    await times(8, () => say('changed', '你好'));
    await ship(reins.admin, prompt('changed', { messages: [{ role: 'system', content: '活泼' }] }));
    await times(8, () => say('changed', '你好'));
    expect(await layerOf('changed', 'emoji')).toBe('prompt');
    await say('changed', 'fail');
    expect(await layerOf('changed', 'error')).toBe('model');
    expect((await reins.admin.get('/triage?prompt=nothing')).status).toBe(404);
  });
});

test('reported turns get the ratios that served turns get, and a retry counts once', async () => {
  const contract = { output_contract: { max_length: 20, on_failure: 'alert' } };
  await ship(reins.admin, prompt('served', contract));
  const release = await ship(reins.admin, prompt('reported', contract));
  await ok(reins.admin.patch('/models/main%2Fmock', { price: { input: 1000, output: 2000 } }));
  const earlier = '您的包裹今天上午从杭州仓发出，预计明天下午送达。';
  const exchanges = [
    [[customer('你好')], '好[微笑]'],
    [[customer('到哪了'), { role: 'assistant', content: earlier }, customer('能退吗')], earlier],
    [[{ ...customer('七天可退'), source: 'retrieved' }, customer('能退吗')], '可以'],
  ];
  for (const [at, [messages, reply]] of exchanges.entries()) {
    provider.reply(reply);
    await say('served', '', { messages });
    const fields = {
      messages,
      reply,
      user: null,
      model: 'mock',
      usage: { prompt_tokens: 1000, completion_tokens: 500 },
    };
    const send = () => ok(report(release, fields, { 'idempotency-key': `k${at}` }));
    expect((await send()).requestId).toBe((await send()).requestId);
  }
  const [served, reported] = [await figuresOf('served'), await figuresOf('reported')];
  expect({ ...reported.ratios, latency: 0 }).toEqual({ ...served.ratios, latency: 0 });
  expect(reported).toMatchObject({
    turns: 3,
    cost: { amount: 6 },
    ratios: { emoji: { count: 1 }, repeat: { count: 1 }, contractFailure: { count: 1 } },
  });
  expect((await report(release, { bundle: 'a'.repeat(64) })).body.error.code).toBe('bundle_not_found');
  expect((await report(release, { latencyMs: -1 })).status).toBe(400);
});

test('a replay asks the draft what the app asked, and records nothing', async () => {
  await ship(reins.admin, prompt('replayed'));
  provider.reply(({ messages }) => messages[0].content.split('\n')[0]);
  const messages = [
    customer('在吗'),
    { role: 'assistant', content: '在' },
    { ...customer('七天可退'), source: 'retrieved' },
    customer('能退吗'),
  ];
  const requestId = await say('replayed', '', { messages });
  const sent = provider.requests.at(-1).messages;
  const draft = (content) => prompt('replayed', { messages: [{ role: 'system', content }] });
  await savePrompt(reins.admin, draft('已保存'));

  expect((await ok(reins.admin.post(`/turns/${requestId}/replay`, {}))).text).toBe('已保存');
  expect(provider.requests.at(-1).messages.slice(1)).toEqual(sent.slice(1));
  expect((await ok(reins.admin.post(`/turns/${requestId}/replay`, { source: stringify(draft('未保存')) }))).text).toBe(
    '未保存',
  );
  expect((await figuresOf('replayed')).turns).toBe(1);
});

test('drift is sampled, the judge keeps to its budget, and the rest is not measured', async () => {
  await saveCorpus(reins.admin, 'good', [{ input: '能开发票吗', output: '可以，请提供抬头。' }]);
  await ship(reins.admin, prompt('drifting', { examples: 'good' }));
  await ship(reins.admin, prompt('meant', { examples: { corpus: 'good', embeddings: 'main/embed' } }));
  await ship(reins.admin, prompt('practice', { model: { use: 'practice/nearest' } }));
  const grade = JSON.stringify({ reason: '没有依据', unsupported: true, quality: 2 });
  provider.reply(({ messages, input }) => {
    if (input)
      return {
        chunks: [
          JSON.stringify({
            data: input.map((text, index) => ({ index, embedding: text.includes('抬头') ? [1, 0] : [3, 4] })),
          }),
        ],
      };
    if (messages[0].content.startsWith('You grade')) return grade;
    return lastWords({ messages }).length > 8 ? '今天天气不错' : '可以，请提供抬头。';
  });
  await Promise.all([
    say('drifting', '能开发票吗'),
    say('drifting', '你好，请问能开发票吗'),
    say('meant', '你好，请问能开发票吗'),
    say('practice', '你好'),
  ]);

  await expect.poll(async () => (await figuresOf('drifting')).drift, SOON).toEqual({ sum: 1, total: 2 });
  await expect.poll(async () => (await figuresOf('meant')).drift, SOON).toEqual({ sum: expect.closeTo(0.4), total: 1 });
  expect((await read('/ratios/attribution', { prompt: 'drifting' })).items).toMatchObject([
    { shortest: 0, longest: 8, turns: 1, drift: 0 },
    { shortest: 9, longest: 16, turns: 1, drift: 1 },
  ]);
  expect((await read('/turns', { prompt: 'drifting', shortest: 9, longest: 16 })).items).toHaveLength(1);
  const judged = async () => (await read('/ratios')).items.reduce((sum, { unsupported }) => sum + unsupported.count, 0);
  expect(await judged()).toBe(0);

  await ok(reins.admin.put('/judge', { perDay: 48 }));
  // An hour's share at once, and the call that is due now.
  await expect.poll(judged, SOON).toBe(3);
  expect(await read('/judge')).toEqual({ perDay: 48, usedToday: 3 });
  const { items } = await read('/turns', { ratio: 'unsupported' });
  expect(items).toHaveLength(3);
  expect((await read(`/turns/${items[0].requestId}`)).grade).toEqual(JSON.parse(grade));
  expect(await figuresOf('practice')).toMatchObject({ drift: { total: 0 }, quality: { total: 0 } });
  await ok(reins.admin.put('/judge', { perDay: 0 }));
});

test('bad ratings fall into named topics, by the latest word', async () => {
  const release = await ship(reins.admin, prompt('rated'));
  const rate = async (question, ...feedback) => {
    const { requestId } = await ok(report(release, { messages: [customer(question)], reply: '好' }));
    for (const fields of feedback) await ok(app.post('/v1/feedback', { requestId, ...fields }));
  };
  await rate('a', { rating: 1 }, { comment: '我要转人工' });
  await rate('b', { rating: 'down', comment: 'Let me talk to a human' });
  await rate('c', { rating: 2, comment: '退款一直不到账' });
  await rate('退款要几天', { rating: 1 });
  await rate('d', { rating: 1, comment: '退款太慢' }, { rating: 5 });

  const { items } = await read('/feedback/topics', { prompt: 'rated' }, { 'accept-language': 'zh' });
  expect(items.map(({ name, count }) => [name, count])).toEqual([
    ['想找人工客服', 2],
    ['退款', 2],
  ]);
  const page = await read('/feedback', { prompt: 'rated', limit: 3 });
  const rest = await read('/feedback', { prompt: 'rated', cursor: page.next });
  expect([...page.items, ...rest.items].map(({ rating }) => rating)).toEqual([5, 1, 2, 1, 1]);
  expect((await (await reins.as('viewer')).get('/feedback/topics')).status).toBe(403);
});

test('charts equal a recount from the raw turns, in any time zone and with feedback that comes days late', async () => {
  const first = (Math.floor(Date.now() / DAY_MS) - 12) * DAY_MS;
  // Many lie a millisecond from the edge of a quarter of an hour, where some zone's day ends.
  const moment = fc.tuple(fc.noBias(fc.nat(10 * 96)), fc.constantFrom(-1, 0, 1, 61_000, 433_333));
  const drawn = fc.sample(fc.tuple(moment, fc.boolean(), fc.constantFrom('wechat', 'web')), { seed: 6, numRuns: 1500 });
  const batch = new Batch();
  for (const [n, [[quarter, ms], emoji, channel]] of drawn.entries())
    batch.add({
      ...{
        project: 'default',
        environment: 'staging',
        prompt: 'zones',
        bundle: 'b',
        release: 'r',
        arm: 'live',
        scenario: '',
        model: '',
      },
      requestId: `old-${n}`,
      startedAt: first + quarter * 900_000 + ms,
      channel,
      latencyMs: 1,
      measures: { emoji: ratioOfOneTurn(emoji) },
      trace: { question: '', reply: '', verdicts: [], attempts: [] },
    });
  for (const day of batch.days) await createPartition({ pool: { query: reins.sql } }, day);
  await reins.sql(STORE_BATCH, batch.parameters());
  for (let n = 0; n < 60; n++) await ok(app.post('/v1/feedback', { requestId: `old-${n % 40}`, rating: 1 + (n % 3) }));

  const recount = (from, to, minutes) =>
    reins.sql(
      `SELECT extract(epoch FROM date_bin($3::interval, "startedAt", 'epoch'))::float8 * 1000 AS at, channel, count(*)::int AS turns,
        sum((measures -> 'emoji' ->> 'count')::int)::int AS emoji,
        coalesce(sum((SELECT rating FROM "Feedback" f WHERE f."requestId" = t."requestId" ORDER BY id DESC LIMIT 1)), 0)::int AS stars
      FROM "Turn" t WHERE prompt = 'zones' AND "startedAt" >= $1 AND "startedAt" < $2 GROUP BY 1, 2 ORDER BY 1, 2`,
      [from, to, `${minutes} minutes`],
    );
  const midnight = (day, zone) => `${new Date(first + day * DAY_MS).toISOString().slice(0, 10)}T00:00:00${zone}`;
  for (const zone of ['Z', '+08:00', '+05:45', '-03:30', '+14:00'])
    for (const days of [1, 8]) {
      const period = { prompt: 'zones', from: midnight(1, zone), to: midnight(1 + days, zone) };
      const { points, stepMinutes } = await read('/ratios/series', { ...period, by: 'channel' });
      const raw = await recount(period.from, period.to, stepMinutes);
      const charted = points
        .map(({ at, group, turns, ratios, feedback }) => ({
          at: Date.parse(at),
          channel: group,
          turns,
          emoji: ratios.emoji.count,
          stars: feedback.stars,
        }))
        .sort((a, b) => a.at - b.at || a.channel.localeCompare(b.channel));
      expect(charted).toEqual(raw);
      expect(raw.some(({ stars }) => stars > 0)).toBe(true);
      expect((await read('/ratios', period)).items[0].turns).toBe(raw.reduce((sum, { turns }) => sum + turns, 0));
    }

  // More turns than one slice of the search reads.
  const found = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await read('/turns', { prompt: 'zones', ratio: 'emoji', minutes: 43_200, limit: 600, cursor });
    found.push(...page.items.map(({ requestId }) => requestId));
    cursor = page.next;
  }
  expect(found.sort()).toEqual(drawn.flatMap(([, emoji], n) => (emoji ? `old-${n}` : [])).sort());
});
