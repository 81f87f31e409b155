const GOODS =
  '衬衫 外套 跑鞋 背包 耳机 台灯 水杯 键盘 床单 雨伞 围巾 手表 相机 书桌 牙刷 风扇 地毯 帐篷 茶具 音箱'.split(' ');
const KINDS =
  '黑色 白色 加厚 轻便 儿童 新款 防水 折叠 进口 定制 大号 小号 联名 复古 旅行 家用 户外 礼盒 限量 基础 夏季 冬季 商务 运动 迷你'.split(
    ' ',
  );
const ASKS = (
  '什么时候发货 可以退货吗 怎么开发票 有没有优惠 能改地址吗 保修多久 尺寸怎么选 运费是多少 支持分期吗 还有库存吗 ' +
  '怎么清洗 是什么材质 能换颜色吗 物流到哪了 少了配件怎么办 可以自提吗 有使用说明吗 能加急吗 降价补差吗 包装破了怎么办'
).split(' ');

const subject = (n) => `${KINDS[Math.floor(n / 20) % 25]}${GOODS[n % 20]}`;
const ask = (n) => ASKS[Math.floor(n / 500) % 20];

/** No two requests are the same, and none is a row of the corpus. */
export const question = (n) => `你好，我想问下${subject(n * 7919)}${ask(n * 7919)}？订单号 ${100_000 + n}`;

export const knowledge = () =>
  Array.from({ length: 10_000 }, (_, n) => ({
    input: `${subject(n)}${ask(n)}`,
    output: `关于${subject(n)}${ask(n)}，请按第 ${n} 条店铺规则处理，客服会在一个工作日内跟进。`,
  }));

/** 500 words. Some start as the questions and the reply do, so the matcher has work to do. */
const words =
  '包治 包赚 正品假 最低 绝对 永久 全网 感恩返 派发 订制假 国家级 无效退 稳赚 特效 秒杀 根治 顶级 唯一 首选 万能'
    .split(' ')
    .flatMap((start) => KINDS.map((end) => start + end));

export const guardedPrompt = (id, more) => ({
  id,
  model: { use: 'mock/mock', retries: 0 },
  messages: [{ role: 'system', content: '你是一家网店的客服。回答要简短、准确、有礼貌。' }],
  style: { emoji_share: 0.3 },
  safety_constraints: [{ type: 'prohibited_words', words }],
  ...more,
});

const SURNAMES = [...'王李张刘陈杨赵吴孙朱'];
const GIVEN_NAMES = '伟 芳 娜 秀英 敏 静 丽 强 磊 军 洋 勇 艳'.split(' ');

/** An app's own system prompt, of about this many bytes, with one customer's name, date and order filled in. */
export function appPrompt(bytes) {
  const rules = Array.from(
    { length: bytes / 100 },
    (_, n) => `顾客问到${subject(n * 37)}${ask(n * 523)}时，先查看店铺规则，再简短地答复。`,
  );
  const text = `你是一家网店的客服。${rules.join('')}`;
  return (n) =>
    `${text}\n客户：${SURNAMES[n % 10]}${GIVEN_NAMES[n % 13]}，日期：2027-01-${10 + (n % 19)}，订单号：A${100_000 + n}`;
}
