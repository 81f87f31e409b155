import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutBlocks } from './blocks';
import { decide } from './decide';
import { likelyDuration, suggestPlan } from './forecast';
import { scorerOf } from './outcomes';
import { rolloutPlanOf } from './plan';
import { DEFAULT_POLICIES } from './policy';
import { BUSINESS_OUTCOMES, compareArms, timeToVerdict } from './results';
import { addBlock, metricsOf, newEvidence, watchOf } from './watch';

const { production } = DEFAULT_POLICIES;
const MINUTE = 60_000;

test.each([
  ['a smoke step needs only its time', { percent: 1, minutes: 30 }, { do: 'advance', percent: 5 }],
  ['a step is never cut short', { percent: 1, minutes: 29 }, { do: 'continue', waitsFor: 'time' }],
  ['time is no evidence', { percent: 5, minutes: 600 }, { do: 'continue', waitsFor: 'evidence' }],
  ['a flawless canary ships', { percent: 50, minutes: 30, units: [400, 400] }, { do: 'promote' }],
  [
    'a share set by hand goes on to the next step',
    { percent: 30, minutes: 30, units: [120, 280] },
    { do: 'advance', percent: 50 },
  ],
  ['a pause holds it', { percent: 50, minutes: 30, units: [400, 400], paused: true }, { do: 'continue' }],
  [
    'but not against harm',
    { percent: 50, minutes: 1, units: [50, 50], errors: [20, 0], paused: true },
    { do: 'rollback' },
  ],
  [
    'an outage in both arms is no harm',
    { percent: 50, minutes: 30, units: [400, 400], errors: [130, 120] },
    { do: 'continue' },
  ],
  ['lost records hold it', { percent: 50, minutes: 30, units: [400, 600] }, { do: 'hold' }],
  [
    'until a person accepts that',
    { percent: 50, minutes: 30, units: [400, 600], mismatchAccepted: true },
    { do: 'promote' },
  ],
  ['after two days a person chooses', { percent: 5, minutes: 2880 }, { do: 'undecided' }],
  ['a timed watch ends by itself', { kind: 'watch', percent: 50, minutes: 1440, units: [5, 5] }, { do: 'promote' }],
  ['but not without customers', { kind: 'watch', percent: 50, minutes: 1440 }, { do: 'undecided' }],
  ['nor without a live arm', { kind: 'watch', percent: 100, minutes: 1440, units: [100, 0] }, { do: 'undecided' }],
  ['and no more does a flawless canary', { percent: 100, minutes: 30, units: [900, 0] }, { do: 'continue' }],
  ['an A/B test never does', { kind: 'ab', percent: 50, minutes: 9999, units: [400, 400] }, { do: 'continue' }],
])('%s', (_name, { kind = 'standard', minutes, units = [0, 0], errors = [0, 0], ...canary }, expected) => {
  const evidence = newEvidence(metricsOf({ metrics: ['error'] }), false);
  addBlock(evidence, { endsAt: 0, percent: canary.percent, units, draws: units, totals: { error: errors } });
  const plan = rolloutPlanOf(production, { kind }, true);
  expect(decide({ ...canary, plan, startedAt: 0, stepSince: 0 }, evidence, minutes * MINUTE)).toMatchObject(expected);
});

test('blocks hold each unit once, never span two shares, and do not depend on when they are cut', () => {
  const shares = [
    { at: 0, percent: 5 },
    { at: 730, percent: 20 },
  ];
  const property = fc.property(
    fc.array(fc.nat(2000), { maxLength: 200, size: 'max' }),
    fc.nat(2000),
    (times, pause) => {
      const arrivals = times
        .sort((one, other) => one - other)
        .map((startedAt) => ({ startedAt, canary: startedAt % 3 === 0 }));
      const cut = (units, until) => cutBlocks(units, { shares, look: 100, until, flush: false });
      const whole = cut(arrivals, 3000);
      const early = cut(
        arrivals.filter(({ startedAt }) => startedAt < pause),
        pause,
      );
      expect([...early, ...cut(arrivals.slice(early.flatMap(({ members }) => members).length), 3000)]).toEqual(whole);
      const counted = whole.flatMap(({ members }) => members);
      expect(counted).toEqual(arrivals.slice(0, counted.length));
      expect(arrivals.length - counted.length).toBeLessThan(20);
      for (const { block, members } of whole)
        expect(members.every(({ startedAt }) => startedAt < 730 === (block.percent === 5))).toBe(true);
    },
  );
  fc.assert(property, { seed: 4 });
});

test('a conversation counts once, by what happened before guards and by what the customer said last', () => {
  const turn = (question, feedback = []) => ({
    startedAt: 0,
    latencyMs: 10,
    cost: null,
    question,
    feedback,
    measures: { emoji: { count: 0, total: 1, countBeforeGuards: 1 } },
  });
  const turns = [turn('运费谁承担？', [{ rating: 1 }, { rating: 5 }]), turn('运费谁承担', [{ completed: true }])];
  const watch = { slowMs: 100, ranges: { emoji: { max: 0.1 } } };
  expect(scorerOf(watch, false)(turns, 0)).toMatchObject({ emoji: 1, slow: 0, 'emojiShare.sum': 0 });
  expect(scorerOf(watch, true)(turns, 0)).toMatchObject({
    completed: 1,
    repeatQuestion: 1,
    trueCompletion: 0,
    thumbsDown: 0,
  });
});

test.each([
  [1200, 1200, 'standard', 'user'],
  [100, 100, 'quiet', 'user'],
  [10, 10, 'watch', 'user'],
  [0, 0, 'watch', 'user'],
  [5, 1200, 'standard', 'conversation'],
])('%i users and %i conversations an hour suit the plan %s', (usersPerHour, conversationsPerHour, kind, by) => {
  expect(suggestPlan(production, { usersPerHour, conversationsPerHour })).toEqual({ kind, by });
});

test('the forecast is near the simulated median', () => {
  expect(likelyDuration(rolloutPlanOf(production, { kind: 'quiet' }, true), 100) / 60 / MINUTE).toBeCloseTo(23, 0);
});

test.each([
  ['is excused in the release that states it', undefined, { intended: 'up' }, false],
  ['is watched again once it has gone live', { intended: 'up' }, { intended: 'up' }, true],
  ['is excused again when its range moves', { intended: 'up' }, { intended: 'up', min: 0.2 }, false],
  ['is not bounded by a max of 100%', { intended: 'up', max: 1 }, { intended: 'up', max: 1 }, true],
  ['stays excused under a max', { intended: 'up', max: 0.3 }, { intended: 'up', max: 0.3 }, false],
])('an intended rise %s', (_name, live, candidate, watched) => {
  const { metrics } = watchOf({ ratios: { emoji: candidate } }, { ratios: live && { emoji: live } }, null);
  expect(metrics.includes('emoji')).toBe(watched);
});

test('the time that an A/B test still needs goes by a signal that the app sends', () => {
  const needed = (clicked) => {
    const blocks = [{ units: [1000, 1000], totals: { completed: [0, 0], clicked } }];
    return timeToVerdict(compareArms(BUSINESS_OUTCOMES, blocks, undefined, 60 * MINUTE));
  };
  expect(needed([0, 0])).toBeNull();
  expect(needed([310, 300])).toBeGreaterThan(120 * MINUTE);
});
