import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { releaseToProduction, saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins, mock, business, engineer, other, both, customer;
beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  [business, engineer, other, both, customer] = await Promise.all([
    reins.as('business'),
    reins.as('engineer'),
    reins.as('engineer', 'other'),
    reins.as(['business', 'engineer']),
    reins.key({ environment: 'production' }),
  ]);
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

const setPolicy = (policy) => ok(reins.admin.patch('/environments/production', { policy }));
beforeEach(() => setPolicy({ ...DEFAULT_POLICIES.production, sandbox: 'optional', justMe: false }));

const promptOf = (id, content, more = {}) => ({
  id,
  model: { use: 'mock/m' },
  messages: [{ role: 'system', content }],
  ...more,
});
const get = ({ id }) => ok(reins.admin.get(`/releases/${id}`));
const post = (who, { id }, action, body) => who.post(`/releases/${id}/${action}`, body);
const open = (prompt, environment = 'production') => ok(business.post('/releases', { prompt, environment }));
const codes = async (release) => (await get(release)).blockers.map(({ code }) => code);
const sign = async (who, release, as, reason) =>
  post(who, release, 'signatures', { as, reason, digest: (await get(release)).digest });
const states = (...releases) => Promise.all(releases.map(async (release) => (await get(release)).state));
const render = (model, user) =>
  customer.post('/v1/render', { model, user, messages: [{ role: 'user', content: 'hi' }] });

async function propose(id, content, author = reins.admin, more = {}) {
  await savePrompt(author, promptOf(id, content, more));
  return open(id);
}
async function signed(id, content) {
  const release = await propose(id, content);
  await ok(sign(business, release, 'business'));
  return ok(sign(engineer, release, 'engineer'));
}
const started = async (id, content, body) => ok(post(engineer, await signed(id, content), 'start', body));
async function sandbox(release) {
  await ok(post(business, release, 'sandbox'));
  await expect.poll(async () => (await get(release)).sandbox.running, { timeout: 30_000 }).toBeNull();
  return ok(business.get(`/releases/${release.id}/sandbox`));
}

describe('the way to live and back', () => {
  test('a rollback returns one release, however often it is sent, and its content is flagged afterwards', async () => {
    const releases = [];
    for (const content of '123') releases.push(await ship(engineer, promptOf('售后/退款', content)));
    const [, second, third] = releases;
    expect(third).toMatchObject({ state: 'live', percent: 100, blockers: [], returnsTo: { id: second.id } });
    const replies = await Promise.all([1, 2, 3].map(() => ok(post(business, third, 'rollback'))));
    expect(replies.map(({ state }) => state)).toEqual(['rolled_back', 'rolled_back', 'rolled_back']);
    expect(await states(...releases)).toEqual(['superseded', 'live', 'rolled_back']);
    const events = await ok(business.get(`/releases/${third.id}/events`));
    expect(events.items.map(({ event }) => event)).toEqual(['rolled_back', 'started', 'opened']);

    const again = await open('售后/退款', 'staging');
    expect(again).toMatchObject({ warnings: [{ code: 'rolled_back_before' }], changes: [{ rolledBackBefore: true }] });
    expect((await open('售后/退款', 'staging')).id).toBe(again.id);
    expect((await ok(business.get('/behind?environment=staging'))).items).toMatchObject([
      { pending: { id: again.id } },
    ]);
    expect((await ok(business.get('/releases?state=open'))).items).toMatchObject([
      { next: { step: 'start', mine: true } },
    ]);
  });

  test('under the default policy: sandbox, two signatures, canary, promotion', async () => {
    await setPolicy({ sandbox: 'required' });
    const first = await propose('default', '1');
    expect(await codes(first)).toEqual(['sandbox', 'signatures']);
    expect((await post(engineer, first, 'start')).status).toBe(409);
    expect((await releaseToProduction({ business, engineer }, 'default')).state).toBe('live');

    await savePrompt(business, promptOf('default', '2'));
    const second = await releaseToProduction({ business, engineer }, 'default');
    expect(second).toMatchObject({
      state: 'canary',
      percent: 1,
      changes: [{ authors: [{ name: 'business', edits: 1 }] }],
    });
    expect((await post(business, second, 'percent', { percent: 50 })).status).toBe(403);
    await ok(post(engineer, second, 'percent', { percent: 50 }));
    const arms = await Promise.all(
      Array.from({ length: 40 }, async (_, user) => (await ok(render('default', `u${user}`))).arm),
    );
    expect(new Set(arms)).toEqual(new Set(['live', 'canary']));
    expect(await ok(post(business, second, 'pause'))).toMatchObject({
      state: 'canary',
      paused: true,
      next: { step: 'decide' },
    });
    expect((await ok(post(business, second, 'resume'))).paused).toBe(false);
    expect((await post(engineer, second, 'promote')).status).toBe(422);
    await ok(post(engineer, second, 'promote', { reason: 'urgent' }));
    expect(await ok(render('default', 'u1'))).toMatchObject({ bundle: second.bundle, arm: 'live' });
  });

  test('of racing starts only the latest release runs, and a second canary needs replace', async () => {
    await started('race', '0');
    const rivals = [await signed('race', '1'), await signed('race', '2'), await signed('race', '3')];
    const replies = await Promise.all(rivals.map((release) => post(engineer, release, 'start')));
    expect(replies.map(({ status }) => status)).toEqual([409, 409, 200]);
    const next = await signed('race', '4');
    expect((await post(engineer, next, 'start')).body.code).toBe('canary_running');
    await ok(post(engineer, next, 'start', { replace: true }));
    expect(await states(...rivals, next)).toEqual(['review', 'review', 'closed', 'canary']);
  });

  test('a promotion that races rollbacks leaves exactly one live release', async () => {
    for (const round of '123') {
      const [live, canary] = [await started(`both${round}`, 'a'), await started(`both${round}`, 'b')];
      await Promise.all([
        post(engineer, canary, 'promote', { reason: 'go' }),
        post(business, canary, 'rollback'),
        post(other, canary, 'rollback'),
      ]);
      expect(await states(live, canary)).toEqual(['live', 'rolled_back']);
    }
  });

  test('a deploy key stays in its environment', async () => {
    const key = await reins.key({ scope: 'deploy', environment: 'staging' });
    const release = await signed('fenced', '1');
    const replies = [
      post(key, release, 'start'),
      key.get(`/releases/${release.id}`),
      key.post('/releases', { prompt: 'fenced', environment: 'production' }),
    ];
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([403, 403, 403]);
  });
});

test('a release that a later one has overtaken asks to be closed', async () => {
  await started('overtaken', '1');
  const older = await propose('overtaken', '2');
  await ok(post(engineer, await started('overtaken', '3'), 'promote', { reason: 'now' }));
  expect(await get(older)).toMatchObject({
    next: { step: 'close' },
    warnings: [{ code: 'undoes_newer' }, { code: 'outdated' }],
  });
});

test('a correction stops the release before it, which points to it and asks nobody to sign', async () => {
  await started('corrected', '1');
  const wrong = await propose('corrected', 'wrong');
  await ok(sign(business, wrong, 'business'));
  const correction = await propose('corrected', 'right');
  expect(await ok(engineer.get(`/releases/${wrong.id}`))).toMatchObject({
    overtakenBy: { id: correction.id },
    blockers: [{ code: 'overtaken' }],
    next: { step: 'close' },
    signAs: [],
  });
  expect((await sign(engineer, wrong, 'engineer')).body.code).toBe('overtaken');
  expect((await post(reins.admin, wrong, 'emergency', { reason: 'now' })).status).toBe(409);
  await ok(post(business, correction, 'close'));
  expect(await codes(wrong)).toEqual(['signatures']);

  await ok(post(engineer, await started('corrected', 'right'), 'rollback'));
  expect(await codes(wrong)).toEqual(['overtaken']);
  const again = await propose('corrected', 'wrong');
  expect([again.overtakenBy, again.signatures, await states(wrong)]).toEqual([null, [], ['closed']]);
});

test('a start that names a digest is refused once the release has changed', async () => {
  await setPolicy({ signatures: {} });
  const release = await propose('seen', '1');
  await setPolicy({ quality: 'warn' });
  const { digest } = release;
  expect((await post(engineer, release, 'start', { digest })).body.code).toBe('stale_digest');
  expect((await post(reins.admin, release, 'emergency', { digest, reason: 'now' })).body.code).toBe('stale_digest');
  await ok(post(engineer, release, 'start', { digest: (await get(release)).digest }));
});

test('deleting a prompt or a corpus closes the releases in review that hold it', async () => {
  const first = await signed('deleted', '1');
  await ok(business.put(`/releases/${first.id}/testers`, { users: ['me'] }));
  const routing_rules = [{ condition: 'true', target: 'deleted' }];
  const router = await propose('router', '1', reins.admin, { routing_rules });
  await saveCorpus(business, 'dropped', [{ input: 'q', output: 'a' }]);
  const reader = await propose('reader', '1', reins.admin, { examples: { corpus: 'dropped' } });
  for (const id of ['router', 'reader']) await savePrompt(business, promptOf(id, '2'));
  await ok(business.delete('/prompts/deleted'));
  expect(await states(first, router, reader)).toEqual(['closed', 'closed', 'review']);
  await ok(business.delete('/corpora/dropped'));
  expect(await states(reader)).toEqual(['closed']);
  expect((await post(engineer, first, 'start')).status).toBe(409);
  expect((await render('deleted', 'me')).status).toBe(404);
});

test('a release that was rolled back does not stand in for one that cannot be loaded', async () => {
  await setPolicy({ canary: null });
  const earlier = await started('stand-in', '1');
  const harmful = await started('stand-in', '2');
  expect((await ok(render('stand-in'))).bundle).toBe(harmful.bundle);
  await reins.sql(`UPDATE "Release" SET bundle = 'missing' WHERE id = $1`, [earlier.id]);
  await ok(post(engineer, harmful, 'rollback'));
  expect((await render('stand-in')).status).toBe(503);
  await reins.sql('UPDATE "Release" SET bundle = $2 WHERE id = $1', [earlier.id, earlier.bundle]);
});

describe('signatures', () => {
  test('come from different people who hold the role, never from a key', async () => {
    const release = await propose('who', '1');
    const key = await reins.key({ scope: 'deploy', environment: 'production', owner: engineer });
    expect((await sign(key, release, 'engineer')).status).toBe(403);
    expect((await sign(business, release, 'engineer')).status).toBe(403);
    expect((await post(both, release, 'signatures', { as: 'business', digest: 'old' })).body.code).toBe('stale_digest');
    await ok(sign(both, release, 'business'));
    expect((await sign(both, release, 'engineer')).body.code).toBe('already_signed');
    expect(await codes(release)).toEqual(['signatures']);
  });

  test("one must come from someone who changed nothing, and a key's edits are its owner's", async () => {
    const key = await reins.key({ scope: 'deploy', environment: 'production', owner: engineer });
    await saveCorpus(business, 'shared', [{ input: 'q', output: 'a' }]);
    const release = await propose('alone', '1', key, { examples: { corpus: 'shared' } });
    await ok(sign(business, release, 'business'));
    await ok(sign(engineer, release, 'engineer'));
    expect(await codes(release)).toEqual(['signatures']);
    expect((await get(release)).next.who.map(({ name }) => name).sort()).toEqual(['business-engineer', 'other']);
    await ok(sign(other, release, 'engineer'));
    expect(await codes(release)).toEqual([]);
  });

  test('a restore is a change, and so is an edit that a rollback of live brings back into the release', async () => {
    await setPolicy({ canary: null });
    await started('moved', '1');
    await savePrompt(engineer, promptOf('moved', '2'));
    const second = await releaseToProduction({ business, engineer }, 'moved');
    await setPolicy({ signatures: { business: 0 } });
    const third = await propose('moved', '3', business);
    expect((await ok(sign(engineer, third, 'engineer'))).blockers).toEqual([]);
    await ok(post(engineer, second, 'rollback'));
    expect((await get(third)).signatures).toMatchObject([{ valid: false }]);
    expect((await ok(sign(engineer, third, 'engineer'))).blockers).toMatchObject([{ code: 'signatures' }]);

    const restored = await propose('moved', '2', other);
    await ok(sign(other, restored, 'engineer'));
    expect((await post(other, restored, 'start')).status).toBe(409);
  });

  test.each([
    ['a change of policy', () => setPolicy({ canary: { every: '1h' } })],
    ['a change of plan', (release) => ok(business.put(`/releases/${release.id}/plan`, { kind: 'quiet' }))],
    ['a new sandbox report', sandbox],
  ])('%s voids them', async (name, change) => {
    await started(name, '1');
    const release = await signed(name, '2');
    await change(release);
    expect((await get(release)).digest).not.toBe(release.digest);
    expect((await post(engineer, release, 'start')).status).toBe(409);
  });

  test('stop counting when the signer loses the role', async () => {
    const leaver = await reins.as('engineer', 'leaver');
    const release = await propose('left', '1');
    await ok(sign(business, release, 'business'));
    await ok(sign(leaver, release, 'engineer'));
    await ok(reins.admin.patch(`/members/${leaver.id}`, { roles: ['viewer'] }));
    expect(await codes(release)).toEqual(['signatures']);
    await ok(reins.admin.delete(`/members/${leaver.id}`));
    await ok(reins.admin.post('/members', { email: leaver.email, name: 'Another', roles: ['engineer'] }));
    expect(await codes(release)).toEqual(['signatures']);
  });
});

describe('policies', () => {
  test('change field by field, and refuse what makes no sense', async () => {
    const { policy } = await setPolicy({ signatures: { engineer: 2 }, canary: { every: '1h' } });
    expect(policy).toMatchObject({
      signatures: { business: 1, engineer: 2 },
      canary: { steps: [1, 5, 20, 50], every: '1h' },
    });
    expect((await setPolicy({ signatures: {} })).policy.signatures).toEqual({});
    for (const bad of [{ canary: { steps: [50, 5] } }, { canary: { look: '0s' } }, { qualty: 'warn' }])
      expect((await reins.admin.patch('/environments/production', { policy: bad })).status).toBe(422);
    expect((await engineer.patch('/environments/production', { policy: {} })).status).toBe(403);
  });

  test('"just me" needs no signature and may skip the canary, and says so', async () => {
    await started('solo', '1');
    const release = await propose('solo', '2');
    const skip = () => reins.admin.put(`/releases/${release.id}/plan`, { kind: 'direct' });
    expect((await skip()).status).toBe(409);
    await setPolicy({ justMe: true });
    await ok(skip());
    expect(await ok(post(reins.admin, release, 'start'))).toMatchObject({ state: 'live', justMe: true });
  });

  test('the quality gate stops examples that contradict their prompt', async () => {
    await saveCorpus(
      business,
      'smiles',
      Array.from({ length: 20 }, (_, row) => ({ input: `q${row}`, output: `a${row} 😊` })),
    );
    const release = await propose('plain', '1', business, {
      examples: { corpus: 'smiles' },
      style: { emoji_share: 0 },
    });
    expect(release.blockers[0]).toEqual({ code: 'quality', message: expect.stringMatching(/20 of 20 .*emoji/) });
    expect(await open('plain', 'staging')).toMatchObject({ blockers: [], warnings: [{ code: 'quality' }] });
  });
});

describe('the sandbox', () => {
  test('shows a setting that the provider rejects and a call needs, and signers must give a reason', async () => {
    mock.reply((body) => (body.stop ? { status: 400, error: 'stop is not supported' } : 'OK'));
    const input_schema = { type: 'object', required: ['shop'], properties: { shop: { type: 'string' } } };
    const release = await propose('rejected', '{{ input.shop }}', reins.admin, {
      input_schema,
      model: { use: 'mock/m', parameters: { stop: 'END' } },
    });
    const report = await sandbox(release);
    expect(report).toMatchObject({ smoke: true, candidate: { passed: 0 }, flags: ['rejected', 'nothing_ran'] });
    expect(report.replies[0].candidate.failure).toContain('stop is not supported');
    expect((await sign(business, release, 'business')).body.code).toBe('reason_required');
    await ok(sign(business, release, 'business', 'The provider is being upgraded'));
  });

  test('flags cases that a change of model breaks', async () => {
    mock.reply(({ model }) => (model === 'm' ? 'Seven days.' : 'No idea'));
    await saveCorpus(
      business,
      'tests',
      Array.from({ length: 6 }, (_, row) => ({ input: `q${row}`, output: 'Seven days' })),
      'cases',
    );
    await ship(engineer, promptOf('swap', '1', { cases: 'tests' }));
    await savePrompt(engineer, promptOf('swap', '1', { cases: 'tests', model: { use: 'mock/cheaper' } }));
    expect(await sandbox(await open('swap', 'staging'))).toMatchObject({
      worse: 6,
      live: { passed: 6 },
      flags: ['regression'],
    });
  });
});

test('test accounts meet a release in review, and nobody else does', async () => {
  const live = await started('pinned', '1');
  const release = await propose('pinned', '2');
  await ok(business.put(`/releases/${release.id}/testers`, { users: ['me'] }));
  expect([(await ok(render('pinned', 'me'))).bundle, (await ok(render('pinned', 'you'))).bundle]).toEqual([
    release.bundle,
    live.bundle,
  ]);
  await ok(post(business, release, 'close'));
  expect((await ok(render('pinned', 'me'))).bundle).toBe(live.bundle);
});

test('a withdrawn version cannot be released, kept in canary or rolled back to', async () => {
  const withdraw = ({ changes }) =>
    ok(engineer.post(`/versions/${changes[0].to.fingerprint}/withdraw`, { reason: 'wrong price' }));
  const releases = [];
  for (const content of '123') releases.push(await ship(engineer, promptOf('gone', content)));
  await withdraw(releases[1]);
  await ok(post(engineer, releases[2], 'rollback'));
  expect(await states(...releases)).toEqual(['live', 'superseded', 'rolled_back']);
  expect(await codes(await propose('gone', '2'))).toContain('withdrawn');

  const fourth = await ship(engineer, promptOf('gone', '4'));
  await withdraw(releases[0]);
  expect((await post(engineer, fourth, 'rollback')).body.code).toBe('withdrawn');

  await started('gone', '5');
  const canary = await started('gone', '6');
  await withdraw(canary);
  expect(await states(canary)).toEqual(['rolled_back']);
});

test('once there is a committee, it admits each new prompt, a routed one too', async () => {
  await started('known', '1');
  const member = await reins.as('committee');
  expect(await codes(await signed('known', '2'))).toEqual([]);
  const release = await signed('fresh', '1');
  expect(await codes(release)).toEqual(['committee']);
  expect((await post(reins.admin, release, 'admission')).status).toBe(403);
  expect((await ok(post(member, release, 'admission'))).blockers).toEqual([]);
  const routed = await propose('known', '3', reins.admin, { routing_rules: [{ condition: 'true', target: 'fresh' }] });
  expect(await codes(routed)).toContain('committee');
});
