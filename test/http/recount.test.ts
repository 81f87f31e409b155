// Each figure against a recount that shares no code with the product: from what the mock was asked, and from raw turns.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';

const TURNS = 240;
const AT_ONCE = 12;
/** For a million tokens. The model `free` has no price. */
const PRICES = { a: { input: 100, output: 300 }, b: { input: 20, output: 50 } };
const PROMPTS = {
  alone: { use: 'main/a', retries: 1, breaker: false },
  backed: { use: 'main/b', fallback: ['main/a'], retries: 0, breaker: false },
  unpriced: { use: 'main/free', retries: 0, breaker: false },
};
const ANSWER = '您的订单已经发出，预计明天送达';
const OPENINGS = [
  [],
  [
    { role: 'user', content: '发货了吗' },
    { role: 'assistant', content: ANSWER },
  ],
  [{ role: 'user', source: 'retrieved', content: '七天可退' }],
];
const DIMENSIONS = ['prompt', 'environment', 'bundle', 'arm', 'channel', 'scenario', 'model'];

let seed = 7;
const random = () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};
const pick = (choices) => choices[Math.floor(random() * choices.length)];
const sum = (items, of) => items.reduce((total, item) => total + Number(of(item) ?? 0), 0);

let reins;
let provider;
const apps = {};
const read = (path, query = {}) => ok(reins.admin.get(`${path}?${new URLSearchParams(query)}`));
const release = (id, model, system = '客服', more = {}, environment = 'staging') =>
  ship(reins.admin, { id, model, messages: [{ role: 'system', content: system }], ...more }, environment);
async function say(model, content, { environment = 'staging', before = [], ...more } = {}) {
  const messages = [...before, { role: 'user', content }];
  const { headers } = await apps[environment].post('/v1/chat/completions', { model, messages, ...more });
  return { requestId: headers.get('x-request-id'), arm: headers.get('x-reins-arm') };
}
const times = async (count, act) => {
  for (let at = 0; at < count; at++) await act(at);
};

/** What happened in each turn, as the script and the mock know it. */
const played = [];

async function play() {
  const number = played.length;
  const prompt = pick(Object.keys(PROMPTS));
  const turn = {
    prompt,
    environment: pick(['staging', 'production']),
    channel: pick(['web', 'wechat']),
    scenario: pick(['sales', 'returns']),
    user: pick([undefined, `user-${number}`]),
    failing: pick([0, 0, 0, 1, 9]),
    emoji: random() < 0.4,
    usage: { prompt_tokens: pick([10, 200, 3000]), completion_tokens: pick([5, 60]) },
    refused: random() < 0.05,
    calls: [],
  };
  played[number] = turn;
  const { user, environment, channel, scenario } = turn;
  const options = { user, environment, before: pick(OPENINGS), stream: random() < 0.3, reins: { channel, scenario } };
  Object.assign(turn, await say(prompt, `#${number} ${turn.refused ? '违禁' : ''}`, options));
  const answered = turn.calls.length > turn.failing;
  const model = answered ? turn.calls.at(-1) : turn.calls[0];
  const price = PRICES[model ?? PROMPTS[prompt].use.slice('main/'.length)];
  const [input, output] = answered ? Object.values(turn.usage) : [0, 0];
  Object.assign(turn, {
    input,
    output,
    answered,
    failed: !answered && !turn.refused,
    model: model ? `main/${model}` : '',
  });
  turn.cost = price && (input * price.input + output * price.output) / 1e6;
}

async function giveFeedback(turn) {
  for (let left = pick([0, 0, 1, 2]); left > 0; left--) {
    const signal = pick([{ rating: pick([1, 2, 4, 5]) }, { completed: random() < 0.5 }, { escalated: random() < 0.7 }]);
    await ok(apps[turn.environment].post('/v1/feedback', { requestId: turn.requestId, ...signal }));
    Object.assign(turn, signal);
  }
}

