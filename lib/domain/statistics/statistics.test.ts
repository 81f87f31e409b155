import fc from 'fast-check';
import { expect, test } from 'vitest';
import { abTable } from './ab-table';
import { differenceInDifferences } from './difference-in-differences';
import { logAboveLimit } from './evidence';
import { logLikelihood } from './likelihood';
import { meanDifference } from './mean-difference';
import { MetricEvidence } from './metric-evidence';
import { signTest } from './sign-test';

const choose = (n, k) => (k ? (choose(n - 1, k - 1) * n) / k : 1);
const cell = fc
  .record({ n1: fc.nat(40), n0: fc.nat(40) })
  .chain((units) =>
    fc.record({ n1: fc.constant(units.n1), n0: fc.constant(units.n0), x1: fc.nat(units.n1), x0: fc.nat(units.n0) }),
  );

test('the likelihood equals its definition', () => {
  const property = fc.property(cell, fc.constantFrom(0.01, 0.5, 1, 1.2, 10), ({ n1, n0, x1, x0 }, ratio) => {
    const weight = (k) => (k > n1 ? 0 : choose(n1, k) * choose(n0, x1 + x0 - k) * ratio ** k);
    const all = Array.from({ length: x1 + x0 + 1 }, (_, k) => weight(k)).reduce((sum, term) => sum + term);
    expect(logLikelihood({ n1, n0, x1, x0 }, ratio)).toBeCloseTo(Math.log(weight(x1) / all), 8);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('it neither overflows nor underflows on a huge, lopsided block', () => {
  const block = { n1: 50_000, n0: 50_000, x1: 40_000, x0: 100 };
  expect(logLikelihood(block, 10)).toBeGreaterThan(logLikelihood(block, 1));
  expect(logLikelihood(block, 1)).toBeGreaterThan(-Infinity);
});

test('one event in the canary of an even block multiplies the harm by the mean of 2ψ/(1+ψ)', () => {
  const evidence = new MetricEvidence();
  evidence.add({ n1: 7, n0: 7, x1: 1, x0: 0 });
  expect(Math.exp(evidence.logHarm)).toBeCloseTo((12 / 11 + 6 / 5 + 4 / 3 + 8 / 5 + 20 / 11) / 5, 10);
});

test('a surge in both arms is no evidence of safety', () => {
  const evidence = new MetricEvidence();
  evidence.add({ n1: 300, n0: 300, x1: 2, x0: 2 });
  const before = evidence.logSafe(0.01);
  evidence.add({ n1: 900, n0: 900, x1: 300, x0: 300 });
  expect(evidence.logSafe(0.01)).toBe(before);
});

test('swapping the arms mirrors the table, and its interval agrees with its p-value', () => {
  const property = fc.property(fc.array(cell, { maxLength: 3 }), (cells) => {
    const table = abTable(cells);
    const mirror = abTable(cells.map(({ n1, n0, x1, x0 }) => ({ n1: n0, n0: n1, x1: x0, x0: x1 })));
    expect(mirror.p).toBeCloseTo(table.p, 8);
    expect((table.oddsRatioLow ?? 1) * (mirror.oddsRatioHigh ?? 1)).toBeCloseTo(1, 5);
    expect(table.oddsRatioLow > 1 || (table.oddsRatioHigh ?? 2) < 1).toBe(table.p < 0.05);
  });
  fc.assert(property, { seed: 6, numRuns: 50 });
});

test.each([
  [0, 5],
  [1, 7],
  [2, 9],
  [3, 10],
  [4, 12],
  [5, 13],
])('against %i better cases, a regression takes %i worse', (better, worse) => {
  expect([worse - 1, worse].map((count) => signTest({ worse: count, better }).regression)).toEqual([false, true]);
});

test('the sign test holds on thousands of cases', () => {
  expect(signTest({ worse: 2500, better: 2499 }).pWorse).toBeCloseTo(0.5, 6);
});

test('a difference in differences takes out the shared trend, and needs all four cells', () => {
  const cells = {
    treatedBefore: [20, 100],
    treatedAfter: [50, 100],
    controlBefore: [10, 100],
    controlAfter: [20, 100],
  } as const;
  expect(differenceInDifferences(cells)).toMatchObject({
    estimate: expect.closeTo(0.2),
    se: expect.closeTo(Math.sqrt(0.0066), 8),
  });
  expect(differenceInDifferences({ ...cells, controlBefore: [0, 0] })).toBeNull();
});

test('means and limits need more than a few conversations', () => {
  const arm = (count, mean) => ({ count, sum: count * mean, squares: count * (mean ** 2 + 1) });
  expect(meanDifference([[arm(5, 4), arm(5, 3)]])).toBeNull();
  expect(meanDifference([[arm(500, 3), arm(500, 3)]]).p).toBe(1);
  expect(meanDifference([[arm(500, 3.5), arm(500, 3)]])).toMatchObject({
    difference: 0.5,
    low: expect.closeTo(0.5 - Math.sqrt((1062.5 / 999) * 350 * Math.log(1400)) / 250, 8),
  });
  expect(
    [logAboveLimit(2, 3, 0.3), logAboveLimit(300, 1000, 0.3), logAboveLimit(60, 100, 0.3)].map(
      (log) => log > Math.log(100),
    ),
  ).toEqual([false, false, true]);
});
