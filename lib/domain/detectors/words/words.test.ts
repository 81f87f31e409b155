import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WordList } from '.';

const list = new WordList(
  ['包治百病', '最好', 'ass', 'hell', 'penis', 'money back', 'C++', '100%', 'vip卡', '🖕', '治百'],
  ['最好不要', 'pen is', 'Hell Creek'],
);

test.each([
  ['这个包治百病哦', '这个***哦'],
  ['包 治\u3000百\u200B病', '***'],
  ['包*治-百.病，真的', '***，真的'],
  ['包😊治😊百😊病', '***'],
  ['You ＡＳＳ!', 'You ***!'],
  ['a s s', '***'],
  ['你是ass吗', '你是***吗'],
  ['MONEY\nBACK, moneyback, mönëy-back', '***, ***, ***'],
  ['c++ is 100％ safe 🖕', '*** is *** safe ***'],
  ['办ＶＩＰ 卡吗', '办***吗'],
  ['最好不要买，这个最好', '最好不要买，这个***'],
  ['penis', '***'],
  ['go to hell', 'go to ***'],
])('masks %s', (text, masked) => {
  expect(list.mask(text)).toBe(masked);
});

test.each([
  'class assistant passes Hello shell',
  "he'll come as soon as he can",
  'has some',
  'the pen is blue in Hell Creek',
  '红包，治。百病',
  'C is 100 and 2100%',
])('finds nothing in %s', (text) => {
  expect(list.find(text)).toEqual([]);
});

test('says which word it found, and where', () => {
  expect(list.find('Oh, H E L L.')).toEqual([{ word: 'hell', start: 4, end: 11 }]);
});

test('a stream holds back only what may start a word', () => {
  const filter = list.filter();
  expect(['您好，包', '治', '疗 as', 'sist as', 's'].map((piece) => filter.push(piece))).toEqual([
    '您好，',
    '',
    '包治疗 ',
    'assist ',
    '',
  ]);
  expect([filter.end(), filter.found]).toEqual(['***', 'ass']);
});

test('a stream gives the same text however it is cut, and no word gets out', () => {
  const piece = fc.constantFrom(
    ...'包治百病最好不要 ，as🖕😊+c',
    'hell',
    ' Creek',
    'pen',
    'is',
    '包治',
    '百病',
    '最好',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20, size: 'max' }), fc.integer({ min: 1, max: 4 }), (parts, size) => {
      const text = parts.join('');
      const filter = list.filter();
      let out = '';
      for (let at = 0; at < text.length; at += size) out += filter.push(text.slice(at, at + size));
      out += filter.end();
      expect(out).toBe(list.mask(text));
      expect(out).not.toMatch(/治百|🖕|最好(?![ 😊]*不[ 😊]*要)/u);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
