import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins, mock, app;
const calls = { flaky: 0, outage: 0 };
/** What the provider does is chosen by the name of the model. */
const MODELS = {
  good: () => 'Yes.',
  flaky: () => (calls.flaky++ % 5 ? 'Yes.' : { status: 500 }),
  outage: () => (calls.outage++ % 3 ? 'Yes.' : { status: 500 }),
  down: () => ({ status: 500 }),
  smiley: () => 'Yes 😊',
};

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  mock.reply(({ model }) => MODELS[model]());
  app = await reins.key();
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
  const canary = { steps: [20, 50], every: '200ms', look: '200ms', window: '200ms' };
  await ok(reins.admin.patch('/environments/staging', { policy: { canary } }));
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

const on = (model, settings = {}) => ({ model: { use: `mock/${model}`, retries: 0, breaker: false, ...settings } });
const get = ({ id }, part = '') => ok(reins.admin.get(`/releases/${id}${part}`));
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 250 });
const until = (release, expected) => eventually(async () => expect(await get(release)).toMatchObject(expected));

async function startCanary(id, live, candidate, plan?) {
  await ship(reins.admin, { id, messages: [{ role: 'system', content: 'old' }], ...live });
  await savePrompt(reins.admin, { id, messages: [{ role: 'system', content: 'new' }], ...candidate });
  const release = await ok(reins.admin.post('/releases', { prompt: id, environment: 'staging', plan }));
  return ok(reins.admin.post(`/releases/${release.id}/start`));
}

let users = 0;
const ask = (model, user = `user-${users++}`) =>
  app.post('/v1/chat/completions', { model, user, messages: [{ role: 'user', content: 'Can I return it?' }] });
async function traffic(prompt, count, after = (_reply) => {}) {
  const lane = async () => {
    for (let sent = 0; sent < count / 10; sent++) await after(await ask(prompt));
  };
  await Promise.all(Array.from({ length: 10 }, lane));
}
/** Customers keep coming until the canary has ended. */
async function drive(release) {
  for (let round = 0; round < 200 && (await get(release)).state === 'canary'; round++)
    await Promise.all([traffic(release.prompt, 80), sleep(200)]);
  return get(release);
}
async function expectScored(release, count) {
  const scored = async () =>
    Object.values<number>((await get(release, '/results')).exposures).reduce((one, other) => one + other);
  // The last few customers wait for their block to fill.
  await eventually(async () => expect(await scored()).toBeGreaterThan(count - 20));
}

test.concurrent('a canary whose provider fails a fifth of its calls is rolled back by nobody', async () => {
  const release = await drive(await startCanary('flaky', on('good'), on('flaky')));
  expect(release).toMatchObject({
    state: 'rolled_back',
    verdict: { message: expect.stringMatching(/^Errors: \d+ of \d+/) },
  });
  expect((await get(release, '/events')).items[0]).toMatchObject({ event: 'rolled_back', by: null });
});

test.concurrent('a canary whose examples bring emoji back is rolled back, though a guard hides them', async () => {
  const rows = (ending) => [{ input: 'Can I return it?', output: `Within seven days${ending}` }];
  await Promise.all([saveCorpus(reins.admin, 'plain', rows('.')), saveCorpus(reins.admin, 'smiley', rows(' 😊'))]);
  const using = (corpus) => ({ model: { use: 'practice/nearest' }, examples: { corpus } });
  const release = await drive(await startCanary('examples', using('plain'), using('smiley')));
  expect(release).toMatchObject({ state: 'rolled_back', verdict: { message: expect.stringContaining('Emoji') } });
  const style = { emoji_share: 0 };
  const hidden = await drive(await startCanary('hidden', { ...on('good'), style }, { ...on('smiley'), style }));
  expect(hidden.state).toBe('rolled_back');
});

test.concurrent('an outage in both arms blames neither', async () => {
  const ratios = { error: { max: 0.05 } };
  const release = await startCanary('outage', on('outage'), { ...on('outage'), ratios }, 'ab');
  await traffic('outage', 200);
  await expectScored(release, 200);
  const { watched } = await get(release, '/results');
  expect(watched[0].live.value).toBeGreaterThan(0.15);
  expect((await get(release)).state).toBe('canary');
});

