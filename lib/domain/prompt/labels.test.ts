import { expect, test } from 'vitest';
import { labelOf } from './labels';
import { promptOutline } from './schema';

/** Each key and keyword of a JSON Schema, at any depth. */
function wordsIn(node) {
  if (!node || typeof node !== 'object') return [];
  const { properties = {}, ...rest } = node;
  const keywords = [node.const, ...(node.enum ?? [])].filter((word) => typeof word === 'string');
  const below = [...Object.values(properties), ...Object.values(rest)];
  return [...Object.keys(properties), ...keywords, ...below.flatMap(wordsIn)];
}

test('staff read every key and keyword of the prompt file in their own words', () => {
  const words = [...new Set(wordsIn(promptOutline()))];
  expect(words.length).toBeGreaterThan(100);
  expect(
    words.filter((word) => labelOf(word).zh === word),
    'Add each to LABELS, in labels.ts',
  ).toEqual([]);
});
