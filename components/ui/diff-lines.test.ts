import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from './diff-lines';

const textOf = (line) => line.pieces.map(({ text }) => text).join('');

test('an inserted line and one changed Chinese word are all that is marked', () => {
  const rules = Array.from({ length: 39 }, (_, index) => `第 ${index} 条规则`);
  const lines = diffLines(['七天内可退货', ...rules].join('\n'), ['你是客服', '十五天内可退货', ...rules].join('\n'));
  const changed = lines.filter(({ kind }) => kind !== 'same');
  expect(changed.map((line) => [line.kind, textOf(line)])).toEqual([
    ['removed', '七天内可退货'],
    ['added', '你是客服'],
    ['added', '十五天内可退货'],
  ]);
  const marks = changed.map(({ pieces }) => textOf({ pieces: pieces.filter(({ marked }) => marked) }));
  expect(marks).toEqual(['七', '', '十五']);
});

test('both texts can be read back from their diff', () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom(...'退货七天 ab😊'), minLength: 1 }));
  const check = fc.property(lines, lines, (before, after) => {
    const diff = diffLines(before.join('\n'), after.join('\n'));
    expect(diff.filter(({ kind }) => kind !== 'added').map(textOf)).toEqual(before);
    expect(diff.filter(({ kind }) => kind !== 'removed').map(textOf)).toEqual(after);
  });
  fc.assert(check, { seed: 1 });
});
