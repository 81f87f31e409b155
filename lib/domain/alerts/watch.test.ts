import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyTally, figuresOf, LATENCY } from '../metrics/tally';
import { BUILT_IN_RATIOS as ratios } from '../ratio-definitions/catalog';
import { WINDOWS } from './built-in';
import { rankByNeed } from './health';
import { breachesOf } from './watch';

const NOW = 6_000_000_000;
const none = figuresOf(emptyTally());
const figures = ({ ratios, ...rest } = {}) => ({ ...none, turns: 200, ...rest, ratios: { ...none.ratios, ...ratios } });
const share = (name, countBeforeGuards, total, count = countBeforeGuards) =>
  figures({ ratios: { [name]: { count, total, countBeforeGuards } } });
const watch = (now, more = {}, tuning = {}) => {
  const windows = WINDOWS.map((minutes) => ({ minutes, figures: now }));
  return breachesOf({ ratios, windows, minutes: [], firing: new Map(), ...more }, tuning, NOW).map(
    ({ rule }) => rule.id,
  );
};
const tokens = (outputP95) => figures({ tokens: { outputP95 } });
const mean = (name, value) => figures({ [name]: { sum: value * 40, total: 40 } });

const CEILINGS = { prompt: { ratios: { latency: { max: 3000 }, cost: { max: 0.005 } } } };
const costing = (each, pricedTurns) => figures({ cost: { amount: each * pricedTurns, pricedTurns } });
function taking(...groups) {
  const latencies = new Array(LATENCY.size).fill(0);
  for (const [ms, turns] of groups) latencies[LATENCY.bucketOf(ms)] += turns;
  const latency = { count: groups.reduce((all, [ms, turns]) => all + ms * turns, 0), total: 200 };
  return figures({ latencies, latencyP95Ms: LATENCY.percentile(latencies, 0.95), ratios: { latency } });
}

test.each([
  ['a fifth of replies over the ceiling', taking([500, 160], [5000, 40]), CEILINGS, ['latency']],
  ['a twentieth, give or take', taking([500, 188], [5000, 12]), CEILINGS, []],
  ["all just under it, in the ceiling's own bucket", taking([2900, 200]), CEILINGS, []],
  ['all just over it', taking([3100, 200]), CEILINGS, ['latency']],
  ['twice the cost that the prompt allows', costing(0.01, 20), CEILINGS, ['cost']],
  ['a little over it, on few turns', costing(0.006, 20), CEILINGS, []],
  ['any cost, with no ceiling', costing(1, 200), {}, []],
  ['46% emoji with no range and no history', share('emoji', 46, 100), {}, ['emoji']],
  ['emoji that the guard hides', share('emoji', 30, 100, 0), { prompt: { style: { emoji_share: 0 } } }, ['emoji']],
  ['emoji within the set share', share('emoji', 50, 100), { prompt: { style: { emoji_share: 0.5 } } }, []],
  ['emoji as usual', share('emoji', 46, 100), { day: share('emoji', 450, 1000) }, []],
  ['an intended rise', share('emoji', 90, 100), { prompt: { ratios: { emoji: { intended: 'up' } } } }, []],
  ['above a stated range', share('emoji', 12, 100), { prompt: { ratios: { emoji: { max: 0.02 } } } }, ['emoji']],
  ['below a stated range', share('emoji', 2, 100), { prompt: { ratios: { emoji: { min: 0.2 } } } }, ['emoji']],
  ['too few turns', share('emoji', 19, 19), {}, []],
  ['repeats', share('repeat', 10, 20, 0), {}, ['repeat']],
  ['three of four actions refused', share('refusedAction', 3, 4), {}, ['refusedAction']],
  ['refusals as usual', share('refusedAction', 30, 200), {}, []],
  ['an ordinary stream', share('redraws', 600, 10, 80), {}, []],
  ['frames at three times the usual', share('redraws', 600, 10, 80), { day: share('redraws', 2000, 100) }, ['redraws']],
  ['replies 60% longer', tokens(160), { day: tokens(100) }, ['outputTokens']],
  ['replies 40% longer', tokens(140), { day: tokens(100) }, []],
  ['unsupported claims', figures({ unsupported: { count: 8, total: 40 } }), {}, ['unsupported']],
  ['unsupported claims just over 5%', figures({ unsupported: { count: 4, total: 50 } }), {}, ['unsupported']],
  ['two unsupported claims', figures({ unsupported: { count: 2, total: 20 } }), {}, []],
  ['a jump in drift', mean('drift', 0.6), { day: mean('drift', 0.3) }, ['drift']],
  ['drift with no history', mean('drift', 0.6), {}, []],
  ['a falling score', mean('quality', 3.5), { day: mean('quality', 4.4) }, ['quality']],
  [
    'a long incident, which is not its own baseline',
    share('emoji', 46, 100),
    { day: share('emoji', 450, 1000), firing: new Map([['emoji', 0.05]]) },
    ['emoji'],
  ],
])('%s', (_, now, more, expected) => expect(watch(now, more)).toEqual(expected));

