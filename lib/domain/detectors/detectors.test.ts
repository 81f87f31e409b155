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
  ['帮我查下快递 13912345678', '帮我查下快递 *******5678'],
  ['加我vx13912345678', '加我vx*******5678'],
  ['1.13912345678 2.张三', '1.*******5678 2.张三'],
  ['1.张三 2.13912345678 3.北京', '1.张三 2.*******5678 3.北京'],
  ['电话 139.1234.5678', '电话 ***.****.5678'],
  ['139 - 1234 - 5678', '*** - **** - 5678'],
  ['139\u30001234\u30005678', '***\u3000****\u30005678'],
  ['1391 234 5678', '**** *** 5678'],
  ['（+86）13912345678', '（+**）*******5678'],
  ['电话是64431558或者64431559，01066159026', '电话是****1558或者****1559，*******9026'],
  ['13912345678vx同号', '*******5678vx同号'],
  ['13912345678-13812340000', '*******5678-*******0000'],
  ['13912345678@qq.com', '***@qq.com'],
  ['ID11010519491231002X', 'ID******************'],
  ['1.4111111111111111', '1.************1111'],
  ['4111.1111.1111.1111', '****.****.****.1111'],
  ['"card:\\n4111111111111111"', '"card:\\n************1111"'],
  ['li.na@example.com', '***@example.com'],
])('masks %s', (text, masked) => {
  expect(maskPersonalData(text)).toBe(masked);
});

test.each([
  '订单号 13812345678，order id: 9876543210',
  '6120270102000314159 20270102093000',
  'pin code 560001, ¥12,345.67, 2027-01-02 10:30, 3.14159265358, 192.168.100.1234',
  '客服热线4008123123',
  '快递 7312345678，快递单号 13912345678，SF13912345678，YT1391234567890',
  '{"order_id":"6123456789","at":1798914000000,"score":0.13912345678,"total":13912345678.5}',
  '¥139.99 1399.00 159.1234 100080 1.3.9.12345678 a13912345678f0',
])('leaves %s', (text) => {
  expect(maskPersonalData(text)).toBe(text);
});