beforeAll(async () => {
  [reins, provider] = await Promise.all([startReins(), startMockProvider()]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'sk-test' }));
  for (const [model, price] of Object.entries(PRICES))
    await ok(reins.admin.patch(`/models/main%2F${model}`, { price }));
  // A second release in production stays a canary for half of the customers.
  const canary = { steps: [50], every: '1d', look: '1d' };
  await ok(reins.admin.patch('/environments/production', { policy: { sandbox: 'optional', signatures: {}, canary } }));
  for (const environment of ['staging', 'production']) apps[environment] = await reins.key({ environment });
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

function recount(turns) {
  const count = (of) => sum(turns, of);
  const share = (of, outOf) => ({ count: count(of), total: count(outOf), countBeforeGuards: count(of) });
  const latency = expect.closeTo(
    count((turn) => turn.latencyMs),
    3,
  );
  return {
    turns: turns.length,
    anonymous: count((turn) => !turn.user),
    retries: count((turn) => Math.max(0, turn.calls.length - 1)),
    tokens: { input: count((turn) => turn.input), output: count((turn) => turn.output) },
    cost: {
      amount: expect.closeTo(
        count((turn) => turn.cost),
        9,
      ),
      pricedTurns: count((turn) => turn.cost !== undefined),
    },
    ratios: {
      error: share(
        (turn) => turn.failed,
        () => 1,
      ),
      emoji: share(
        (turn) => turn.answered && turn.emoji,
        (turn) => !turn.failed,
      ),
      latency: { count: latency, total: turns.length },
      ...Object.fromEntries(
        ['repeat', 'refusedAction', 'redraws', 'contextKeptOut', 'contractFailure'].map((name) => [
          name,
          {
            count: count(({ measures }) => measures[name]?.count),
            total: expect.closeTo(
              count(({ measures }) => measures[name]?.total),
              6,
            ),
          },
        ]),
      ),
    },
    feedback: {
      rated: count((turn) => turn.rating > 0),
      stars: count((turn) => turn.rating),
      bad: count((turn) => turn.rating <= 2),
      completionSignals: count((turn) => turn.completed !== undefined),
      completed: count((turn) => turn.completed),
      escalated: count((turn) => turn.escalated),
    },
  };
}

