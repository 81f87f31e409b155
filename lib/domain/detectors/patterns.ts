import type { Wording } from '../wording';

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])`;
const MONTH_NUMBER = '(?:1[0-2]|0?[1-9])';
const AMOUNT = String.raw`(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,4})?`;

/** Every repeat in these is bounded, so they take linear time. */
function builtIn(name: Wording, ...forms: string[]) {
  const regex = new RegExp(String.raw`(?<!\d)(?:${forms.join('|')})(?!\d)`, 'i');
  return { name, find: (text: string) => regex.exec(text.normalize('NFKC'))?.[0] };
}

export const BUILT_IN_PATTERNS = {
  phone: builtIn(
    { en: 'a phone number', zh: '电话号码' },
    String.raw`\+[1-9](?:[ ().-]{0,2}\d){7,13}`,
    String.raw`1[3-9]\d[ -]?\d{4}[ -]?\d{4}`,
    String.raw`\(?0\d{2,4}\)?[ -]?\d{3,4}[ -]?\d{3,4}`,
    String.raw`[48]00[ -]?(?:\d{3}[ -]?\d{4}|\d{4}[ -]\d{3})`,
    String.raw`(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}`,
    String.raw`(?<=(?:电话|热线|拨打|致电|call|phone|tel)\D{0,4})\d{5,11}`,
  ),
  date: builtIn(
    { en: 'a date', zh: '日期' },
    String.raw`\d{4}[-/.]${MONTH_NUMBER}[-/.]${DAY}`,
    String.raw`${DAY}[-/.]${DAY}[-/.]\d{4}`,
    String.raw`(?:\d{4} ?年 ?)?${MONTH_NUMBER} ?月 ?${DAY} ?[日号]`,
    '[一二三四五六七八九十]{1,2}月[一二三四五六七八九十]{1,3}[日号]',
    String.raw`\b${MONTH}\.? ${DAY}(?:st|nd|rd|th)?\b(?:,? \d{4})?`,
    String.raw`${DAY}(?:st|nd|rd|th)? (?:of )?${MONTH}\b(?! (?:be|not|have)\b)(?:,? \d{4})?`,
  ),
  money: builtIn(
    { en: 'an amount of money', zh: '金额' },
    String.raw`(?:[¥$€£₹]|\b(?:RMB|CNY|USD|EUR|GBP|HKD|Rs\.?)|人民币) ?${AMOUNT}`,
    String.raw`${AMOUNT} ?(?:[万千百亿]?(?:元|块|美元|欧元|港币)|€|(?:yuan|dollars?|euros?|RMB|CNY|USD|EUR|GBP)\b)`,
    '[一二两三四五六七八九十百千万]{1,12}(?:元|块钱)',
  ),
  email: builtIn(
    { en: 'an email address', zh: '邮箱地址' },
    String.raw`[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,5}`,
  ),
  url: builtIn({ en: 'a link', zh: '链接' }, 'https?://[!-~]{1,2000}'),
};
