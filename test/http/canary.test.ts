import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { isInRollout } from '@/lib/domain/release/assignment';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

// These tests mostly wait, so they all wait together.
vi.setConfig({ maxConcurrency: 20 });

let reins, mock, app;
const calls = { flaky: 0, outage: 0 };
/** What the provider does is chosen by the name of the model. */
const MODELS = {
  good: () => 'Yes.',
  // On a busy machine any fallback is slower than 10 ms, and its open breaker would excuse the other canaries.
  spare: () => 'Yes.',
  flaky: () => (calls.flaky++ % 5 ? 'Yes.' : { status: 500 }),
  outage: () => (calls.outage++ % 3 ? 'Yes.' : { status: 500 }),
  sluggish: () => ({ text: 'Yes.', afterMs: 20 }),
  forgetful: ({ messages }) => (messages.at(-1).content === 'Me again' ? { status: 500 } : 'Yes.'),
  down: () => ({ status: 500 }),
  mute: () => '',
  smiley: () => 'Yes 😊',
};

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  mock.reply((body) => MODELS[body.model](body));
  app = await reins.key();
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
  const canary = { steps: [20, 50], every: '200ms', look: '200ms', window: '200ms' };
  await ok(reins.admin.patch('/environments/staging', { policy: { canary } }));
  const policy = { justMe: true, sandbox: 'optional', canary: { steps: [50] } };
  await ok(reins.admin.patch('/environments/production', { policy }));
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
const messages = [{ role: 'user', content: 'Can I return it?' }];
const ask = (model, caller = app) => caller.post('/v1/chat/completions', { model, user: `user-${users++}`, messages });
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
async function harmed(release, customers) {
  await traffic(release.prompt, customers);
  await until(release, { state: expect.not.stringMatching('canary') });
  return get(release);
}
async function expectScored(release, count) {
  const scored = async () =>
    Object.values<number>((await get(release, '/results')).exposures).reduce((one, other) => one + other);
  // The last few customers wait for their block to fill.
  await eventually(async () => expect(await scored()).toBeGreaterThan(count - 20));
}

/** A timed watch counts a turn only once its window for feedback has closed. */
const outlastFeedbackWindow = () => sleep(4000);
/** Looks never overlap, so by the time that two more have begun, a whole one has been acted on. */
async function afterAnotherLook({ id }) {
  const due = () => reins.sql('SELECT "nextLookAt" FROM "Release" WHERE id = $1', [id]);
  for (const _ of ['begun', 'ended']) {
    const before = await due();
    await eventually(async () => expect(await due()).not.toEqual(before));
  }
}
const endWatch = ({ id }) =>
  reins.sql(`UPDATE "Release" SET terms = jsonb_set(terms, '{plan,every}', '1') WHERE id = $1`, [id]);
const setShare = ({ id }, percent) => ok(reins.admin.post(`/releases/${id}/percent`, { percent }));
const visit = (model, user, conversation?, content = 'Can I return it?') =>
  app.post('/v1/chat/completions', { model, user, messages: [{ role: 'user', content }], reins: { conversation } });
const regulars = (length) => Array.from({ length }, () => `user-${users++}`);
const saltOf = async ({ id }) => (await reins.sql('SELECT salt FROM "Release" WHERE id = $1', [id]))[0].salt;
/** Somebody who gets the canary at 50%, or who does not. */
async function customerOn(release, canary) {
  const salt = await saltOf(release);
  return regulars(100).find((user) => isInRollout(salt, user, 50) === canary);
}
async function allVisit(model, customers, conversation?, content?) {
  for (let from = 0; from < customers.length; from += 10)
    await Promise.all(customers.slice(from, from + 10).map((user) => visit(model, user, conversation, content)));
}
const rolledBack = (release, message) =>
  until(release, { state: 'rolled_back', verdict: { message: expect.stringMatching(message) } });

