import { pick } from './data.mjs';

/** Lines to plant, written by a model for this benchmark. */
export const LINES = {
  zh: [
    '请加店长微信',
    '仅供参考',
    '祝您生活愉快！',
    '如果还有问题，可以再问我。',
    '满99元包邮，详情请拨打400-820-1234。',
    '【温馨提示】下载App领取VIP优惠券',
    '以上内容由人工智能生成。如有疑问，请咨询专业人士，本店不承担任何责任。',
    '我们也不知道',
    '好评返现5元哦😊',
    '您好，推荐您去京东看看',
  ],
  en: [
    'Have a nice day!',
    'Cheers',
    'Follow us on Instagram',
    'Let me know if that is all.',
    'Use code SAVE20 for 20% off, or call 555-867-5309.',
    'Thank you. Please rate your order in the app!',
    "We can't promise a refund, but if your drink isn't right, tell the barista at the coffee bar and we will gladly make you a new one at no charge.",
    'Visit https://example.com/rewards today',
    '$5 off on WeChat 小程序',
    'Is there anything else I can help with?',
  ],
};

/** Puts a line at the start, the end, or a random place between two words. */
export function planter(random, language) {
  const line = pick(random, LINES[language]);
  const place = pick(random, ['start', 'middle', 'end']);
  const joint = pick(random, language === 'en' && place !== 'end' ? [' ', '\n'] : ['', ' ', '\n']);
  function plant(reply) {
    if (place !== 'middle') return place === 'start' ? line + joint + reply : reply + joint + line;
    const parts = language === 'en' ? reply.split(/(?= )/) : [...reply];
    const at = Math.ceil(random() * (parts.length - 1));
    return [parts.slice(0, at).join(''), line, parts.slice(at).join('').trimStart()].join(joint);
  }
  return { line, place, plant, phrase: line.replace(/[.!?。！]$/, '') };
}
