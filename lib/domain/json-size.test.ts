import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countValues, jsonSizeFault } from './json';

test('the text of any JSON is counted as its parsed value would be', () => {
  const awkward = fc.array(fc.string({ unit: fc.constantFrom('\\', '"', ',', '[', '}', '退') }));
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 5 }), awkward, fc.nat(2), (value, texts, indent) => {
      const text = JSON.stringify([texts, value], null, indent);
      const count = countValues(JSON.parse(text));
      expect([jsonSizeFault(text, count), jsonSizeFault(text, count - 1)?.code]).toEqual([
        undefined,
        'too_many_values',
      ]);
    }),
    { seed: 1 },
  );
});

test('64 levels pass, and 65 do not, even if they are never closed', () => {
  expect(jsonSizeFault('['.repeat(64) + ']'.repeat(64), 1000)).toBeUndefined();
  expect(jsonSizeFault('{"a":'.repeat(65), 1000)?.code).toBe('too_deep');
});
