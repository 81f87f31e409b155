import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { seatCommittee } from '../support/committee.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { createSession, ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins, admin, engineer, business, committee, hook;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  [engineer, business, committee, hook] = await Promise.all([
    reins.as('engineer'),
    reins.as('business'),
    seatCommittee(reins),
    startReceiver(admin, 'hook', ['releases', 'reports']),
  ]);
});
afterAll(() => Promise.all([reins.stop(), hook.close()]));

const setPolicy = (policy) => ok(admin.patch('/environments/production', { policy }));
const setSeats = (rules) => ok(admin.put('/committee', { seats: committee.seats, votingTime: '7d', ...rules }));
beforeEach(async () => {
  await setPolicy({ ...DEFAULT_POLICIES.production, sandbox: 'optional', signatures: {} });
  await setSeats();
});

const promptOf = (id, content, more = {}) => ({
  id,
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content }],
  ...more,
});
const reopen = (prompt) => ok(engineer.post('/releases', { prompt, environment: 'production' }));
const open = (id, content, more?) => savePrompt(engineer, promptOf(id, content, more)).then(() => reopen(id));
const get = ({ id }) => ok(admin.get(`/releases/${id}`));
const codes = async (release) => (await get(release)).blockers.map(({ code }) => code);
const post = (who, { id }, action, body?) => who.post(`/releases/${id}/${action}`, body);
const propose = ({ id }, more?) => ok(engineer.post('/motions/admission', { release: id, ...more }));
const read = ({ id }) => ok(admin.get(`/motions/${id}`));
const vote = (seat, { id }, stance, more?) => committee[seat].post(`/motions/${id}/votes`, { vote: stance, ...more });
const veto = (motion, reason = 'No safety constraints') => ok(vote('legal', motion, 'veto', { reason }));
async function carry(motion, stance = 'for', more?) {
  for (const seat of ['architecture', 'product', 'legal']) await ok(vote(seat, motion, stance, more));
  return read(motion);
}
async function live(id) {
  const release = await open(id, 'first');
  await carry(await propose(release));
  return ok(post(engineer, release, 'start'));
}
const heard = (type) =>
  expect.poll(() => hook.events.findLast((event) => event.type === type)?.data, { timeout: 20_000 });

