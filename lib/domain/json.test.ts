import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from './json';

test('any JSON is read, however it is spaced, and prose is not', () => {
  const space = fc.constantFrom('', ' ', '\n\t');
  fc.assert(
    fc.property(space, fc.json({ maxDepth: 1 }), space, (before, json, after) => {
      expect(parseJson(before + json + after)).toEqual(JSON.parse(json));
    }),
    { seed: 1, numRuns: 500 },
  );
  for (const prose of ['', 'true enough', '12 元', '[微笑]', '"Hello," he said'])
    expect(parseJson(prose)).toBeUndefined();
});