test('what is over in the latest minute does not fire from a longer window', () => {
  const windows = [share('error', 0, 100), share('error', 200, 500)].map((one, at) => ({
    minutes: WINDOWS[at],
    figures: one,
  }));
  expect(watch(none, { windows })).toEqual([]);
});

const errorsIn = (byMinutes) =>
  Object.entries(byMinutes).map(([minutes, counts]) => ({ minutes: +minutes, figures: share('error', ...counts) }));

test('a quiet prompt is judged on six hours, while the trouble goes on', () => {
  expect(watch(none, { windows: errorsIn({ 30: [8, 8], 360: [25, 25] }) })).toEqual(['error']);
  expect(watch(none, { windows: errorsIn({ 30: [0, 8], 360: [25, 33] }) })).toEqual([]);
  expect(watch(none, { windows: errorsIn({ 360: [25, 25] }) })).toEqual([]);
});

test('an incident that has recovered is not told again when traffic dips, but a relapse is', () => {
  const recovered = new Map([['error', NOW - 10 * 60_000]]);
  expect(watch(none, { recovered, windows: errorsIn({ 5: [0, 19], 30: [60, 120] }) })).toEqual([]);
  expect(watch(none, { recovered, windows: errorsIn({ 5: [20, 20], 30: [80, 120] }) })).toEqual(['error']);
});

test('latency must stay high for five minutes', () => {
  const over = (...p95s) => ({
    minutes: p95s.map((latencyP95Ms, at) => ({
      ...figures({ latencyP95Ms }),
      start: NOW - (p95s.length - at) * 60_000,
    })),
  });
  expect(watch(none, over(2500, 2500, 2500, 2500, 2500))).toEqual(['latency']);
  expect(watch(none, over(2500, 2500, 2500, 2500))).toEqual([]);
  expect(watch(none, over(2500, 2500, 2500, 900, 2500, 2500))).toEqual([]);
  expect(watch(none, over(2500, 2500, 2500, 2500, 2500), { latency: { threshold: 3000 } })).toEqual([]);
  expect(watch(none, { ...over(2500, 2500, 2500, 2500, 2500), ...CEILINGS })).toEqual([]);
});

test('a share that stays as it was never fires, at any volume', () => {
  const names = fc.constantFrom('emoji', 'repeat', 'refusedAction', 'contextKeptOut', 'contractFailure', 'error');
  fc.assert(
    fc.property(names, fc.nat(100), fc.integer({ min: 1, max: 100_000 }), (name, percent, total) => {
      const now = share(name, Math.floor((percent * total) / 100), total);
      expect(watch(now, { day: share(name, percent * 10, 1000) })).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('the report names at most three prompts, worst first, and none that is healthy', () => {
  const lines = [0, 10, 80, 20, 40].map((errors) => ({ errors, now: share('error', errors, 200), ratios, alerts: [] }));
  expect(rankByNeed(lines, 2000).map(({ errors }) => errors)).toEqual([80, 40, 20]);
  expect(rankByNeed(lines.slice(0, 1), 2000)).toEqual([]);
  expect(rankByNeed([{ now: figures(), ratios, alerts: [ratios[0], ratios[0]] }], 2000)[0].reasons[0].en).toBe(
    'Alerts: 2 (Emoji)',
  );
});