describe('admission', () => {
  test('a veto binds the bundle, and a revision passes', async () => {
    const input_schema = { type: 'object', properties: { shop: { type: 'string' } } };
    const first = await open('售后/退款', '1', { input_schema });
    expect(first).toMatchObject({ blockers: [{ code: 'committee' }], next: { step: 'propose' } });
    expect((await post(committee.product, first, 'admission')).body.code).toBe('motion_required');
    const motion = await propose(first, { notes: [{ prompt: '售后/退款', item: 'output_schema', note: 'Free text' }] });
    expect(motion.checklist).toMatchObject([
      { item: 'input_schema', present: true, found: 'Fields: shop' },
      { item: 'output_schema', present: false, note: 'Free text' },
      { item: 'safety_constraints', present: false },
    ]);
    expect((await engineer.post('/motions/admission', { release: first.id })).body.code).toBe('motion_open');
    for (const seat of ['architecture', 'product', 'service']) await ok(vote(seat, motion, 'for'));
    const waiting = async (seat) => (await ok(committee[seat].get('/motions?mine=true'))).items.length;
    expect([await waiting('legal'), await waiting('product')]).toEqual([1, 0]);
    expect((await vote('product', motion, 'veto', { reason: 'x' })).body.code).toBe('no_veto');
    expect((await vote('legal', motion, 'veto')).body.code).toBe('reason_required');
    expect(await veto(motion)).toMatchObject({ state: 'vetoed' });
    expect((await vote('legal', motion, 'for')).body.code).toBe('motion_decided');

    await ok(post(engineer, first, 'close'));
    await setPolicy({ committee: 'never' });
    const again = await reopen('售后/退款');
    expect(again).toMatchObject({
      next: { step: 'revise' },
      blockers: [{ message: expect.stringContaining('No safety') }],
    });
    expect((await post(admin, again, 'emergency', { reason: 'now' })).status).toBe(409);
    await setPolicy({ committee: 'new_prompts' });

    const revised = await open('售后/退款', '1', { safety_constraints: [{ type: 'mask_personal_data' }] });
    const second = await propose(revised);
    expect(second).toMatchObject({ revises: { id: motion.id }, needsLegal: true });
    expect((await carry(second)).state).toBe('passed');
    expect((await ok(post(engineer, revised, 'start'))).state).toBe('live');
    expect((await post(engineer, again, 'start')).status).toBe(409);
  });

  test('the deadline passes a motion that has its quorum, and lapses one that has not', async () => {
    const releases = [await open('quorate', '1'), await open('ignored', '1')];
    const [quorate, ignored] = [await propose(releases[0]), await propose(releases[1])];
    for (const seat of ['architecture', 'product', 'service']) await ok(vote(seat, quorate, 'for'));
    await reins.sql(`UPDATE "Motion" SET deadline = now() WHERE state = 'open'`);
    expect((await vote('legal', ignored, 'for')).body).toMatchObject({
      code: 'motion_decided',
      values: { state: 'lapsed' },
    });
    await expect.poll(async () => (await read(quorate)).state, { timeout: 20_000 }).toBe('passed');
    expect(await Promise.all(releases.map(codes))).toEqual([[], ['committee']]);
  });

  test('a veto reaches a motion on the same prompt that is open already', async () => {
    const [first, twin] = [await propose(await open('twins', '1')), await propose(await open('twins', '2'))];
    for (const seat of ['architecture', 'product', 'service']) await ok(vote(seat, twin, 'for'));
    await veto(first);
    await reins.sql('UPDATE "Motion" SET deadline = now() WHERE id = $1', [twin.id]);
    await expect.poll(async () => (await read(twin)).state, { timeout: 20_000 }).toBe('lapsed');
  });

  test('seats go to different people who may vote, and only they vote', async () => {
    const { product, legal } = committee.seats;
    for (const seats of [{ product, legal: product }, { product: engineer.id }, { treasurer: legal }])
      expect((await admin.put('/committee', { seats })).status).toBe(422);
    const motion = await propose(await open('seated', '1'));
    await ok(vote('service', motion, 'for'));
    await setSeats({ seats: { product, legal } });
    expect((await vote('service', motion, 'for')).body.code).toBe('no_seat');
    expect(await read(motion)).toMatchObject({ votes: [], quorum: 3 });
    expect((await business.post(`/motions/${motion.id}/withdraw`)).status).toBe(403);
    expect((await ok(engineer.post(`/motions/${motion.id}/withdraw`))).state).toBe('withdrawn');
  });
});

test('a choice holds its releases, frees the winner and bars the loser', async () => {
  await live('rivals');
  const [a, b] = [await open('rivals', 'a'), await open('rivals', 'b')];
  const motion = await ok(business.post('/motions/choice', { releases: [a.id, b.id] }));
  expect([await codes(a), await codes(b)]).toEqual([['committee'], ['committee']]);
  expect((await vote('product', motion, 'for')).body.code).toBe('proposal_required');
  expect(await carry(motion, 'for', { proposal: a.id })).toMatchObject({ state: 'passed', chosenId: a.id });
  expect([await codes(a), (await get(b)).state]).toEqual([[], 'closed']);
  const appeal = await reopen('rivals');
  expect(await codes(appeal)).toEqual(['committee']);
  await carry(await propose(appeal));
  expect(await codes(appeal)).toEqual([]);
});

test('a vetoed version is held in any bundle, until it is revised or a motion frees it', async () => {
  const examples = { corpus: 'desk-examples' };
  const editCorpus = (output) => saveCorpus(engineer, examples.corpus, [{ input: 'hi', output }]);
  await editCorpus('Hello');
  await live('desk');
  await live('front');
  const [a, b] = [await open('desk', 'a', { examples }), await open('desk', 'b', { examples })];
  const motion = await ok(business.post('/motions/choice', { releases: [a.id, b.id] }));
  const routed = await open('front', 'first', { routing_rules: [{ condition: 'input.desk == 1', target: 'desk' }] });
  expect(routed).toMatchObject({ next: { step: 'vote' }, motions: [{ id: motion.id }] });
  await veto(motion);
  await editCorpus('Hello there');
  const edited = await reopen('desk');
  const rerouted = await reopen('front');
  for (const release of [edited, rerouted]) {
    expect(release.blockers).toMatchObject([{ message: expect.stringContaining('against revision 3 of desk') }]);
    expect((await post(engineer, release, 'start')).status).toBe(409);
    expect((await post(admin, release, 'emergency', { reason: 'now' })).status).toBe(409);
  }
  expect(await codes(await open('desk', 'revised', { examples }))).toEqual([]);

  const appeal = await propose(rerouted);
  expect(appeal).toMatchObject({ prompts: ['desk'], needsLegal: true, revises: { id: motion.id } });
  await carry(appeal);
  expect((await ok(post(engineer, rerouted, 'start', { replace: true }))).startedAt).toBeTruthy();
  expect([await codes(edited), await codes(a)]).toEqual([['overtaken'], ['overtaken', 'committee']]);
});