test.concurrent('a canary whose breaker opens is rolled back at once, without waiting for a window', async () => {
  await ok(
    reins.admin.patch('/environments/production', {
      policy: { justMe: true, sandbox: 'optional', canary: { steps: [50] } },
    }),
  );
  const customer = await reins.key({ environment: 'production' });
  let release;
  for (const model of ['good', 'down']) {
    await savePrompt(reins.admin, {
      id: 'breaker',
      messages: [{ role: 'system', content: 'x' }],
      ...on(model, { breaker: true }),
    });
    const { id } = await ok(reins.admin.post('/releases', { prompt: 'breaker', environment: 'production' }));
    release = await ok(reins.admin.post(`/releases/${id}/start`));
  }
  for (let user = 0; user < 120; user++)
    await customer.post('/v1/chat/completions', {
      model: 'breaker',
      user: `u${user}`,
      messages: [{ role: 'user', content: 'hi' }],
    });
  await until(release, { state: 'rolled_back', verdict: { message: expect.stringContaining('circuit breaker') } });
});

test.concurrent('an intended rise is no harm, but a ratio that leaves its range is', async () => {
  const ratios = { emoji: { intended: 'up', max: 0.3 } };
  const release = await drive(await startCanary('range', on('good'), { ...on('smiley'), ratios }));
  expect(release).toMatchObject({
    state: 'rolled_back',
    verdict: { message: expect.stringContaining('limit of 30%') },
  });
});

test.concurrent('an A/B test holds its split and finds the winner', async () => {
  await ship(reins.admin, { id: 'ab', messages: [{ role: 'system', content: 'old' }], ...on('good') });
  await traffic('ab', 30);
  const release = await startCanary('ab', on('good'), on('good'), { kind: 'ab', percent: 50 });
  let count = 0;
  await traffic('ab', 160, ({ headers }) => {
    const completed = headers.get('x-reins-arm') === 'canary' || count++ % 3 === 0;
    return ok(app.post('/v1/feedback', { requestId: headers.get('x-request-id'), completed, rating: 4 }));
  });
  const completion = async () => (await get(release, '/results')).measures[0];
  await eventually(async () => expect(await completion()).toMatchObject({ name: 'completed', verdict: 'better' }));
  const { interval, differenceInDifferences } = await completion();
  expect(interval.low).toBeGreaterThan(1);
  expect(differenceInDifferences.low).toBeGreaterThan(0);
  expect(await get(release)).toMatchObject({ state: 'canary', percent: 50 });
});

test('a timed watch promotes a small shop as "no harm seen", and an alarm follows if it then breaks', async () => {
  await ship(reins.admin, { id: 'small', messages: [{ role: 'system', content: 'old' }], ...on('good') });
  await traffic('small', 40);
  MODELS.later = MODELS.good;
  const release = await startCanary('small', on('good'), on('later'), { kind: 'watch', duration: '1s' });
  await until(release, { state: 'live', verdict: { message: expect.stringContaining('No harm seen') } });
  MODELS.later = MODELS.down;
  await traffic('small', 30);
  await until(release, { state: 'live', next: { step: 'alarm' } });
  expect((await ok(reins.admin.get('/releases?state=open&prompt=small'))).items).toHaveLength(1);
  expect(
    (await ok(reins.admin.post(`/releases/${release.id}/keep`, { reason: 'It is the provider' }))).next,
  ).toBeNull();
});

test('an equally good canary is promoted step by step, across a crash, by one of two replicas', async () => {
  const release = await startCanary('equal', on('good'), on('good'));
  await traffic('equal', 100);
  await expectScored(release, 100);
  await reins.restart();
  await reins.replica(['--no-panel']);
  expect(await drive(release)).toMatchObject({ state: 'live', watchedUntil: expect.any(String) });
  const { items } = await get(release, '/events');
  expect(items.map(({ event, percent }) => [event, percent]).slice(0, 3)).toEqual([
    ['promoted', 100],
    ['percent_set', 50],
    ['started', 20],
  ]);
});
