import { expect, test } from 'vitest';
import { emptyTally, figuresOf } from '../metrics/tally';
import { describeDefinition } from '../ratio-definitions/catalog';
import { rankByNeed } from './health';
import { rangesOfSteps } from './own-ratios';
import { breachesOf, endingOf } from './watch';

const MINUTE = 60_000;
const NOW = 6_000_000 * MINUTE;
const WORDS = { words: ['a'] };
const SALE = { event: 'sale', worse: 'down' };
const ratioOf = (settings) => describeDefinition({ id: 'mine', number: 1, worse: 'up', ...settings });
const counts = (count, total) => ({ ratios: { mine: { count, total, countBeforeGuards: count } } });
const observed = (settings, steps, more) => ({
  ratios: [ratioOf(settings)],
  windows: [],
  minutes: [],
  firing: new Map(),
  steps,
  ...more,
});
/** Steps of a minute, each as [minutes ago, count, total]. */
const stepsOf = (steps) =>
  steps.map(([ago, count, total]) => ({
    start: NOW - ago * MINUTE,
    end: NOW - (ago - 1) * MINUTE,
    ...counts(count, total),
  }));
const range = (mine) => ({ prompt: { ratios: { mine } } });

// biome-ignore format: one case a line
test.each([
  ['2% going to 10%', WORDS, [[700, 6, 300], [1, 15, 150]], {}, true],
  ['the same, within minutes of its first turns', WORDS, [[3, 6, 300], [1, 15, 150]], {}, true],
  ['a high share with no past', WORDS, [[1, 400, 500]], {}, false],
  ['a past too thin to say that 15% is a rise', WORDS, [[700, 0, 20], [1, 30, 200]], {}, false],
  ['a sure rise that is too small to matter', WORDS, [[700, 200, 10_000], [1, 500, 10_000]], {}, false],
  ['a rise that is over', WORDS, [[700, 6, 300], [20, 50, 100], [1, 0, 30]], {}, false],
  ['a rise that nobody meets any more', WORDS, [[700, 6, 300], [60, 50, 100]], {}, false],
  ['an intended rise', WORDS, [[700, 6, 300], [1, 50, 100]], range({ intended: 'up' }), false],
  ["a rise within the prompt's range", WORDS, [[700, 6, 300], [1, 50, 100]], range({ max: 0.6 }), false],
  ['above the range, with no past', WORDS, [[1, 8, 40]], range({ max: 0.05 }), true],
  ['a rise, where a fall is worse', { ...WORDS, worse: 'down' }, [[700, 6, 300], [1, 50, 100]], {}, false],
  ['a fall, where a fall is worse', { ...WORDS, worse: 'down' }, [[700, 150, 300], [1, 2, 40]], {}, true],
  ['a fall among turns that are still being counted', { ...WORDS, worse: 'down' }, [[700, 150, 300], [1, 2, 40]], { uncountedFrom: NOW - 1000 }, false],
  ['a move, where neither way is worse', { ...WORDS, worse: 'neither' }, [[700, 6, 300], [1, 50, 100]], {}, false],
  ['a few judged turns', { judge: 'It is rude.' }, [[900, 1, 60], [200, 3, 6], [90, 4, 6]], {}, true],
  ['a falling score', { score: 'helpful', worse: 'down' }, [[700, 270.5, 300], [1, 20.25, 40]], {}, true],
  ['conversions that may still come', SALE, [[700, 90, 300], [8, 0, 300]], range({ min: 0.2 }), false],
  ['conversions that did not', SALE, [[700, 90, 300], [15, 0, 100], [1, 0, 100]], {}, true],
  ['conversions that take hours', SALE, [[700, 90, 300], [90, 0, 300]], { delays: new Map([['mine', 180 * MINUTE]]) }, false],
  ['4% that became 1%', SALE, [[700, 80, 2000], [15, 10, 1000]], {}, true],
  ['an event that was never reported', SALE, [[700, 0, 300], [60, 0, 300]], range({ min: 0.2 }), false],
  ['an event that the app has begun to report', { event: 'a' }, [[700, 0, 900], [60, 3, 300], [1, 30, 300]], {}, false],
  ['an event that rose', { event: 'a' }, [[700, 6, 300], [1, 30, 300]], {}, true],
  ['an incident that has been told', WORDS, [[700, 6, 300], [9, 50, 100], [1, 1, 5]], { recovered: new Map([['mine', NOW - 8 * MINUTE]]) }, false],
])('%s', (_, settings, steps, more, fires) => {
  expect(breachesOf(observed(settings, stepsOf(steps), more), {}, NOW)).toHaveLength(Number(fires));
});