describe('a decision binds every way in', () => {
  const choose = (...releases) => ok(business.post('/motions/choice', { releases: releases.map(({ id }) => id) }));
  const pin = ({ id }, users = ['ann']) => business.put(`/releases/${id}/testers`, { users });
  let app;
  beforeAll(async () => {
    app = await reins.key({ environment: 'production' });
  });
  const served = async (model) =>
    (await app.post('/v1/render', { model, user: 'ann', messages: [{ role: 'user', content: 'hi' }] })).body.bundle;

  test('test accounts lose a vetoed release, and get it back only when an appeal has passed', async () => {
    const release = await open('tested', '1');
    const motion = await propose(release);
    await ok(pin(release));
    expect(await served('tested')).toBe(release.bundle);
    await veto(motion);
    expect([await served('tested'), (await get(release)).testers]).toEqual([undefined, []]);
    expect((await pin(release)).body.detail).toContain('No safety constraints');
    const routed = await open('via', '1', { routing_rules: [{ condition: 'true', target: 'tested' }] });
    expect((await pin(routed)).status).toBe(409);

    // As data from before an upgrade may be.
    await reins.sql(`UPDATE "Release" SET testers = '{ann}' WHERE id = $1`, [release.id]);
    const appeal = await propose(release);
    expect([await served('tested'), (await pin(release)).status]).toEqual([undefined, 409]);
    await carry(appeal);
    await ok(pin(release));
    expect(await served('tested')).toBe(release.bundle);
  });

  test('a runtime replica, which loads only part of the committee, keeps a veto too', async () => {
    const release = await open('replicated', '1');
    await veto(await propose(release));
    await reins.sql(`UPDATE "Release" SET testers = '{ann}' WHERE id = $1`, [release.id]);
    const replica = await reins.replica();
    const caller = createSession(() => replica.url, { authorization: `Bearer ${app.key}` });
    const request = { model: 'replicated', user: 'ann', messages: [{ role: 'user', content: 'hi' }] };
    const render = () => caller.post('/v1/render', request);
    expect((await render()).status).toBe(404);
    await carry(await propose(release));
    await ok(pin(release));
    await expect.poll(async () => (await render()).body.bundle, { timeout: 10_000 }).toBe(release.bundle);
    await replica.kill();
  });

  test('a veto ends a canary of that version, and a rollback passes over it', async () => {
    const first = await live('again');
    const examples = { corpus: 'again-examples' };
    await saveCorpus(engineer, examples.corpus, [{ input: 'hi', output: 'Welcome back' }]);
    const canary = await ok(post(engineer, await open('again', 'x', { examples }), 'start'));
    await veto(await choose(await open('again', 'y', { examples }), await open('again', 'z', { examples })));
    expect([canary.state, (await get(canary)).state]).toEqual(['canary', 'rolled_back']);

    await setPolicy({ canary: null });
    const started = async (content) => ok(post(engineer, await open('again', content), 'start'));
    const [, lost] = [await started('vetoed later'), await started('loses later')];
    const last = await started('last');
    await veto(await choose(await open('again', 'vetoed later'), await open('again', 'other')));
    const winner = await open('again', 'winner');
    await carry(await choose(winner, await open('again', 'loses later')), 'for', { proposal: winner.id });
    await ok(post(engineer, last, 'rollback'));
    expect(await served('again')).toBe(lost.bundle);
    await ok(post(engineer, lost, 'rollback'));
    expect(await served('again')).toBe(first.bundle);
  });

  test('a closed release leaves the ballot, with the votes for it', async () => {
    await live('ballot');
    const [a, b] = [await open('ballot', 'a'), await open('ballot', 'b')];
    const motion = await choose(a, b);
    for (const seat of ['architecture', 'product']) await ok(vote(seat, motion, 'for', { proposal: a.id }));
    await ok(post(engineer, a, 'close'));
    expect(await read(motion)).toMatchObject({ state: 'open', proposals: [{ id: b.id }], votes: [] });
    expect((await vote('legal', motion, 'for', { proposal: a.id })).status).toBe(422);
    expect(await carry(motion, 'for', { proposal: b.id })).toMatchObject({ state: 'passed', chosenId: b.id });
    expect(await codes(b)).toEqual([]);
  });

  test('so does a withdrawn one, and a motion with nothing left is withdrawn', async () => {
    const [a, b] = [await open('emptied', 'a'), await open('emptied', 'b')];
    const motion = await choose(a, b);
    await ok(engineer.post(`/versions/${a.bundle}/withdraw`, { reason: 'Wrong price' }));
    expect((await vote('legal', motion, 'for', { proposal: a.id })).status).toBe(422);
    await ok(engineer.delete('/prompts/emptied'));
    expect((await read(motion)).state).toBe('withdrawn');
  });

  test('a motion and a closed release show the diff that they had, after later releases', async () => {
    await setPolicy({ canary: null });
    const first = await live('voted');
    const [a, b] = [await open('voted', 'a'), await open('voted', 'b')];
    const motion = await choose(a, b);
    expect(motion.proposals).toMatchObject([a, b].map(({ changes }) => ({ baseline: { id: first.id }, changes })));
    await carry(motion, 'for', { proposal: a.id });
    await ok(post(engineer, a, 'start'));
    await savePrompt(business, promptOf('voted', 'later'));
    await ok(post(engineer, await reopen('voted'), 'start'));
    expect((await read(motion)).proposals).toEqual(motion.proposals);
    expect(await get(b)).toMatchObject({ baseline: { id: first.id }, changes: b.changes });
  });

  test.each(['is removed', 'loses the role'])('a seat stays vacant when a holder who %s comes back', async (how) => {
    const { id, email } = await reins.as('legal');
    await setSeats({ seats: { ...committee.seats, legal: id } });
    if (how === 'is removed') {
      await ok(admin.delete(`/members/${id}`));
      await ok(admin.post('/members', { email, name: 'Back', roles: ['committee'] }));
    } else for (const role of ['viewer', 'committee']) await ok(admin.patch(`/members/${id}`, { roles: [role] }));
    const { holders } = await ok(admin.get('/committee'));
    expect(holders.map(({ seat }) => seat)).toEqual(['architecture', 'product', 'service']);
  });
});