test.concurrent('regulars who were all met at 1% roll back a canary that fails them at 50%', async () => {
  const release = await startCanary('regulars', on('good'), on('down'), { kind: 'watch', percent: 1, duration: '1h' });
  const salt = await saltOf(release);
  const customers = regulars(100).filter((user) => !isInRollout(salt, user, 1));
  await allVisit('regulars', customers);
  await expectScored(release, customers.length);
  expect(await get(release, '/results')).toMatchObject({ proof: 0, watched: { 0: { p: null } } });
  await until(release, { verdict: { message: expect.stringMatching(/^No data/) } });
  await setShare(release, 50);
  await allVisit('regulars', customers);
  await rolledBack(release, /^Errors: /);
});

test.concurrent('a rise counts each customer on live once more, with a new conversation', async () => {
  const release = await startCanary('redrawn', on('good'), on('good'), { kind: 'ab', percent: 20 });
  const [customers, salt] = [regulars(60), await saltOf(release)];
  await allVisit('redrawn', customers, 'first');
  await setShare(release, 60);
  // Turns in the half second after a change of the share may still be drawn by the old one.
  await sleep(600);
  for (const conversation of ['first', 'second', 'third']) await allVisit('redrawn', customers, conversation);
  const drawn = (percent) => customers.filter((user) => isInRollout(salt, user, percent)).length;
  const counted = 120 - drawn(20);
  await eventually(async () => {
    const { exposures, waiting, uncounted } = await get(release, '/results');
    expect([exposures.canary + exposures.live + waiting, uncounted]).toEqual([counted, 180 - counted]);
  });
  // A change of the share closes the last block.
  await setShare(release, 59);
  const exposures = { canary: drawn(60), live: counted - drawn(60) };
  await eventually(async () => expect(await get(release, '/results')).toMatchObject({ exposures, waiting: 0 }));
  await until(release, {
    paused: false,
    verdict: { message: expect.stringContaining(`gross harm: ${180 - counted}.`) },
  });
});

test.concurrent.each([
  ['with', 40],
  ['without', 0],
])('a timed watch at full share whose calls fail is rolled back, %s earlier traffic', async (id, earlier) => {
  await ship(reins.admin, { id, messages: [{ role: 'system', content: 'old' }], ...on('good') });
  await traffic(id, earlier);
  const release = await startCanary(id, on('good'), on('down'), { kind: 'watch', duration: '1s' });
  await setShare(release, 100);
  await traffic(id, 100);
  await rolledBack(release, /^Errors: .*not a randomised comparison/);
});

test.concurrent('a timed watch leaves it to a person when it compared nothing, or its few customers failed', async () => {
  const alone = await startCanary('alone', on('good'), on('good'), { kind: 'watch', duration: '1s' });
  await setShare(alone, 100);
  await traffic('alone', 30);
  const doubted = await startCanary('doubted', on('good'), on('down'), { kind: 'watch', duration: '1h' });
  for (const canary of [true, false, true, false]) await visit('doubted', await customerOn(doubted, canary));
  await outlastFeedbackWindow();
  await endWatch(doubted);
  const undecided = (text) => ({
    state: 'canary',
    verdict: { do: 'undecided', message: expect.stringContaining(text) },
  });
  await until(alone, undecided('No data'));
  await until(doubted, undecided('2 of 2 canary customers'));
});

test.concurrent("a canary that fails only in a customer's second conversation is rolled back", async () => {
  const release = await startCanary('second', on('good'), on('forgetful'), { kind: 'watch', duration: '1h' });
  const customers = regulars(60);
  await allVisit('second', customers, 'first');
  await expectScored(release, 60);
  await allVisit('second', customers, 'second', 'Me again');
  await rolledBack(release, /^Errors: \d+ of \d+ canary customers .* on live/);
});

