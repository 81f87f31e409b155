import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE_MS } from '../time';
import { ceilTo, coveringRollups, floorTo, stepFor } from './rollups';

test('a cover has no gap, no overlap and only whole rollups', () => {
  const time = fc.integer({ min: 1.79e12, max: 1.8e12 });
  fc.assert(
    fc.property(time, fc.integer({ min: 1, max: 4e9 }), (from, length) => {
      let reached = floorTo(from, 1);
      for (const stretch of coveringRollups(from, from + length)) {
        expect(stretch.from).toBe(reached);
        expect([stretch.from, stretch.to].map((edge) => edge % (stretch.minutes * MINUTE_MS))).toEqual([0, 0]);
        reached = stretch.to;
      }
      expect(reached).toBe(ceilTo(from + length, 1));
    }),
    { seed: 1 },
  );
});

test.each([
  [60, 1],
  [1440, 15],
  [7 * 1440, 60],
  [30 * 1440, 360],
  [365 * 1440, 2880],
])('a chart of %i minutes has steps of %i', (minutes, step) => {
  expect(stepFor(0, minutes * MINUTE_MS)).toBe(step);
});
