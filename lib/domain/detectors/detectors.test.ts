import { expect, test } from 'vitest';
import { isRepeat, languageOf, maskPersonalData, similarity } from '.';

const ANSWER = '您好，七天内可以无理由退货，运费由我们承担。';

test.each([
  ['the same', ANSWER, ANSWER, true],
  ['the same but for punctuation and emoji', '您好!七天内可以无理由退货 运费由我们承担😊', ANSWER, true],
  [
    'the last answer again, longer',
    `${ANSWER}另外，我们还有会员活动，欢迎您随时了解更多的优惠信息和新品。`,
    ANSWER,
    true,
  ],
  [
    'again, in English',
    'As I said, you can return it within seven days. Anything else?',
    'You can return it within seven days.',
    true,
  ],
  ['a short courtesy', '好的，谢谢', '好的，谢谢', false],
  ['a short English courtesy', "You're welcome!", "You're welcome!", false],
  ['another figure', '这家酒店的标准间价格是每晚328元，含双早。', '这家酒店的标准间价格是每晚298元，含双早。', false],
  ['another answer', '您好，发票会在确认收货后三天内开出。', ANSWER, false],
])('repeat: %s', (_name, reply, earlier, repeats) => {
  expect(isRepeat(reply, ['在的', earlier])).toBe(repeats);
});

test('similarity ignores width, case and punctuation', () => {
  expect(similarity('Ｈello, World', 'hello world!')).toBe(1);
  expect(similarity(ANSWER, '七天内可以无理由退货')).toBeGreaterThan(0.6);
  expect(similarity(ANSWER, 'Where is my card?')).toBe(0);
});

test.each([
  ['我的 iPhone 15 Pro Max 坏了', 'zh'],
  ['Please ask for 王 at the desk', 'en'],
  ['ご注文ありがとうございます', 'ja'],
  ['주문해 주셔서 감사합니다', 'ko'],
  ['card_payment_fee_charged', undefined],
  ['OK', undefined],
])('the language of %s is %s', (text, language) => {
  expect(languageOf(text)).toBe(language);
});

test.each([
  ['电话13812345678。', '电话*******5678。'],
  ['+86 138 1234 5678', '+** *** **** 5678'],
  ['１３８１２３４５６７８', '*******５６７８'],
  ['call (415) 555-0132.', 'call (***) ***-0132.'],
  ['座机010-12345678', '座机***-****5678'],
  ['身份证11010519491231002X', '身份证******************'],
  ['SSN 078-05-1120', 'SSN ***-**-****'],
  ['4111 1111 1111 1111', '**** **** **** 1111'],
  ['卡号6222021234567890123', '卡号***************0123'],
  ['订单号123，电话13812345678', '订单号123，电话*******5678'],
  ['li.na@example.com', '***@example.com'],
])('masks %s', (text, masked) => {
  expect(maskPersonalData(text)).toBe(masked);
});

test.each([
  '订单号 13812345678，order id: 9876543210',
  '6120270102000314159 20270102093000',
  'pin code 560001, ¥12,345.67, 2027-01-02 10:30, 3.14159265358, 192.168.100.1234',
  '客服热线4008123123',
])('leaves %s', (text) => {
  expect(maskPersonalData(text)).toBe(text);
});
