import { afterEach, expect, test, vi } from 'vitest';
import { simulatedActions } from './simulated';

afterEach(() => vi.useRealTimers());

test('a simulation has every limit of production, and its windows slide', async () => {
  vi.useFakeTimers();
  const actions = simulatedActions();
  const action = { name: 'coupon', limits: { every: 60_000, total_per_day: 3 } };
  let order = 0;
  const ask = async (user) =>
    (await actions.claim({ action, turnContext: { user }, once: { values: [order++] } })).denied ?? 'claimed';

  expect([await ask('ann'), await ask('ann'), await ask('bob')]).toEqual(['claimed', 'throttled', 'claimed']);
  vi.advanceTimersByTime(61_000);
  expect([await ask('ann'), await ask('eve')]).toEqual(['claimed', 'total_limit']);
});
