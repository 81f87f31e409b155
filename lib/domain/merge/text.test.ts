import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeEdits } from './text';

const base = 'a\nb\nc\nd\n';

test('edits of different lines are both kept, even side by side', () => {
  expect(mergeEdits({ base, mine: 'first\na\nB\nc\nd\n', theirs: 'a\nb\nC\nd\nlast\n' }, () => 'mine')).toEqual({
    text: 'first\na\nB\nC\nd\nlast\n',
    clashes: [],
  });
});

test('edits of one line clash, and the choice covers that line only', () => {
  const texts = { base, mine: 'a\nmine\nc\nD\n', theirs: 'a\ntheirs\nc\nd\n' };
  expect(mergeEdits(texts, () => 'theirs')).toEqual({
    text: 'a\ntheirs\nc\nD\n',
    clashes: [{ mine: 'mine', theirs: 'theirs' }],
  });
});

test('an edit merged with no edit, or with itself, is that edit', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'c', '+x', ''), { minLength: 1 })
    .map((lines) => `${lines.join('\n')}\n`);
  const property = fc.property(text, text, (base, mine) => {
    for (const theirs of [base, mine])
      expect(mergeEdits({ base, mine, theirs }, () => 'theirs')).toEqual({ text: mine, clashes: [] });
  });
  fc.assert(property, { seed: 1 });
});
