import { expect, test } from 'vitest';
import { Breaker } from './breaker';

function after(...runs: [string, number][]) {
  const breaker = new Breaker();
  for (const [outcome, times] of runs) for (let n = 0; n < times; n++) breaker.record(outcome, 0, 0);
  return breaker;
}

test.each([
  ['too few calls', after(['failed', 19]), true, true],
  ['under 3% failing', after(['ok', 200], ['failed', 6]), true, true],
  ['over 3% failing', after(['ok', 100], ['failed', 5]), false, true],
  ['a run of failures among mostly good calls', after(['ok', 100], ['failed', 50]), false, true],
  ['most failing, but it has just answered', after(['failed', 50], ['ok', 1]), false, true],
  ['slow', after(['slow', 50]), false, true],
  ['most failing', after(['ok', 5], ['failed', 15]), false, false],
])('%s: called with a fallback, and as a last resort', (_, breaker, withFallback, asLastResort) => {
  expect([breaker.admits(1, false), breaker.admits(1, true)]).toEqual([withFallback, asLastResort]);
});

test('it probes one call at a time, reopens on a failure and closes after three successes', () => {
  const breaker = after(['failed', 20]);
  expect([breaker.state(4999), breaker.state(5000)]).toEqual(['open', 'half_open']);
  expect([breaker.admits(5000, false), breaker.admits(5000, false)]).toEqual([true, false]);
  breaker.record('failed', 5000, 5100);
  expect(breaker.state(10_000)).toBe('open');
  for (const now of [10_100, 10_101, 10_102]) {
    expect([breaker.state(now), breaker.admits(now, false)]).toEqual(['half_open', true]);
    breaker.record('ok', now, now);
  }
  // Its old failures no longer count against it.
  breaker.record('failed', 10_103, 10_103);
  expect(breaker.state(10_103)).toBe('closed');
});

test('a last resort is probed every second, and one success lets everything through', () => {
  const breaker = after(['failed', 20]);
  expect([999, 1000, 1001, 2000].map((now) => breaker.admits(now, true))).toEqual([false, true, false, true]);
  breaker.record('ok', 2000, 2100);
  expect([breaker.admits(2100, true), breaker.admits(2100, true)]).toEqual([true, true]);
});

test('failures are forgotten after five minutes', () => {
  const breaker = after(['failed', 19]);
  breaker.record('failed', 310_000, 310_000);
  expect(breaker.state(310_000)).toBe('closed');
});

test('it closes once the model has not been called for five minutes', () => {
  const breaker = after(['failed', 20]);
  expect([breaker.state(299_000), breaker.state(300_000)]).toEqual(['half_open', 'closed']);
});
