import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusterTopics } from './cluster';

test('complaints about manner meet across languages, and subjects are named in their own words', () => {
  const comments = [
    ...['转人工！', 'I want a real person', '找个真人来'],
    ...['退款怎么还没到账', '退款一直没收到', '说好的退款呢', '我的退款去哪了'],
    ...['My coupon was rejected', 'Coupons never work'],
    ...['一直重复同样的话', '被重复扣了两次钱'],
  ];
  expect(clusterTopics(comments).map(({ name, members }) => [name.en, members])).toEqual([
    ['退款', [3, 4, 5, 6]],
    ['Wants a person', [0, 1, 2]],
    ['coupon', [7, 8]],
    ['Repeats itself', [9]],
    ['Other', [10]],
  ]);
});

test('each text is in exactly one topic, and each topic has a name', () => {
  const text = fc
    .array(fc.constantFrom('退款', '人工', '发票', '的', ' refund ', ' __proto__ ', '😊', '\ud83d'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(text), (texts) => {
      const topics = clusterTopics(texts);
      expect(topics.flatMap(({ members }) => members).sort((a, b) => a - b)).toEqual([...texts.keys()]);
      expect(topics.filter(({ name }) => !name.en || !name.zh)).toEqual([]);
    }),
    { seed: 1 },
  );
});