test('an alert goes on through a lull, and ends as recovered, quiet or with a changed limit', () => {
  const firing = new Map([['mine', 0.02]]);
  const after = (...steps) => observed(WORDS, stepsOf([[700, 6, 300], ...steps]), { firing });
  expect(breachesOf(after([20, 24, 200], [1, 0, 25]), {}, NOW)).toHaveLength(1);
  const ending = (watched) => endingOf('mine', { value: 0.07, falling: false, stated: false }, watched, NOW);
  expect(ending(after([20, 24, 200], [1, 2, 150]))).toBe('recovered');
  expect(ending(after([50, 24, 200]))).toBe('quiet');
  expect(ending(after([1, 24, 200]))).toBe('limit_changed');
});

/** The minutes until the first alert, when two steady days are followed by `minutes` at another share. */
function minutesToAlert(random, { perMinute, usual, later, minutes }) {
  const start = 2880 + Math.floor(360 * random());
  const met = [0];
  for (let minute = 0; minute < start + minutes; minute++) {
    let count = met[minute];
    for (let turn = 0; turn < perMinute; turn++) count += Number(random() < (minute < start ? usual : later));
    met.push(count);
  }
  for (let minute = start + 1; minute <= start + minutes; minute++) {
    const steps = rangesOfSteps(minute * MINUTE - 1).flatMap(({ minutes: length, from, to }) => {
      const steps = [];
      for (let at = Math.max(0, from / MINUTE); at < to / MINUTE; at += length)
        steps.push({
          start: at * MINUTE,
          end: (at + length) * MINUTE,
          ...counts(met[at + length] - met[at], length * perMinute),
        });
      return steps;
    });
    if (breachesOf(observed(WORDS, steps), {}, minute * MINUTE - 1).length) return minute - start;
  }
  return Infinity;
}

test('at 120 turns an hour, 2% going to 10% is caught within hours, and a steady share is left alone', () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const runs = (count, how) => Array.from({ length: count }, () => minutesToAlert(random, { perMinute: 2, ...how }));
  const caught = runs(10, { usual: 0.02, later: 0.1, minutes: 360 }).sort((a, b) => a - b);
  expect(caught[5]).toBeLessThan(120);
  expect(caught[9]).toBeLessThan(360);
  for (const usual of [0.02, 0.4]) expect(Math.min(...runs(1, { usual, later: usual, minutes: 1440 }))).toBe(Infinity);
});

test('a week needs work if an own ratio left its range or clearly got worse', () => {
  const none = figuresOf(emptyTally());
  const week = (count) => ({ ...none, turns: 1000, ratios: { ...none.ratios, ...counts(count, 1000).ratios } });
  const reasons = (settings, before, now, expected) =>
    rankByNeed(
      [{ before: week(before), now: week(now), ratios: [ratioOf(settings)], alerts: [], expected }],
      2000,
    ).flatMap(({ reasons }) => reasons.map(({ en }) => en));
  expect(reasons(WORDS, 20, 100)).toEqual(['mine: 10% (100 of 1000), against 2% the week before']);
  expect(reasons(SALE, 100, 0)).toHaveLength(1);
  expect(reasons(WORDS, 400, 400, range({ max: 0.1 }).prompt)).toHaveLength(1);
  for (const [settings, before, now] of [
    [WORDS, 400, 420],
    [WORDS, 100, 20],
    [SALE, 20, 100],
    [{ event: 'a' }, 0, 100],
  ])
    expect(reasons(settings, before, now)).toEqual([]);
});
