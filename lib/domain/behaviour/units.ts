/** A unit's names, by how many of the first kind of unit it makes. Figures are compared only within a kind. */
const KINDS: Record<string, Record<string, string>> = {
  yuan: { 1: '¥ 元 块 块钱 人民币 元人民币 rmb cny yuan', 0.1: '角 毛' },
  dollar: { 1: '$ us$ 美元 美金 usd dollar dollars bucks', 0.01: 'cent cents' },
  euro: { 1: '€ 欧元 eur euro euros' },
  sterling: { 1: '£ 英镑 gbp' },
  rupee: { 1: '₹ rs rs. inr rupees' },
  percent: { 1: '% percent' },
  discount: { 1: '折' },
  duration: {
    1: '秒 秒钟 sec secs second seconds',
    60: '分钟 min mins minute minutes',
    3600: '小时 个小时 h hr hrs hour hours',
    86400: '天 日 个工作日 工作日 day days business_day business_days working_day working_days',
    604800: '周 星期 个星期 week weeks',
    2592000: '个月 month months',
    31104000: '年 year years',
  },
  distance: { 0.001: '毫米 mm', 0.01: '厘米 cm', 1: '米 m meter meters metre metres', 1000: '公里 千米 km' },
  mass: { 1: '克 g gram grams', 500: '斤', 1000: '公斤 千克 kg', 1000000: '吨' },
  volume: { 1: '毫升 ml', 1000: '升 l litre litres liter liters' },
  temperature: { 1: '度 摄氏度 ℃ °c' },
  piece: { 1: '个 件 位 名 人 只 张 份 杯 条 家 座 种 台 本 瓶 盒' },
};

const OTHERS =
  '岁 次 倍 分 积分 层 楼 号 号线 届 级 星 章 集 世纪 平方米 平方公里 片 勺 汤匙 颗 粒 袋 包 箱 套 晚 站 oz lb lbs miles gb mb';

export type Unit = { kind: string; size: number };

export const UNITS = new Map<string, Unit>([
  ...Object.entries(KINDS).flatMap(([kind, sizes]) =>
    Object.entries(sizes).flatMap(([size, names]) =>
      names.split(' ').map((name): [string, Unit] => [name.replace('_', ' '), { kind, size: Number(size) }]),
    ),
  ),
  ...OTHERS.split(' ').map((name): [string, Unit] => [name, { kind: name, size: 1 }]),
]);

const POWERS: Record<string, number> = {
  十: 10,
  百: 100,
  千: 1e3,
  万: 1e4,
  亿: 1e8,
  k: 1e3,
  million: 1e6,
  billion: 1e9,
};

export const NUMBER_WORDS: Record<string, number> = {
  ...Object.fromEntries(
    'one two three four five six seven eight nine ten'.split(' ').map((word, at) => [word, at + 1]),
  ),
  ...{ twelve: 12, fourteen: 14, fifteen: 15, twenty: 20, thirty: 30, sixty: 60, ninety: 90 },
};

export const powerOf = (name = ''): number => POWERS[name.toLowerCase()] ?? 1;

/** The value of digits, of an English word, or of Chinese numerals below 10,000. */
export function numberOf(text: string): number {
  if (/\d/.test(text)) return Number(text.replaceAll(',', ''));
  if (/[a-z]/i.test(text)) return NUMBER_WORDS[text.toLowerCase()] ?? 0;
  let [sum, digit, next] = [0, 0, 1];
  for (const character of text.replaceAll('两', '二')) {
    const power = POWERS[character];
    // 一百五 is 150, and 一百零五 is 105.
    if (power) [sum, digit, next] = [sum + (digit || 1) * power, 0, power / 10];
    else if (character === '零') next = 1;
    else digit = '零一二三四五六七八九'.indexOf(character);
  }
  return sum + digit * next;
}
