import fc from 'fast-check';
import { expect, test } from 'vitest';
import { latestWithin, tokensOf } from './window';

const message = fc.record({ role: fc.constantFrom('user', 'assistant', 'tool'), content: fc.string() });

test('the window is the latest whole exchanges, within the budget unless it is only one', () => {
  const property = fc.property(fc.array(message, { maxLength: 40, size: 'max' }), fc.nat(200), (rest, budget) => {
    const history = [{ role: 'user', content: 'first' }, ...rest];
    const kept = latestWithin(history, budget);
    const exchanges = kept.filter(({ role }, index) => role === 'user' && kept[index - 1]?.role !== 'user').length;
    expect(kept).toEqual(history.slice(-kept.length));
    expect(kept[0].role).toBe('user');
    if (exchanges > 1) expect(kept.reduce((sum, one) => sum + tokensOf(one), 0)).toBeLessThanOrEqual(budget);
  });
  fc.assert(property, { seed: 1 });
});