test('a policy changes when its motion passes, and only in the fields named', async () => {
  const ask = (policy) => business.post('/motions/policy', { environment: 'production', policy });
  expect((await ask({ quality: 'block' })).status).toBe(422);
  await carry(await ok(ask({ quality: 'warn' })), 'against');
  const motion = await ok(ask({ signatures: { engineer: 2 } }));
  expect(motion.policyDifference).toEqual([
    { rule: 'Signatures', before: 'Not required', after: '0 business, 2 engineer' },
  ]);
  await setPolicy({ canary: null });
  await carry(motion);
  const { policy } = await ok(admin.get('/environments/production'));
  expect(policy).toMatchObject({ quality: 'block', canary: null, signatures: { engineer: 2 } });
});

describe('an emergency release', () => {
  const reason = 'Wrong price';

  test('needs an admin and a reason, is announced, and is undone when its review fails', async () => {
    const before = await live('urgent');
    await setPolicy(DEFAULT_POLICIES.production);
    const release = await open('urgent', 'fix');
    expect((await post(engineer, release, 'emergency', { reason })).status).toBe(403);
    expect((await post(admin, release, 'emergency', { reason: ' ' })).status).toBe(422);
    await Promise.all([1, 2].map(() => ok(post(admin, release, 'emergency', { reason }))));
    const after = await get(release);
    expect(after).toMatchObject({ state: 'live', emergency: reason, motions: [{ kind: 'review', state: 'open' }] });
    await heard('release.emergency').toMatchObject({ reason, waived: ['sandbox', 'signatures'] });
    expect((await ok(admin.get(`/write-up-draft?release=${release.id}`))).symptom).toBe(reason);
    expect((await read(after.motions[0])).proposals).toMatchObject([{ baseline: { id: before.id } }]);
    expect((await admin.post(`/motions/${after.motions[0].id}/withdraw`)).status).toBe(403);
    await carry(after.motions[0], 'against');
    expect([(await get(release)).state, (await get(before)).state]).toEqual(['rolled_back', 'live']);
    expect(await codes(await reopen('urgent'))).toContain('withdrawn');
  });

  test('takes with it the releases that carried its version on', async () => {
    await setPolicy({ canary: null });
    const before = [await live('carried-on'), await live('carrier')];
    const { motions } = await ok(post(admin, await open('carried-on', 'rash'), 'emergency', { reason }));
    const routing_rules = [{ condition: 'input.desk == 1', target: 'carried-on' }];
    const carrier = await ok(post(engineer, await open('carrier', 'first', { routing_rules }), 'start'));
    await veto(motions[0]);
    const states = await Promise.all([carrier, ...before].map(async (release) => (await get(release)).state));
    expect(states).toEqual(['rolled_back', 'live', 'live']);
    expect(await codes(await open('carrier', 'second', { routing_rules }))).toEqual(['committee']);
  });

  test('admits no prompt until its review passes, which without seats is up to a colleague', async () => {
    await setSeats({ seats: {} });
    const { motions } = await ok(post(admin, await open('sudden', '1'), 'emergency', { reason }));
    const next = await open('sudden', '2');
    expect(await codes(next)).toEqual(['committee']);
    const conclude = (who) =>
      who.post(`/motions/${motions[0].id}/conclusion`, { vote: 'for', reason: 'It was needed' });
    expect((await conclude(admin)).status).toBe(403);
    expect((await ok(conclude(business))).state).toBe('passed');
    expect(await codes(next)).toEqual([]);
  });
});

