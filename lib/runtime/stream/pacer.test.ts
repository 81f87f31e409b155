import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createPacer, WINDOW_MS } from './pacer';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('first text goes at once, later frames a window apart, and nothing waits longer than a window', () => {
  const check = (gaps: number[]) => {
    const pushedAt = [];
    const frames = [];
    const pacer = createPacer(({ text, reasoning }) =>
      frames.push({ size: (text + reasoning).length, at: Date.now() }),
    );
    for (const gap of gaps) {
      pushedAt.push(Date.now());
      pacer.push(gap % 2 ? { text: '字' } : { reasoning: '想' });
      vi.advanceTimersByTime(gap);
    }
    vi.advanceTimersByTime(WINDOW_MS);
    expect(pacer.end()).toEqual({ text: '', reasoning: '' });
    expect(frames[0]).toEqual({ size: 1, at: pushedAt[0] });
    for (const [index, { size, at }] of frames.entries()) {
      expect(at - pushedAt.splice(0, size)[0]).toBeLessThanOrEqual(WINDOW_MS);
      if (index) expect(at - frames[index - 1].at).toBeGreaterThanOrEqual(WINDOW_MS);
    }
    expect(pushedAt).toEqual([]);
  };
  fc.assert(fc.property(fc.array(fc.nat(300), { minLength: 1, maxLength: 40 }), check), { seed: 4 });
});

test('redraws are counted before and after', () => {
  const pacer = createPacer(() => {});
  for (let frame = 0; frame < 60; frame++) {
    pacer.push({ text: '字' });
    vi.advanceTimersByTime(20);
  }
  pacer.end();
  expect(pacer.redraws(60)).toEqual({ count: 10, countBeforeGuards: 59, total: 1.32 });
});
