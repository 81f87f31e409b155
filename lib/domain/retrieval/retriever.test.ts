import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRetriever } from './retriever';

const rowsOf = (pairs) => pairs.map(([input, output], at) => ({ _id: String(at), input, output }));
const SHOP = rowsOf([
  ['退货的运费谁承担', '我们承担。'],
  ['能开发票吗', '可以，确认收货后开出。'],
  ['七天内怎么退款', '在订单页申请。'],
  ['iPhone 15 有货吗', '有的。'],
  ['How can I track my parcel?', 'Use the link in your email.'],
  ['Can I have a refund, please?', 'Within seven days.'],
  ['Store policies', 'Gift vouchers expire after twelve months, and cannot be exchanged for cash.'],
  ['', '会员积分每年十二月底清零。'],
  ['👍', 'Glad to help.'],
]);
const shop = createRetriever(SHOP);

test.each([
  ['运费', 0],
  ['你好，我上周在你们店里买了两件衣服，公司要报销，想问下能不能开发票', 1],
  ['ＩＰＨＯＮＥ15还有没有货', 3],
  ['trackng parcels', 4],
  ['我想 refund', 5],
  ['when do vouchers expire', 6],
  ['积分会清零吗', 7],
  ['👍', 8],
])('%s finds row %i', (query, at) => {
  expect(shop.search(query, 3)[0]?.row).toBe(SHOP[at]);
});

test.each(['今天天气怎么样', '你们老板是谁', 'Can I have a latte, please?', 'xyzzy plugh', '???', ' '])(
  'nothing is close to %s',
  (query) => {
    expect(shop.search(query, 3)).toEqual([]);
  },
);

test('works with one row, and with none', () => {
  expect(createRetriever(SHOP.slice(1, 2)).search('发票怎么开', 3)).toHaveLength(1);
  expect(createRetriever([]).search('发票', 3)).toEqual([]);
});

test('rows with one answer vouch for each other, but never pass the very question', () => {
  const kin = [
    'change my delivery address today',
    'change the delivery address',
    'new delivery address',
    'change delivery address please',
  ];
  const retriever = createRetriever(rowsOf([['change delivery', 'date'], ...kin.map((input) => [input, 'address'])]));
  expect(retriever.search('change my delivery', 1)[0].row.output).toBe('address');
  expect(retriever.search('Change delivery?', 1)[0].row.output).toBe('date');
});

test('near-copies give way to a row that says something else', () => {
  const copies = ['', '？', '!', '呢'].map((end) => [`退货的运费由谁承担${end}`, '我们承担。']);
  const matches = createRetriever(rowsOf([...copies, ['换货运费', '各付一半。']])).search('退货的运费由谁承担', 3);
  expect(matches.map(({ row }) => row.output)).toEqual(['我们承担。', '各付一半。', '我们承担。']);
});

test.each(['相似问法', 'similar_questions'])('a row is found, once, by the wordings in its column %s', (column) => {
  const row = {
    _id: 'x',
    input: '怎么退款',
    output: '在订单页申请。',
    [column]: '钱能还我吗|不想要了\n不想要了怎么办',
  };
  const matches = createRetriever([...SHOP, row]).search('不想要了', 5);
  expect(matches.map((match) => match.row)).toEqual([row]);
});

test('every row is found by its own question, whatever else the corpus holds', () => {
  const question = fc.string({
    unit: fc.constantFrom(...'退货运费发票的吗', ' card ', ' top ', ' the ', ' 15 '),
    minLength: 1,
  });
  fc.assert(
    fc.property(fc.array(question, { minLength: 1, maxLength: 200, size: 'max' }), (questions) => {
      const retriever = createRetriever(rowsOf(questions.map((input, at) => [input, `#${1000 + at}`])));
      const matches = retriever.search(questions[0], 5);
      expect(matches[0].score).toBeGreaterThan(0.99);
      expect(new Set(matches.map(({ row }) => row)).size).toBe(matches.length);
    }),
    { seed: 1, numRuns: 100 },
  );
});