test('promotion takes the very bundle, and leaves signatures, authors and admission as strict', async () => {
  await setPolicy({ signatures: { engineer: 1 } });
  const staged = await ship(engineer, promptOf('staged', 'tested'));
  await savePrompt(business, promptOf('staged', 'saved since'));
  const stagingKey = await reins.key({ scope: 'deploy' });
  expect((await post(stagingKey, staged, 'promotion')).status).toBe(403);
  const release = await ok(post(business, staged, 'promotion', { environment: 'production' }));
  expect(release).toMatchObject({
    bundle: staged.bundle,
    state: 'review',
    promotedFrom: { id: staged.id },
    authors: [{ id: engineer.id }],
  });
  expect((await ok(post(business, staged, 'promotion'))).id).toBe(release.id);
  expect((await post(business, release, 'promotion', { environment: 'staging' })).status).toBe(409);
  await ok(post(engineer, release, 'signatures', { as: 'engineer', digest: release.digest }));
  expect(await codes(release)).toEqual(['committee', 'signatures']);
});

test("minutes link their prompts, keep people's text inert, and are final once the meeting ends", async () => {
  await ok(admin.post(`/meetings/${(await ok(admin.post('/meetings'))).id}/close`));
  await veto(await propose(await open('a(1)/b', '1')), '![x](https://example.com)\n# Passed | <b>');
  const carried = await propose(await open('carried', '1'));
  const { id, agenda } = await ok(business.post('/meetings', { notes: '- one\n[two](x)' }));
  expect(agenda.map(({ state }) => state)).toEqual(['vetoed', 'open']);
  expect((await business.post('/meetings')).body.code).toBe('meeting_open');
  const { minutes } = await ok(business.post(`/meetings/${id}/close`));
  expect(minutes).toContain(`[a(1)/b](${reins.url}/prompts/a%281%29%2Fb?project=default)`);
  expect(minutes).toContain('| Legal | 林岚 | Veto | !\\[x\\](https\\://example.com) \\# Passed \\| \\<b\\> |');
  expect(minutes).toContain('\\- one\n\n\\[two\\](x)');

  await carry(carried);
  expect((await business.patch(`/meetings/${id}`, { notes: '' })).status).toBe(409);
  expect(String(await ok(business.get(`/meetings/${id}/minutes`)))).toBe(minutes);
  expect(String(await ok(business.get(`/meetings/${id}/minutes?language=zh`)))).toContain('法务席位否决');
  expect((await business.get(`/meetings/${id}/minutes?timeZone=Mars`)).status).toBe(422);
  expect(await ok(business.post(`/meetings/${id}/send`))).toEqual({ queued: 1 });
  await heard('report.minutes').toMatchObject({ meeting: id, body: expect.stringContaining('/prompts/a%281%29%2Fb') });
  expect((await ok(business.post('/meetings'))).agenda).toMatchObject([{ id: carried.id, state: 'passed' }]);
});
