import fc from 'fast-check';
import { expect, test } from 'vitest';
import { median } from '../statistics/averages';
import { DAY_MS } from '../time';
import { affectedBy, MOST_IN_A_COLUMN, neighbourhoodOf } from './dependencies';
import { stagesOf } from './lead-time';
import { periodsOf, servedAt } from './periods';
import { decideRetirement } from './retirement';

const seeded = { seed: 7, numRuns: 100 };
const days = (count) => (count === undefined ? undefined : count * DAY_MS);

test.each([
  ['used 89 days ago', 0, false, undefined, undefined, 89, 'wait'],
  ['unused for 90', 0, false, undefined, undefined, 90, 'notify'],
  ['unused for years, but never announced', 0, false, undefined, undefined, 900, 'notify'],
  ['29 days after the notice', 0, false, 90, undefined, 119, 'wait'],
  ['30 days after the notice', 0, false, 90, undefined, 120, 'archive'],
  ['used after the notice', 100, false, 90, undefined, 120, 'revive'],
  ['used after the notice, long ago', 100, false, 90, undefined, 400, 'revive'],
  ['needed by something live', 0, true, undefined, undefined, 400, 'wait'],
  ['archived, then needed again', 0, true, 90, 120, 400, 'revive'],
  ['archived and silent', 0, false, 90, 120, 400, 'wait'],
])('retirement: %s', (_name, used, needed, noticed, archived, now, decision) => {
  const standing = { usedAt: days(used), needed, noticedAt: days(noticed), archivedAt: days(archived) };
  expect(decideRetirement(standing, days(now))).toBe(decision);
});

test.each([
  ['a vote, then the signatures', [[12, 50]], [53, 55], { signing: 5, waiting: 44 }],
  ['the signatures, then a vote', [[16, 58]], [13, 15], { signing: 4, waiting: 45 }],
  ['a signature during the vote', [[12, 50]], [30, 55], { signing: 5, waiting: 44 }],
  ['one on each side of it', [[14, 50]], [13, 55], { signing: 7, waiting: 42 }],
])('lead time: %s', (_, votes, signedAt, expected) => {
  const way = { editedAt: 0, openedAt: 10, testedAt: [11], startedAt: 60, liveAt: 80 };
  expect(stagesOf({ ...way, votes, signedAt })).toEqual({ editing: 10, sandbox: 1, canary: 20, ...expected });
});

test('the stages add up to the lead time, whichever were skipped', () => {
  const moment = fc.nat(1000);
  const inOrder = (length) =>
    fc.array(moment, { minLength: length, maxLength: length }).map((all) => all.sort((a, b) => a - b));
  const steps = fc.record({ testedAt: fc.array(moment), signedAt: fc.array(moment), votes: fc.array(inOrder(2)) });
  const addsUp = fc.property(inOrder(4), steps, ([editedAt, openedAt, startedAt, liveAt], given) => {
    const stages = Object.values(stagesOf({ editedAt, openedAt, startedAt, liveAt, ...given }));
    expect(Math.min(...stages)).toBeGreaterThanOrEqual(0);
    expect(stages.reduce((sum, ms) => sum + ms)).toBe(liveAt - editedAt);
  });
  fc.assert(addsUp, seeded);
  expect([median([]), median([9, 1, 2]), median([4, 1, 2, 9])]).toEqual([0, 2, 3]);
});

test('a moment finds the canary beside live, and the release that a rollback brought back', () => {
  const steps = [
    ['a', 1, 'live', 100],
    ['b', 2, 'canary', 5],
    ['b', 3, 'canary', 5],
    ['a', 4, 'superseded', 0],
    ['b', 4, 'live', 100],
    ['b', 6, 'rolled_back', 0],
    ['a', 6, 'live', 100],
  ].map(([release, at, state, percent]) => ({ release, at: new Date(at), state, percent }));
  const at = (ms) => servedAt(periodsOf(steps), new Date(ms)).map(({ release, percent }) => release + percent);
  expect([0, 1, 3, 4, 6].map(at)).toEqual([[], ['a100'], ['a95', 'b5'], ['b100'], ['a100']]);
});

test('the view around a part is small, and counts all that it leaves out, cycles included', () => {
  const key = fc.nat(80).map(String);
  const graphs = fc.array(fc.record({ from: key, to: key, kind: fc.constant('route') }), { size: 'large' });
  const isSmall = fc.property(graphs, key, (edges, focus) => {
    const { shown, folds } = neighbourhoodOf(edges, focus, (one, other) => one - other);
    expect(shown.size).toBeLessThanOrEqual(1 + 6 * MOST_IN_A_COLUMN);
    const users = new Set(edges.filter(({ to }) => to === focus).map(({ from }) => from));
    const folded = folds.find(({ of, side }) => of === focus && side === 'users')?.count ?? 0;
    expect([...users].filter((user) => shown.has(user)).length + folded).toBe(users.size);
    const { reached } = affectedBy(edges, focus);
    expect(edges.filter(({ from, to }) => reached.has(to) && !reached.has(from))).toEqual([]);
  });
  fc.assert(isSmall, seeded);
});
