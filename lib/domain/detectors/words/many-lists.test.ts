import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WordList } from '.';
import { canBeListed } from './fold';
import { searchLists } from './many-lists';

const textOf = (maxLength) => fc.string({ unit: fc.constantFrom(...'abAａ退款 -$%,😊'), minLength: 1, maxLength });

test('each list finds what it would find alone', () => {
  const lists = fc.array(fc.array(textOf(3).filter(canBeListed), { minLength: 1, maxLength: 3 }), { maxLength: 6 });
  fc.assert(
    fc.property(lists, textOf(12), (all, text) => {
      const alone = all.flatMap((words, at) => (new WordList(words).find(text).length ? at : []));
      expect([...searchLists(new Map(all.entries()))(text)].sort()).toEqual(alone);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
