import emojiRegex from 'emoji-regex';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EmojiStripper, hasEmoji, stripEmoji } from '.';
import { WECHAT_CODES } from './wechat';

const STRIPPED = [
  ['Thanks 😊', 'Thanks'],
  ['😊 Thanks', 'Thanks'],
  ['Thanks 😊!', 'Thanks!'],
  ['Hello 👋🏽 world', 'Hello world'],
  ['Hello👨‍👩‍👧‍👦world', 'Hello world'],
  ['Done! 🎉 🎉 Next?', 'Done! Next?'],
  ['好的😊我们马上发货❤️', '好的我们马上发货'],
  ['亲，😊 已发货🇨🇳。', '亲，已发货。'],
  ['- ✅ paid\n  - 🚚 sent 😊\nbye', '- ✓ paid\n  - sent\nbye'],
  ['**✅ Paid** and **sent 🚚**', '**✓ Paid** and **sent**'],
  ['{"text": "hi 😊"}', '{"text": "hi"}'],
  ['Reply 1️⃣ or 2️⃣', 'Reply 1 or 2'],
  ['New 🫫 here', 'New here'],
  ['Nice (😊) day', 'Nice day'],
  ['您好[微笑]，已发货[玫瑰][玫瑰]', '您好，已发货'],
  ['多謝[發呆] Thanks[Smile] 好的[OK]', '多謝 Thanks 好的'],
  ['Sure :) see you ;-) bye :D', 'Sure see you bye'],
  ['thanks:) really :)))', 'thanks really'],
  ['Sorry :( we will fix it', 'Sorry we will fix it'],
  ['好的^_^ 抱歉T_T', '好的 抱歉'],
  ['谢谢O(∩_∩)O哈哈', '谢谢哈哈'],
  ['好的(｡･ω･｡)ﾉ♡马上来╮(╯▽╰)╭', '好的马上来'],
  ['抱歉(T▽T)(ㄒoㄒ)_(:з」∠)_', '抱歉'],
  ['No idea ¯\\_(ツ)_/¯', 'No idea'],
  ['Yay \\(^o^)/ (^_^)okay', 'Yay okay'],
  ['支持✅微信 ❌支付宝', '支持✓微信 ✗支付宝'],
  ['| 微信 | ✔️ |\n| 刷卡 | 🚫 |', '| 微信 | ✓ |\n| 刷卡 | ✗ |'],
  ['🈚货，明天🈶', '无货，明天有'],
  ['满1️⃣0️⃣0️⃣减🔟', '满100减10'],
  ['1️⃣50元 2️⃣80元 9️⃣🔟🔟', '1 50元 2 80元 9 10 10'],
  ['按#️⃣键', '按#键'],
  ['点击[红包]领取', '点击红包领取'],
  ['[红包]已到账[微笑]，再抢🧧', '红包已到账，再抢红包'],
  ['Tap[Gift]now', 'Tap Gift now'],
  ['买2️⃣➕1️⃣，3✖️5，杭州➡️上海', '买2+1，3×5，杭州→上海'],
  ['Shipping is🆓 for plan 🅰️', 'Shipping is FREE for plan A'],
  ['评分⭐⭐⭐，谢谢⭐', '评分★★★，谢谢'],
  ['💯%纯棉，好评💯', '100%纯棉，好评'],
  ['感谢支持🍵欢迎再来，谢谢您的支持[玫瑰]', '感谢支持欢迎再来，谢谢您的支持'],
  ['温馨提示：📢\n点击👉这里', '温馨提示：\n点击→这里'],
  ['We ❤️ tea, 我们❤️您。✅', 'We love tea, 我们爱您。'],
  ['满1️⃣99减2️⃣0，¥💯，满[666]减50', '满199减20，¥100，满666减50'],
  ['199👉99元，设置▶️账号\n👉下单', '199→99元，设置→账号\n下单'],
  ['价格📉了，销量🔺5%，生意兴隆📈', '价格↓了，销量↑5%，生意兴隆'],
  ['五⭐好评，评分：⭐', '五★好评，评分：★'],
  ['明天到货❓', '明天到货？'],
  ['[发]货了，[咖啡]买一送一，恭喜[发]', '发货了，咖啡买一送一，恭喜'],
  ['回复[OK]确认，感谢您的回复😊，欢迎购买🛒', '回复OK确认，感谢您的回复，欢迎购买'],
  ['已发货📦请查收，包邮配送🚚', '已发货请查收，包邮配送'],
];

/** No rule can say these in words. */
const NEEDED = [
  '下单送🎁',
  '🚭房间',
  '支持🍎手机',
  '附赠一束🌹',
  '🍎5元 🍌3元',
  '点击❤️收藏',
  '颜色：🔴🔵',
  'Tap the ⚙️ to begin',
  '可以发往🇯🇵',
  'Sent by ✈️',
  '1️⃣0元购',
  '辣度：🌶️🌶️🌶️',
  '推荐指数🌟🌟🌟🌟',
  '🔴款有货，🐱粮和🍓味缺货',
  'S码🟢 M码🔴',
  '🇯🇵直邮',
  '买🍎送🍌',
  '🍎手机不支持',
  '回复👍确认',
  '请在【🌹】处留言',
  '加🛰详聊',
];

