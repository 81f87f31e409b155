import { expect, test } from 'vitest';
import { countTurn, emptyTally, figuresOf } from './tally';

const turn = (latencyMs) => ({
  latencyMs,
  user: 'u',
  measures: {},
  trace: { question: '', attempts: [], verdicts: [] },
});

test('stored tallies keep their meaning', () => {
  const figures = figuresOf(Array.from({ length: 110 }, (_, at) => at));
  expect(figures).toMatchObject({ turns: 0, tokens: { input: 3, output: 4 }, feedback: { rated: 7, clicked: 13 } });
  expect(figures.ratios.emoji).toEqual({ count: 86, total: 87, countBeforeGuards: 88 });
  expect(figures.ratios.latency).toEqual({ count: 107, total: 108, countBeforeGuards: 109 });
});

test('p95 lies within a bucket of the true value, and is unknown without turns', () => {
  const tally = emptyTally();
  expect(figuresOf(tally).latencyP95Ms).toBeNull();
  for (let ms = 1; ms <= 2000; ms++) countTurn(tally, turn(ms));
  expect(figuresOf(tally).latencyP95Ms / 1900).toBeGreaterThan(1 / 1.3);
  expect(figuresOf(tally).latencyP95Ms / 1900).toBeLessThan(1.3);
});

test.each([1600, 1850, 1999, 2001, 2300])('the p95 of replies that take %i ms is on their side of 2 s', (ms) => {
  const tally = emptyTally();
  countTurn(tally, turn(ms));
  expect(figuresOf(tally).latencyP95Ms > 2000).toBe(ms > 2000);
});
