import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS } from '../time';
import { spend, spendAhead } from './budget';

test('however often it is asked, a day never exceeds its budget, and the evening still gets some', () => {
  fc.assert(
    fc.property(fc.integer({ min: 24, max: 2000 }), (perDay) => {
      let budget = { perDay, day: 0, used: 0, dueAt: 0 };
      const calls = [];
      for (let now = 20_000 * DAY_MS; now < 20_002 * DAY_MS; now += 60_000)
        for (let next = spend(budget, now); next; next = spend(budget, now)) {
          budget = next;
          calls.push(now / DAY_MS - 20_000);
        }
      expect(calls.filter((day) => day < 1)).toHaveLength(perDay);
      expect(calls.filter((day) => day >= 1).length).toBeLessThanOrEqual(perDay);
      expect(calls.some((day) => day > 0.8 && day < 1)).toBe(true);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('calls that cannot wait leave some for the rest of the day, which is then spread more thinly', () => {
  const morning = 20_000.25 * DAY_MS;
  let budget = { perDay: 1000, day: 0, used: 0, dueAt: morning };
  for (let next = budget; next; next = spendAhead(1 / 2)(budget, morning)) budget = next;
  expect(budget.used).toBe(625);
  let last = 0;
  for (let now = morning; now < 20_001 * DAY_MS; now += 60_000)
    for (let next = spend(budget, now); next; next = spend(budget, now)) [budget, last] = [next, now];
  expect(budget.used).toBe(1000);
  expect(last / DAY_MS - 20_000).toBeGreaterThan(0.9);
});