const ORDINARY = [
  '© 2026 Acme™ ® #1 at 10:30, 3:0, 1:3',
  'See https://example.com/a_(b)?x=D&y=:/ or C:\\Users and D:/data',
  '[订单号] [1] [x] [TODO] [Gift](https://example.com) list[OK] a[666]',
  '8) eighth\nB) second\n(a) first (b) second (i) (ii) (x) （一）(1) x) last',
  '(see item 8) and (plan B) (size: 3) (:',
  'for (;;) { a[:3]; b[1:]; c[i][:]; f(x, y); g(_, _); h(*a); }',
  'for (let i = 0; i < n; ) i += 1; while (x) y = (\n1)',
  '{"a":[1,2],"b":{"c":[]},"d":[666],"e":":"}',
  'Type `:)` for a smile.\n```\nx = [Smile] ^_^\n```',
  '温度(°C)，误差(±5°)，(x^2)，(a_b)，(α, β)，(ω)，(ε > 0)，(A・B)，(*)，(...)，(+/-)，(2×3×4)，(____)，(*.*)',
  '答案:D，电话:(010)12345678，价格:$5，数量 x3，比例 =3，备注:(周一休息)',
  'children aged <3, in <3 days, Adobe XD, T_TABLE, a^^b, foo_o_o, T-Test',
  '→ ← ✓ ✔ ★★★☆☆ ▶ ● ■ ① ℃ ♀ ⚠ № §',
  'コーヒー(ホット)とピアノ (да) (네) می‌خواهم',
  'Trailing spaces stay  \nand  so do double ones ',
];

test.each(STRIPPED)('strips %s', (text, plain) => {
  expect(hasEmoji(text)).toBe(true);
  expect(stripEmoji(text)).toBe(plain);
  expect(hasEmoji(plain)).toBe(false);
});

test.each(NEEDED)('keeps the picture that stands for a word in %s', (text) => {
  expect(stripEmoji(`${text} 😊`)).toBe(text);
});

test.each(ORDINARY)('leaves %s', (text) => {
  expect(hasEmoji(text)).toBe(false);
  expect(stripEmoji(text)).toBe(text);
});

test('strips or spells out every WeChat code, and every single Unicode emoji but a prohibition sign', () => {
  const singles = Array.from({ length: 0x1fb00 - 0xa9 }, (_, at) => String.fromCodePoint(0xa9 + at)).filter((one) =>
    /\p{Emoji}/u.test(one),
  );
  const qualified = singles.map((one) => `${one}\uFE0F`).filter((one) => emojiRegex().test(one));
  expect(qualified.length).toBeGreaterThan(1300);
  const left = [...WECHAT_CODES, ...qualified].map((one) => stripEmoji(`好${one}的`)).filter((text) => text !== '好的');
  expect(left.length).toBeLessThan(80);
  expect(left.filter(hasEmoji).map((text) => [...text][1])).toEqual([...'📵🚭🚯🚱🚳🚷']);
});

const pieces = fc.oneof(
  fc.constantFrom(...STRIPPED.map(([text]) => text), ...NEEDED, ...ORDINARY),
  fc.constantFrom(
    ...' \n`:;=-()[]^_<>3DoOxXTQm*#1,"\'\\/!好ω･ﾉノ送：⭐🔟🍎🧧💯😊❤©🏽\uFE0F\u200D\u20E3',
    '[微笑]',
    '[OK]',
    '[红包]',
    '1️⃣',
    '```',
    '(^_^)',
    '  ',
  ),
  { arbitrary: fc.constantFrom(...' :;-()^_oD😊'), weight: 3 },
);

test('a stream gives the same text however it is cut', () => {
  fc.assert(
    fc.property(
      fc.array(pieces, { maxLength: 14 }),
      fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1 }),
      (parts, sizes) => {
        const text = parts.join('');
        const stripper = new EmojiStripper();
        let out = '';
        for (let at = 0, turn = 0; at < text.length; turn++) {
          const end = at + sizes[turn % sizes.length];
          out += stripper.push(text.slice(at, end));
          at = end;
        }
        expect(out + stripper.end()).toBe(stripEmoji(text));
        expect(stripper.found).toBe(stripEmoji(text) !== text);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['您好', '您好'],
  ['Hello', 'Hello'],
  ['It costs 12', 'It costs 12'],
  ['请看[订', '请看[订'],
  ['Yes (see', 'Yes (see'],
  ['价格（含税', '价格（含税'],
  ['您好[微', '您好'],
  ['Sure :', 'Sure'],
])('of %s, a stream sends %s at once', (text, sent) => {
  expect(new EmojiStripper().push(text)).toBe(sent);
});
