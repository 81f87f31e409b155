import { expect, test } from 'vitest';
import type { RatioSettings } from './definition';
import { compileRules } from './rules';

function countOf(settings: Omit<RatioSettings, 'worse'>, reply: string) {
  const rules = compileRules([{ ...settings, worse: 'up', id: 'tried', number: 1 }]);
  return rules.measure({ question: '', reply, actions: [], refused: [] }, 'shop')[0]?.ratio.count;
}

test.each([
  ['{"refund": false, "text": "Hello"}', 0],
  ['```json\n[{"refund" : null}]\n```', 0],
  ['{"text": "A \\"refund\\": yes"}', 1],
  ['{"tags": ["refund", ":"]}', 1],
  ['"refund": yes', 1],
])('words are looked for in the values of %s, and not in its keys', (reply, count) => {
  expect(countOf({ words: ['refund'] }, reply)).toBe(count);
});

test('a reply that nests without end is measured as one that has no JSON', () => {
  expect(countOf({ when: 'size(json) == 1' }, '[[]]')).toBe(1);
  expect(countOf({ when: 'size(json) == 1' }, '['.repeat(20_000) + ']'.repeat(20_000))).toBe(0);
});
