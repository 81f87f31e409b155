import { afterAll, beforeAll, expect, test } from 'vitest';
import { ageTurns } from '../support/age-turns.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';

let reins;
let provider;
let app;
let release;
beforeAll(async () => {
  [reins, provider] = await Promise.all([startReins(), startMockProvider()]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'sk-test' }));
  release = await ship(reins.admin, {
    id: '售后/退款',
    model: { use: 'main/mock', retries: 0 },
    messages: [{ role: 'system', content: '客服' }],
  });
  provider.reply(({ messages }) =>
    messages.at(-1).content === 'fail' ? { status: 500 } : `re: ${messages.at(-1).content}`,
  );
  app = await reins.key();
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

async function say(content, more = {}, headers = {}) {
  const reply = await app.post(
    '/v1/chat/completions',
    { model: '售后/退款', messages: [{ role: 'user', content }], ...more },
    headers,
  );
  return reply.headers.get('x-request-id');
}
const read = (path, query = {}) => ok(reins.admin.get(`${path}?${new URLSearchParams(query)}`));

test('the ratios and every chart equal a recount of the turns', async () => {
  await Promise.all(['好😊', '好', '退货的运费谁承担', 'fail'].map((text) => say(text, { user: 'li' })));
  await say('anonymous');

  const { items } = await read('/ratios', { prompt: '售后/退款', environment: 'staging' });
  expect(items).toMatchObject([
    {
      bundle: release.bundle,
      turns: 5,
      anonymous: 1,
      ratios: { emoji: { count: 1, total: 4, countBeforeGuards: 1 }, error: { count: 1, total: 5 } },
    },
  ]);
  expect((await read('/turns')).items).toHaveLength(5);
  for (const minutes of [60, 1440, 10_080, 43_200, 525_600]) {
    const { points, marks } = await read('/ratios/series', { minutes });
    expect(points.reduce((sum, { turns }) => sum + turns, 0)).toBe(5);
    expect(marks).toMatchObject([{ event: 'live', release: release.id }]);
  }
  expect((await read('/ratios', { environment: 'production' })).items).toEqual([]);
});

test.each([
  [{ text: '运费' }, ['退货的运费谁承担']],
  [{ text: '运' }, ['退货的运费谁承担']],
  [{ text: '%' }, []],
  [{ ratio: 'emoji' }, ['好😊']],
  [{ ratio: 'error', user: 'li' }, ['fail']],
])('searching turns for %o', async (query, questions) => {
  expect((await read('/turns', query)).items.map(({ question }) => question)).toEqual(questions);
});

test('paging through turns finds each one once', async () => {
  const seen = [];
  let cursor = '';
  do {
    const page = await read('/turns', { limit: 2, cursor });
    seen.push(...page.items.map(({ requestId }) => requestId));
    cursor = page.next;
  } while (cursor);
  expect(seen).toEqual((await read('/turns')).items.map(({ requestId }) => requestId));
});

test('text that a database dislikes is kept exactly in the trace, and costs no other turn', async () => {
  const odd = 'a\0b\x1e\x1f"\\{\ud83d';
  const ids = await Promise.all([say(odd, {}, { 'x-channel': 'we"chat' }), say('\x1f'), say('plain')]);
  const turns = await Promise.all(ids.map((id) => read(`/turns/${id}`)));
  expect(turns.map(({ trace }) => trace.question)).toEqual([odd, '\x1f', 'plain']);
  expect(turns[0].channel).toBe('we"chat');
});

test('feedback counts once for a turn, and the latest word wins', async () => {
  const requestId = await say('rate me', { user: 'wu', reins: { conversation: 'c1' } });
  await Promise.all([1, 2, 3].map(() => ok(app.post('/v1/feedback', { requestId, rating: 'down' }))));
  await ok(app.post('/v1/feedback', { conversation: 'c1', rating: 4, completed: true, comment: '解决了' }));
  expect((await read('/ratios')).items[0].feedback).toMatchObject({ rated: 1, stars: 4, bad: 0, completed: 1 });

  expect((await app.post('/v1/feedback', { requestId, rating: -1 })).body.error.message).toMatch(/1 to 5 stars/);
  const production = await reins.key({ environment: 'production' });
  expect((await production.post('/v1/feedback', { requestId, rating: 5 })).status).toBe(404);
});

test("a deploy key reads only its own environment's turns", async () => {
  const key = await reins.key({ scope: 'deploy', environment: 'production' });
  expect((await ok(key.get('/turns'))).items).toEqual([]);
  expect((await key.get(`/turns/${await say('private')}`)).status).toBe(403);
});

test('an id finds a turn that is older than a day', async () => {
  const requestId = await say('long ago', { user: 'wang' });
  await read('/turns');
  await ageTurns(reins, 20, `"user" = 'wang'`);
  for (const query of [{ requestId }, { requestId, minutes: 60 }, { user: 'wang' }])
    expect((await read('/turns', query)).items).toMatchObject([{ requestId }]);
  expect((await read('/turns', { user: 'wang', minutes: 60 })).items).toEqual([]);
});

test('bundles that began in the same minute are listed in the order of their releases', async () => {
  const bundles = [];
  for (const content of ['a', 'b', 'c', 'd', 'e']) {
    const prompt = { id: 'ordered', model: { use: 'main/mock' }, messages: [{ role: 'system', content }] };
    bundles.push((await ship(reins.admin, prompt)).bundle);
    await say('hello', { model: 'ordered' });
  }
  expect((await read('/ratios', { prompt: 'ordered' })).items.map(({ bundle }) => bundle)).toEqual(bundles);
});