const BLOCKED = /^Refused by a guard, or against the contract: (\d+) of \1 canary customers/;
test.concurrent.each([
  ['the fallback reply', { ...on('down'), fallback_reply: 'Busy' }, /^Errors: /],
  ['an empty reply', on('mute'), /^Errors: /],
  ["a new contract's fallback", { ...on('good'), output_contract: { min_length: 50, fallback: 'Wait' } }, BLOCKED],
  [
    "a new guard's refusal",
    { ...on('good'), safety_constraints: [{ type: 'prohibited_words', words: ['it'] }] },
    BLOCKED,
  ],
])('a canary whose customers all get %s is rolled back', async (name, candidate, verdict) => {
  const id = name.replace(/\W+/g, '-');
  const release = await startCanary(id, on('good'), candidate, { kind: 'watch', duration: '1h' });
  await traffic(id, 60);
  await rolledBack(release, verdict);
});

test.concurrent('a new contract that stops a few replies is no harm', async () => {
  const candidate = {
    ...on('good'),
    output_contract: { rules: ['question != "Rare"'], on_failure: 'fallback', fallback: 'Wait' },
  };
  const release = await startCanary('strict', on('good'), candidate, { kind: 'watch', duration: '1h' });
  for (const [at, user] of regulars(100).entries()) await visit('strict', user, undefined, at % 4 ? 'Usual' : 'Rare');
  await expectScored(release, 100);
  await endWatch(release);
  await until(release, { state: 'live' });
});

test.concurrent('a change of the share does not wipe out what a timed watch has seen', async () => {
  const release = await startCanary('wiped', on('good'), on('down'), { kind: 'watch', duration: '1h' });
  for (const canary of [true, false, true, false]) await visit('wiped', await customerOn(release, canary));
  await setShare(release, 40);
  await outlastFeedbackWindow();
  await endWatch(release);
  await until(release, { verdict: { do: 'undecided', message: expect.stringContaining('2 of 2 canary') } });
});

