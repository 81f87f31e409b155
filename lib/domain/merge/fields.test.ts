import { expect, test } from 'vitest';
import { mergeFormFields } from './fields';

function merge(base, mine, theirs, choice: 'mine' | 'theirs' | 'both' = 'mine') {
  const asked = [];
  const choose = ({ path }) => asked.push(path.join('.')) && choice;
  return { merged: mergeFormFields({ base, mine, theirs }, { prose: ['notes'], choose }), asked };
}

test.each([
  ['fields', { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 }],
  ['the same change', { a: 1 }, { a: 2 }, { a: 2 }, { a: 2 }],
  ['nested keys', { p: { a: 1, b: 1 } }, { p: { b: 1 } }, { p: { a: 1, b: 1, c: 1 } }, { p: { b: 1, c: 1 } }],
  ['names', { n: ['a', 'b'] }, { n: ['a', 'b', 'c'] }, { n: ['b', 'd'] }, { n: ['b', 'd', 'c'] }],
  ['lines', { notes: 'a\nb\nc' }, { notes: 'A\nb\nc' }, { notes: 'a\nb\nc\nd' }, { notes: 'A\nb\nc\nd' }],
  ['a switch that was never set', { n: 1 }, { n: 2, on: false }, { n: 1, on: true }, { n: 2, on: true }],
])('keeps both changes to %s without a question', (_, base, mine, theirs, merged) => {
  expect(merge(base, mine, theirs)).toEqual({ merged, asked: [] });
});

test('asks where both changed one thing, and never mixes two lists of numbers', () => {
  const sides = [{ p: { steps: [1, 5] } }, { p: { steps: [1, 10] } }, { p: { steps: [2, 5] } }] as const;
  expect(merge(...sides, 'theirs')).toEqual({ merged: sides[2], asked: ['p.steps'] });
  expect(merge({ notes: '' }, { notes: 'mine' }, { notes: 'theirs' }, 'both').merged).toEqual({
    notes: 'theirs\nmine',
  });
});