describe('seeded traffic with failures, retries, refusals and changed feedback', () => {
  beforeAll(async () => {
    provider.reply(({ model, messages }) => {
      const turn = played[messages.at(-1).content.match(/#(\d+)/)[1]];
      if (turn.calls.push(model) <= turn.failing) return { status: 500, headers: { 'retry-after': '0' } };
      return { text: turn.emoji ? `${ANSWER}😊` : ANSWER, usage: turn.usage };
    });
    const guards = { safety_constraints: [{ type: 'prohibited_words', words: ['违禁'] }], on_repeat: 'count' };
    for (const half of [0, 1]) {
      for (const [id, model] of Object.entries(PROMPTS))
        for (const environment of Object.keys(apps)) await release(id, model, `客服 ${half}`, guards, environment);
      await times(TURNS / 2 / AT_ONCE, () => Promise.all(Array.from({ length: AT_ONCE }, play)));
    }
    for (const turn of played) await giveFeedback(turn);
    await read('/ratios');
    const stored = await reins.sql('SELECT "requestId", bundle, "latencyMs", measures FROM "Turn"');
    for (const turn of played)
      Object.assign(
        turn,
        stored.find(({ requestId }) => requestId === turn.requestId),
      );
  });

  /** No filter, each value of each, and some combinations. */
  const filters = () => [
    {},
    ...DIMENSIONS.flatMap((name) =>
      [...new Set(played.map((turn) => turn[name]))].filter(Boolean).map((value) => ({ [name]: value })),
    ),
    ...played
      .slice(0, 12)
      .map((turn) =>
        Object.fromEntries(DIMENSIONS.filter((name) => turn[name] && random() < 0.5).map((name) => [name, turn[name]])),
      ),
  ];
  const matching = (filter) =>
    played.filter((turn) => Object.keys(filter).every((name) => turn[name] === filter[name]));

  test('Ratios and Cost equal a recount under every filter and split', async () => {
    expect(['failed', 'refused', 'escalated'].map((name) => sum(played, (turn) => turn[name]) > 3)).not.toContain(
      false,
    );
    expect(matching({ arm: 'canary' }).length).toBeGreaterThan(3);
    for (const name of ['repeat', 'redraws', 'contextKeptOut'])
      expect(recount(played).ratios[name].count, name).toBeGreaterThan(3);
    for (const filter of filters()) {
      const turns = matching(filter);
      const { items } = await read('/ratios', filter);
      expect(sum(items, (item) => item.turns)).toBe(turns.length);
      for (const item of items) expect(item).toMatchObject(recount(matching({ ...filter, bundle: item.bundle })));

      for (const by of DIMENSIONS.filter((name) => name !== 'environment')) {
        const minutes = pick([60, 1440, 43_200]);
        const { groups, points } = await read('/ratios/series', { ...filter, by, minutes, p95: true });
        expect([groups, points].map((all) => sum(all, (one) => one.turns))).toEqual([turns.length, turns.length]);
        for (const group of groups) {
          const own = matching({ ...filter, [by]: group.group });
          expect(group, JSON.stringify({ filter, by })).toMatchObject(recount(own));
          const p95 = own.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b)[Math.ceil(0.95 * own.length) - 1];
          expect(Math.abs(group.latencyP95Ms - p95)).toBeLessThanOrEqual(Math.max(3, 0.3 * p95));
        }
      }
    }
  });

  test.each([
    [{ feedback: 'bad' }, (turn) => turn.rating <= 2],
    [{ feedback: 'rated' }, (turn) => turn.rating],
    [{ feedback: 'incomplete' }, (turn) => turn.completed === false],
    [{ feedback: 'escalated' }, (turn) => turn.escalated],
    [{ retried: true }, (turn) => turn.calls.length > 1],
    [{ slowerThan: 4 }, (turn) => turn.latencyMs >= 4],
    [{ ratio: 'error', model: 'main/b' }, (turn) => turn.failed && turn.model === 'main/b'],
  ])('the turns behind %o are those that were counted', async (query, isBehind) => {
    const ids = (turns) => turns.map(({ requestId }) => requestId).sort();
    expect(ids((await read('/turns', { ...query, limit: TURNS })).items)).toEqual(ids(played.filter(isBehind)));
  });

  test('the weekly report equals a recount', async () => {
    const report = await read('/reports/health');
    const environment = 'production';
    expect(report).toMatchObject({ prompts: 3, turns: matching({ environment }).length, items: { length: 3 } });
    for (const { prompt, turns, reasons, link } of report.items) {
      const { ratios, feedback, ...own } = recount(matching({ prompt, environment }));
      const shares = {
        Errors: [ratios.error.count, ratios.error.total],
        Emoji: [ratios.emoji.count, ratios.emoji.total],
        Repeats: [ratios.repeat.count, ratios.repeat.total],
        'Context kept out': [ratios.contextKeptOut.count, ratios.contextKeptOut.total],
        'Thumbs down': [feedback.bad, feedback.rated],
        'Not completed': [feedback.completionSignals - feedback.completed, feedback.completionSignals],
        Escalation: [feedback.escalated, own.turns],
      };
      expect(turns).toBe(own.turns);
      expect(reasons[0]).toMatch(/^Errors/);
      expect(link).toContain('ratio=error');
      for (const reason of reasons.filter((text) => !text.startsWith('Alerts'))) {
        const [, name, percent, count, total] = reason.match(/^(.+): (.+)% \((\d+) of (\d+)\)/);
        expect([Number(count), Number(total)], reason).toEqual(shares[name]);
        expect(Number(percent)).toBeCloseTo((100 * count) / total, 0);
      }
    }
  });

  test('a model that no breaker watches shows its calls', async () => {
    const calls = (model) =>
      played.flatMap((turn) => turn.calls.flatMap((name, at) => (name === model ? at < turn.failing : [])));
    const counts = (model) => ({
      model: `main/${model}`,
      breaker: { calls: calls(model).length, failures: sum(calls(model), Number) },
    });
    await expect.poll(async () => (await read('/models')).items).toMatchObject(['a', 'b', 'free'].map(counts));
  });
});

test('a call that a breaker skips is no retry', async () => {
  provider.reply(({ model }) => (model === 'down' ? { status: 500 } : 'OK'));
  await release('skipping', { use: 'main/down', fallback: ['main/a'], retries: 0 });
  const before = provider.requests.length;
  await times(50, () => say('skipping', '你好'));
  const [{ retries }] = (await read('/ratios', { prompt: 'skipping' })).items;
  expect(retries).toBe(provider.requests.length - before - 50);
  expect(retries).toBeLessThan(30);
});

test('half a reply is in the cost of its turn, as it is in the usage', async () => {
  await ok(reins.admin.patch('/models/main%2Fhalf', { price: PRICES.a }));
  await release('half', { use: 'main/half' });
  provider.reply({ text: '说到一半', end: 'cut' });
  await say('half', '你好', { stream: true });
  const [{ cost, ratios }] = (await read('/ratios', { model: 'main/half' })).items;
  expect([ratios.error.count, cost.pricedTurns, cost.amount > 0]).toEqual([1, 1, true]);
  await expect
    .poll(() => reins.sql(`SELECT cost FROM "ModelUsage" WHERE model = 'main/half'`))
    .toEqual([{ cost: cost.amount }]);
});

test('a provider that fails after a harmless release is the cause, and a release to a failing model is', async () => {
  const model = { use: 'main/steady', retries: 0 };
  const why = async () => (await read('/triage', { prompt: 'why', ratio: 'error', minutes: 1440 })).layer;
  provider.reply('OK');
  for (const system of ['客服', '你是客服']) {
    await release('why', model, system);
    await times(20, () => say('why', '你好'));
  }
  provider.reply({ status: 503 });
  await times(20, () => say('why', '你好'));
  expect(await why()).toBe('model');

  await release('why', { ...model, use: 'main/broken' }, '你是客服');
  await times(30, () => say('why', '你好'));
  expect(await why()).toBe('prompt');
});

test('a week of emoji heads its report, which counts every alert that fired in it', async () => {
  provider.reply('好的😊');
  await release('smiley', { use: 'main/smiley' });
  await release('cheerful', { use: 'main/smiley' }, '客服', { ratios: { emoji: { min: 0.5, max: 1 } } });
  await times(30, () => Promise.all([say('smiley', '你好'), say('cheerful', '你好')]));
  const { from, to } = await read('/reports/health', { week: 3 });
  const day = (days) => new Date(Date.parse(from) + days * 86_400_000);
  const shift = `($1::timestamptz - date_bin('1 day', now(), 'epoch'))`;
  await reins.sql(`UPDATE "Rollup" SET start = start + ${shift} WHERE model = 'main/smiley'`, [day(3 - 1 / 24)]);
  for (const [rule, environment, subject, began, ended] of [
    ['emoji', 'staging', 'smiley', -2, 9],
    ['error', 'staging', 'quiet', 1, 2],
    ['breaker', '', 'main/down', 3, 4],
    ['error', 'staging', 'smiley', -3, -1],
    ['error', 'staging', 'smiley', 8, 9],
  ])
    await reins.sql(
      `INSERT INTO "Alert" (id, project, rule, environment, subject, title, body, link, "startedAt", "lastSeenAt", "recoveredAt")
       SELECT gen_random_uuid(), id, $1, $2, $3, '{}', '{}', '', $4, $5, $5 FROM "Project"`,
      [rule, environment, subject, day(began), day(ended)],
    );

  const report = await read('/reports/health', { week: from.slice(0, 10) });
  expect(report).toMatchObject({ from, to, prompts: 2, turns: 60, alerts: 3 });
  expect(report.items).toMatchObject([
    {
      prompt: 'smiley',
      reasons: ['Emoji: 100% (30 of 30)', 'Alerts: 1 (Emoji)'],
      link: expect.stringContaining('ratio=emoji'),
    },
  ]);
  expect((await reins.admin.get('/reports/health?week=0000-01-01')).status).toBe(422);
});
