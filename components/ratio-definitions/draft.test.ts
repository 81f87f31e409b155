import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RatioId } from '@/lib/domain/ratio-definitions/definition';
import { countedBy, draftOf, freeIdFor } from './draft';
import { withWords } from './split-words';

test.each([
  ['a column from Excel', '京东\r\n淘宝\r\n\r\n京东\r\n', ['京东', '淘宝']],
  ['a row from Excel', 'Best Buy\t"Target"\t-\t', ['Best Buy', 'Target']],
  ['Chinese marks', '京东，淘宝、“拼多多”；天猫', ['京东', '淘宝', '拼多多', '天猫']],
  ['spaces and slashes', '京东 淘宝　天猫/抖音, 小米 SU7, 24/7', ['京东', '淘宝', '天猫', '抖音', '小米 SU7', '24/7']],
])('words are taken from %s', (_, text, words) => expect(withWords([], text)).toEqual(words));

test.each([{ words: ['您好，请加店长微信'] }, { when: "'transfer' in actions" }, { when: 'facts.vip' }])(
  'a definition that is only opened is saved as it was: %j',
  (counted) => expect(countedBy(draftOf({ id: 'one', worse: 'up', ...counted }))).toEqual(counted),
);

test('an id reads like the name, and is never one that is in use', () => {
  expect(freeIdFor('Promise of money!', [])).toBe('promise-of-money');
  expect(freeIdFor('提到竞品', ['提到竞品', '提到竞品-2'])).toBe('提到竞品-3');
  expect(['Emoji', 'New', 'constructor', '？！'].map((name) => freeIdFor(name, []))).toEqual([
    'emoji-2',
    'new-2',
    'constructor-2',
    'ratio',
  ]);
  const names = fc.string({ unit: 'binary', maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(names, (name) => RatioId.safeParse(freeIdFor(name, [])).success),
    { seed: 1 },
  );
});
