import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seatCommittee } from '../support/committee.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

let reins, committee, people;
beforeAll(async () => {
  reins = await startReins();
  const roles = ['business', 'engineer', 'engineer', 'business'];
  const join = async (role, index) => ({ session: await reins.as(role, `${role}${index}`), role });
  [committee, ...people] = await Promise.all([seatCommittee(reins), ...roles.map(join)]);
  await ok(reins.admin.patch('/environments/production', { policy: { sandbox: 'optional', canary: null } }));
});
afterAll(() => reins.stop());

/** The embedded database runs one transaction at a time, so only a server is worth the longer run. */
const ROUNDS = process.env.TEST_DATABASE_URL ? 6 : 3;
const SEATS = ['architecture', 'product', 'legal', 'service'];
const get = ({ id }) => ok(reins.admin.get(`/releases/${id}`));
let edits = 0;

/** The calls that can be made about one prompt, each on its latest release or the one before. */
function callsOn(prompt) {
  const opened = [];
  const post = ({ session }, { id }, action, body?) => session.post(`/releases/${id}/${action}`, body);
  const sign = (person, release, digest) => post(person, release, 'signatures', { as: person.role, digest });
  const vote = (seat, { motions: [motion] }, stance) =>
    motion && committee[seat].post(`/motions/${motion.id}/votes`, { vote: stance, reason: 'because' });
  const calls = {
    async edit({ session }) {
      const messages = [{ role: 'system', content: `edit ${edits++}` }];
      const saving = savePrompt(session, { id: prompt, model: { use: 'practice/nearest' }, messages });
      await saving.catch((error) => expect(error.message).toMatch(/^HTTP 409/));
      const release = await ok(session.post('/releases', { prompt, environment: 'production' }));
      opened.push(release);
      return session.post('/motions/admission', { release: release.id });
    },
    signAll: (_, release) => Promise.all(people.map((person) => sign(person, release, release.digest))),
    sign: (person, release) => sign(person, release, release.digest),
    carry: (_, release) => Promise.all(SEATS.map((seat) => vote(seat, release, 'for'))),
    oppose: (person, release) => vote(SEATS[people.indexOf(person)], release, 'against'),
    veto: (_, release) => vote('legal', release, 'veto'),
    policy: ({ role }) =>
      reins.admin.patch('/environments/production', {
        policy: { signatures: { engineer: role === 'engineer' ? 2 : 1 }, canary: role === 'engineer' ? {} : null },
      }),
    start: (person, release) => post(person, release, 'start', { replace: true }),
    promote: (_, release) => post(people[1], release, 'promote', { reason: 'now' }),
    rollback: (person, release) => post(person, release, 'rollback'),
  };
  return { calls, opened };
}

/** Replays the audit log, which is in the order of commits, without any of the product's rules. */
function expectEarned(events, prompt) {
  let policy;
  const [signed, votes, motions, started] = [[], new Map(), new Map(), new Set()];
  for (const { action, subject, actorId, after } of events) {
    if (action === 'environment.changed') policy = after.policy;
    if (action === 'release.signed') signed.push({ subject, actorId, ...after });
    if (action === 'motion.opened') motions.set(`release:${after.proposals[0].id}`, subject);
    if (action === 'motion.voted') votes.set(subject, { ...votes.get(subject), [after.seat]: after.vote });
    if (after?.prompt !== prompt) continue;
    if (action === 'release.restored' || action === 'release.promoted') expect(started).toContain(subject);
    if (action !== 'release.started') continue;
    expect(after.policy).toEqual(policy);
    const valid = signed.filter((one) => one.subject === subject && one.digest === after.digest);
    for (const [role, count] of Object.entries(policy.signatures))
      expect(new Set(valid.filter(({ as }) => as === role).map((one) => one.actorId)).size).toBeGreaterThanOrEqual(
        count,
      );
    if (!started.size || motions.has(subject)) {
      const cast = votes.get(motions.get(subject)) ?? {};
      const count = (stance) => Object.values(cast).filter((vote) => vote === stance).length;
      expect(cast.legal).toMatch(/for|against/);
      expect(count('for')).toBeGreaterThanOrEqual(3);
    }
    started.add(subject);
  }
  return started.size;
}

test('edits, signatures, votes, policy changes, starts and rollbacks that race never put live what the policy refuses', async () => {
  const names = [
    'edit',
    'sign',
    'oppose',
    'veto',
    'policy',
    'promote',
    'rollback',
    ...Array(3).fill(['signAll', 'carry', 'start']).flat(),
  ];
  const call = fc.tuple(fc.constantFrom(...names), fc.constantFrom(...people), fc.constantFrom(1, 1, 1, 2));
  const batches = fc.array(fc.array(call, { minLength: 4, maxLength: 4 }), { minLength: 7, maxLength: 7 });
  let starts = 0;
  for (const [round, order] of fc.sample(batches, { seed: 7, numRuns: ROUNDS }).entries()) {
    const prompt = `race${round}`;
    const { calls, opened } = callsOn(prompt);
    await calls.edit(people[0]);
    for (const batch of order) {
      const seen = await Promise.all(opened.slice(-2).map(get));
      const replies = await Promise.all(
        batch.map(([name, person, back]) => calls[name](person, seen.at(-back) ?? seen[0])),
      );
      expect(replies.flat().filter((reply) => reply?.status >= 500)).toEqual([]);
    }
    starts += expectEarned(await reins.sql('SELECT * FROM "AuditEvent" ORDER BY sequence'), prompt);
    const releases = await Promise.all([...new Set(opened.map(({ id }) => id))].map((id) => get({ id })));
    for (const state of ['live', 'canary'])
      expect(releases.filter((one) => one.state === state).length).toBeLessThan(2);
    for (const { signatures } of releases.filter(({ startedAt }) => startedAt))
      expect(signatures.some(({ valid, isAuthor }) => valid && !isAuthor)).toBe(true);
  }
  expect(starts).toBeGreaterThanOrEqual(ROUNDS / 3);
});
