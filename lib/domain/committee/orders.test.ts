import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../problem';
import { transitionsOf } from '../release/machine';
import { changePolicy, DEFAULT_POLICIES } from '../release/policy';
import { requireNoBlockers } from '../release/review';
import { acceptsSignature } from '../release/signing';
import { rulingOn } from './ruling';
import { Seat } from './seats';
import { outcomeNow, requireOpen, withVote } from './voting';

const holders = Seat.options.map((seat) => ({ seat, id: seat, name: seat }));
const members = ['a', 'b', 'c'].map((id) => ({ id, name: id, roles: ['business', 'engineer'] }));
const person = fc.constantFrom('a', 'b', 'c');
const stepOf = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), back: fc.constantFrom(1, 1, 1, 2), ...fields }),
});
const step = fc.oneof(
  stepOf(2, 'edit', { person }),
  stepOf(8, 'sign', { person, role: fc.constantFrom('business', 'engineer') }),
  stepOf(4, 'propose'),
  stepOf(16, 'vote', {
    seat: fc.constantFrom(...Seat.options),
    vote: fc.constantFrom(...Array(7).fill('for'), 'against', 'abstain', 'veto'),
  }),
  stepOf(1, 'policy', {
    change: fc.record({
      committee: fc.constantFrom('new_prompts', 'new_prompts', 'never'),
      signatures: fc.record({ business: fc.nat(1), engineer: fc.nat(2) }),
    }),
  }),
  stepOf(6, 'start'),
  stepOf(1, 'rollback'),
);

/** The rules, joined as the server joins them. `log` notes what people did, for the check to read by itself. */
function createWorld() {
  const world = { policy: DEFAULT_POLICIES.production, era: 0, releases: [], started: [] };
  const live = () => world.releases.find(({ state }) => state === 'live');
  const digestOf = ({ id }) => `${id} ${world.era} ${live()?.id}`;
  function reviewOf(release) {
    const { admitted, hold } = rulingOn({ bundle: release.id, contents: [] }, [], release.motions);
    const unadmitted = admitted || world.started.length ? [] : ['p'];
    const clear = { qualityErrors: [], withdrawn: [], changesAsked: [], sandbox: 'finished', seated: true };
    return { ...release, ...clear, policy: world.policy, digest: digestOf(release), members, unadmitted, hold };
  }
  function run(release, command) {
    for (const { before, after } of transitionsOf(world.releases, release, command)) Object.assign(before, after);
  }
  const calls = {
    edit(_, { person }) {
      const id = String(world.releases.length);
      const log = { signed: new Map(), votes: undefined };
      world.releases.push({ id, state: 'review', authors: new Set([person]), signatures: [], motions: [], log });
    },
    sign(release, { person: userId, role }) {
      const signature = { userId, role, digest: digestOf(release), reason: null };
      if (!acceptsSignature(reviewOf(release), signature)) return;
      release.signatures.push(signature);
      release.log.signed.set(userId, { role, era: world.era, against: live()?.id });
    },
    propose(release) {
      if (release.state !== 'review' || release.motions[0]?.state === 'open') return;
      const proposals = [{ bundle: release.id }];
      release.motions.unshift({ kind: 'admission', state: 'open', votes: [], proposals, quorum: 3, deadline: 1 });
      release.log.votes = new Map();
    },
    vote({ motions: [motion], log }, { seat, vote }) {
      if (!motion) return;
      requireOpen(motion);
      motion.votes = withVote(motion, holders, { userId: seat, vote, proposal: null, reason: 'because' });
      motion.state = outcomeNow(motion, holders, 0).state;
      log.votes.set(seat, vote);
    },
    policy(_, { change }) {
      world.policy = changePolicy(world.policy, change);
      world.era++;
    },
    start(release) {
      if (release.state !== 'review') return;
      requireNoBlockers(reviewOf(release), undefined, 'en');
      const signed = [...release.log.signed].filter(
        ([, { era, against }]) => era === world.era && against === live()?.id,
      );
      world.started.push({ ...release, policy: world.policy, signed, votes: release.log.votes });
      run(release, { type: 'start', replace: true });
    },
    rollback: (release) => run(release, { type: 'rollback' }),
  };
  calls.edit(undefined, { person: 'a' });
  return { world, calls };
}

function expectEarned({ policy, signed, authors, votes }, isNew) {
  const asked = signed.filter(([, { role }]) => policy.signatures[role]);
  for (const [role, count] of Object.entries(policy.signatures))
    expect(asked.filter(([, one]) => one.role === role).length).toBeGreaterThanOrEqual(count);
  if (Object.values(policy.signatures).some(Boolean)) expect(asked.some(([id]) => !authors.has(id))).toBe(true);
  if (!votes) return expect(isNew && policy.committee === 'new_prompts').toBe(false);
  const count = (stance) => [...votes.values()].filter((vote) => vote === stance).length;
  expect([votes.size >= 3, votes.has('legal'), count('veto'), count('for') > count('against')]).toEqual([
    true,
    true,
    0,
    true,
  ]);
}

test('no order of edit, sign, vote, policy change, start and rollback puts live what its policy refuses', () => {
  let voted = 0;
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 120, size: 'max' }), (steps) => {
    const { world, calls } = createWorld();
    for (const one of steps) {
      try {
        calls[one.type](world.releases.at(-one.back) ?? world.releases[0], one);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
      const live = world.releases.filter(({ state }) => state === 'live');
      if (live.length > 1 || !live.every(({ id }) => world.started.some((begun) => begun.id === id))) return false;
    }
    for (const [index, release] of world.started.entries()) expectEarned(release, index === 0);
    voted += world.started.filter(({ votes }) => votes).length;
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
  expect(voted).toBeGreaterThan(50);
});
