import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../problem';
import { editsBehind } from './changes';
import { changePolicy, DEFAULT_POLICIES, SignerRole, signaturesNeeded } from './policy';
import { blockersOf, type Review, usefulRoles } from './review';
import { acceptsSignature } from './signing';

const person = fc.constantFrom('a', 'b', 'c');
const role = fc.constantFrom(...SignerRole.options);
const event = fc.oneof(
  { weight: 6, arbitrary: fc.record({ type: fc.constant('sign'), person, role }) },
  fc.record({ type: fc.constant('edit'), person }),
  fc.record({ type: fc.constant('roles'), person, roles: fc.subarray(SignerRole.options) }),
  fc.record({ type: fc.constant('policy'), role, count: fc.nat(2) }),
);

const fresh = (): Review => ({
  policy: DEFAULT_POLICIES.production,
  digest: '0',
  members: ['a', 'b', 'c'].map((id) => ({ id, name: id, roles: ['business', 'engineer'] })),
  authors: new Set(['a']),
  signatures: [],
  qualityErrors: [],
  sandbox: 'finished',
  flagged: false,
  changesAsked: [],
  unadmitted: [],
  withdrawn: [],
  sameAsLive: false,
});

test('a release is free to start exactly when its policy has what it demands', () => {
  const property = fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
    const review = fresh();
    let signed = new Map();
    for (const [index, step] of events.entries()) {
      if (step.type === 'sign') {
        const signature = {
          userId: step.person,
          role: step.role,
          digest: review.digest,
          reason: null,
          at: new Date(0),
        };
        try {
          if (!acceptsSignature(review, signature)) continue;
          review.signatures = [...review.signatures.filter(({ userId }) => userId !== step.person), signature];
          signed.set(step.person, step.role);
        } catch (error) {
          expect(error).toBeInstanceOf(Problem);
        }
      } else if (step.type === 'roles') {
        review.members.find(({ id }) => id === step.person).roles = step.roles;
      } else {
        if (step.type === 'edit') review.authors = new Set([...review.authors, step.person]);
        else review.policy = changePolicy(review.policy, { signatures: { [step.role]: step.count } });
        [review.digest, signed] = [String(index + 1), new Map()];
      }
      const asked = review.policy.signatures;
      const signers = review.members.filter(({ id, roles }) => roles.includes(signed.get(id)) && asked[signed.get(id)]);
      const enough = SignerRole.options.every(
        (as) => signers.filter(({ id }) => signed.get(id) === as).length >= asked[as],
      );
      const independent = !signaturesNeeded(review.policy) || signers.some(({ id }) => !review.authors.has(id));
      expect(blockersOf(review).length === 0).toBe(enough && independent);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('an author is not asked for the last signature when no signer is independent', () => {
  const review = { ...fresh(), authors: new Set(['a', 'b']) };
  review.signatures.push({ userId: 'a', role: 'business', digest: '0', reason: null, at: new Date(0) });
  expect(review.members.map((member) => usefulRoles(review, member))).toEqual([[], [], ['engineer']]);
});

test.each([
  ['everything since live', 'ABC', 1, 3, [2, 3]],
  ['not a save that only changed a comment', 'ABB', 1, 3, [2]],
  ['a restore', 'ABA', 2, 3, [3]],
  ['not edits that a return to live undid', 'ABAC', 1, 4, [4]],
  ['all of it when live has moved past the candidate', 'ABC', 3, 2, [1, 2]],
  ['all of it when nothing is live', 'AB', 0, 2, [1, 2]],
])('the edits behind a change are %s', (_name, history, live, candidate, expected) => {
  const revisions = [...history].map((fingerprint, index) => ({
    number: index + 1,
    fingerprint,
    authorId: 'a',
    createdAt: new Date(0),
  }));
  const pin = (revision) =>
    revision ? { kind: 'prompt', id: 'p', revision, fingerprint: history[revision - 1] } : undefined;
  expect(editsBehind({ from: pin(live), to: pin(candidate) }, revisions).map(({ number }) => number)).toEqual(expected);
});

test('leaving "just me" brings the signatures back', () => {
  const alone = changePolicy(DEFAULT_POLICIES.production, { justMe: true });
  expect(changePolicy(alone, { quality: 'warn' })).toMatchObject({ justMe: true, signatures: {} });
  expect(changePolicy(alone, { justMe: false })).toEqual(DEFAULT_POLICIES.production);
  expect(changePolicy(alone, { signatures: { business: 1 } }).justMe).toBeUndefined();
});
