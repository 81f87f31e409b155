import fc from 'fast-check';
import { expect, test } from 'vitest';
import { revisedMotionOf, rulingOn } from './ruling';
import { Seat } from './seats';
import { tallyVotes } from './tally';

const [BEFORE, AFTER] = [0, 100];
const STANCES = { '+': 'for', A: 'for', B: 'for', '-': 'against', '0': 'abstain', V: 'veto' };

/** One mark for each of architecture, product, legal and service. "." has not voted, and "_" is vacant. */
function ballotOf(marks, more = {}) {
  const seats = Seat.options.map((seat, index) => ({ seat, id: seat, userId: seat, mark: marks[index] }));
  const votes = seats
    .filter(({ mark }) => STANCES[mark])
    .map((one) => ({ ...one, vote: STANCES[one.mark], proposal: 'AB'.includes(one.mark) ? one.mark : null }));
  return {
    holders: seats.filter(({ mark }) => mark !== '_'),
    votes,
    quorum: 3,
    deadline: AFTER,
    needsLegal: false,
    ...more,
  };
}

test.each([
  ['a majority that includes legal', '+++.', 'passed', 'passed'],
  ['a majority waits for legal, until the deadline', '++.+', 'open', 'passed'],
  ['legal can be outvoted', '++-+', 'passed', 'passed'],
  ['but not when it vetoes', '++V+', 'vetoed', 'vetoed'],
  ['a veto needs no quorum', '..V.', 'vetoed', 'vetoed'],
  ['a tie', '++--', 'rejected', 'rejected'],
  ['the last seat could still tie it', '++-.', 'open', 'passed'],
  ['no quorum', '+.+.', 'open', 'lapsed'],
  ['abstentions make a quorum and take no side', '+000', 'passed', 'passed'],
  ['everyone abstains', '0000', 'rejected', 'rejected'],
  ['a vacant legal seat is not waited for', '++_+', 'passed', 'passed'],
  ['a choice with a majority', 'AABA', 'passed', 'passed'],
  ['a choice with only a plurality', 'AAB-', 'rejected', 'rejected'],
])('%s', (_name, marks, before, after) => {
  expect([BEFORE, AFTER].map((now) => tallyVotes(ballotOf(marks), now).state)).toEqual([before, after]);
});

test("after a veto, the legal seat's silence or absence is not consent", () => {
  const states = ['++.+', '++_+', '++0+'].map(
    (marks) => tallyVotes(ballotOf(marks, { needsLegal: true }), AFTER).state,
  );
  expect(states).toEqual(['lapsed', 'lapsed', 'passed']);
});

test('a vote stops counting when its voter leaves the seat', () => {
  const ballot = ballotOf('+++.');
  ballot.holders[0].id = 'successor';
  expect(tallyVotes(ballot, AFTER).state).toBe('lapsed');
});

test('an early outcome is the one that any later votes would have given', () => {
  const marks = (...more) =>
    fc.tuple(...Seat.options.map((seat) => fc.constantFrom(...'AB-0.', ...more, ...(seat === 'legal' ? 'V' : ''))));
  const property = fc.property(marks('A', '.', '_'), marks(), fc.integer({ min: 1, max: 4 }), (early, late, quorum) => {
    const outcome = tallyVotes(ballotOf(early, { quorum }), BEFORE);
    const all = early.map((mark, index) => (mark === '.' ? late[index] : mark));
    if (outcome.state !== 'open') expect(tallyVotes(ballotOf(all, { quorum }), AFTER)).toEqual(outcome);
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

const motion = (state, more = {}) => ({
  id: state,
  state,
  kind: 'admission',
  prompts: ['p'],
  policy: null,
  proposals: [{ bundle: 'bundle' }],
  votes: [],
  ...more,
});

test('a veto outlasts revisions that lapse or are withdrawn, and ends with one that passes', () => {
  const history = [motion('withdrawn'), motion('lapsed'), motion('vetoed')];
  expect(rulingOn({ bundle: 'bundle', contents: [] }, [], history)).toMatchObject({
    admitted: false,
    hold: { voting: false },
  });
  expect(revisedMotionOf(motion('open'), history)).toEqual({ revisesId: 'withdrawn', needsLegal: true });
  expect(revisedMotionOf(motion('open', { prompts: ['other'] }), history)).toEqual({
    revisesId: null,
    needsLegal: false,
  });
  history.unshift(motion('passed', { needsLegal: true }));
  expect(rulingOn({ bundle: 'bundle', contents: [] }, [], history)).toEqual({ admitted: true });
  expect(revisedMotionOf(motion('open'), history)).toEqual({ revisesId: null, needsLegal: false });
});