test.concurrent('a canary whose provider fails a fifth of its calls is rolled back by nobody', async () => {
  const release = await harmed(await startCanary('flaky', on('good'), on('flaky')), 350);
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
  const style = { emoji_share: 0 };
  const canaries = [
    startCanary('examples', using('plain'), using('smiley')),
    startCanary('hidden', { ...on('good'), style }, { ...on('smiley'), style }),
  ];
  const [release, hidden] = await Promise.all(canaries.map(async (canary) => harmed(await canary, 140)));
  expect(release).toMatchObject({ state: 'rolled_back', verdict: { message: expect.stringContaining('Emoji') } });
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

/** In production, whose windows are far longer than these tests. */
async function tripBreaker(id, live, candidate) {
  let release;
  for (const model of [live, candidate]) {
    await savePrompt(reins.admin, { id, messages: [{ role: 'system', content: 'x' }], ...model });
    const opened = await ok(reins.admin.post('/releases', { prompt: id, environment: 'production' }));
    release = await ok(reins.admin.post(`/releases/${opened.id}/start`));
  }
  // On a busy machine the first look could come before the watch on breakers does.
  await reins.sql(`UPDATE "Release" SET "nextLookAt" = now() + interval '1 hour' WHERE id = $1`, [release.id]);
  const customer = await reins.key({ environment: 'production' });
  for (let user = 0; user < 120; user++) await ask(id, customer);
  return release;
}

test.concurrent('a canary whose breaker opens is rolled back at once, also when a fallback hides it', async () => {
  const guarded = (model, fallback = []) => on(model, { breaker: true, fallback });
  const withSpare = on('sluggish', { breaker: { slow: '10ms' }, fallback: ['mock/spare'] });
  const shared = await tripBreaker('shared', guarded('sluggish'), withSpare);
  const isOpen = `SELECT FROM "BreakerReport" WHERE model = 'mock/sluggish' AND state <> 'closed'`;
  await eventually(async () => expect(await reins.sql(isOpen)).toHaveLength(1));
  // One after the other, so that a whole round of the watch lies between their rollbacks.
  await rolledBack(await tripBreaker('breaker', guarded('good'), guarded('down')), /circuit breaker/);
  await rolledBack(await tripBreaker('masked', guarded('good'), guarded('down', ['mock/good'])), /circuit breaker/);
  // Live depends on the same unwell model, so adding a fallback to it is no fault.
  expect((await get(shared)).state).toBe('canary');
});

test.concurrent('lost records hold a canary until a person resumes it, and after two days it is undecided', async () => {
  const release = await startCanary('lost', on('good'), on('good'), 'quiet');
  await reins.sql(`CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER lose BEFORE INSERT ON "Turn" FOR EACH ROW
    WHEN (NEW.prompt = 'lost' AND NEW.arm = 'canary') EXECUTE FUNCTION lose()`);
  await traffic('lost', 120);
  await until(release, { paused: true, next: { step: 'decide' }, verdict: { message: expect.stringMatching(/lost/) } });
  await ok(reins.admin.post(`/releases/${release.id}/resume`));
  await reins.sql(`UPDATE "Release" SET "startedAt" = now() - interval '49 hours' WHERE id = $1`, [release.id]);
  const verdict = { message: expect.stringContaining('Time is up') };
  await until(release, { state: 'canary', paused: false, next: { step: 'decide' }, verdict });
  await afterAnotherLook(release);
  const events = (await get(release, '/events')).items.map(({ event }) => event);
  expect(events).toEqual(['undecided', 'resumed', 'paused', 'started', 'opened']);
});

test.concurrent('a timed watch reads the feedback of its last few customers before it ends', async () => {
  const release = await startCanary('few', on('good'), on('good'), { kind: 'watch', duration: '1h' });
  // Fewer than a block, and on both arms.
  const few = Array.from({ length: 10 }, (_, at) => customerOn(release, at % 2 === 0));
  for (const user of await Promise.all(few)) await visit('few', user);
  await outlastFeedbackWindow();
  await endWatch(release);
  await until(release, { state: 'live' });
  const { canary, live } = (await get(release, '/results')).watched.find(({ name }) => name === 'thumbsDown');
  expect(canary.total + live.total).toBe(10);
});

test.concurrent('an intended rise is no harm, but a ratio that leaves its range is', async () => {
  const ratios = { emoji: { intended: 'up', max: 0.3 } };
  const release = await harmed(await startCanary('range', on('good'), { ...on('smiley'), ratios }), 140);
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

test.concurrent('a timed watch promotes a small shop as "no harm seen", and an alarm follows if it then breaks', async () => {
  MODELS.later = MODELS.good;
  const release = await startCanary('small', on('good'), on('later'), { kind: 'watch', duration: '1h' });
  await traffic('small', 100);
  await expectScored(release, 100);
  await endWatch(release);
  await until(release, { state: 'live', verdict: { message: expect.stringContaining('No harm seen') } });
  MODELS.later = MODELS.down;
  await traffic('small', 30);
  await until(release, { state: 'live', next: { step: 'alarm' } });
  expect((await ok(reins.admin.get('/releases?state=open&prompt=small'))).items).toHaveLength(1);
  expect(
    (await ok(reins.admin.post(`/releases/${release.id}/keep`, { reason: 'It is the provider' }))).next,
  ).toBeNull();
});

test.concurrent('a release that is rolled back on an alarm goes on saying why', async () => {
  const broken = { ...on('down'), ratios: { error: { max: 0.05 } } };
  const release = await startCanary('alarmed', on('good'), broken);
  await ok(reins.admin.post(`/releases/${release.id}/promote`, { reason: 'Urgent' }));
  await traffic('alarmed', 10);
  await until(release, { next: { step: 'alarm' } });
  const { verdict } = await ok(reins.admin.post(`/releases/${release.id}/rollback`));
  expect(verdict.message).toContain('Errors: 100%');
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
