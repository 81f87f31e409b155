import { findPersonalData } from '../detectors/personal';
import { namesIn, readPrompt } from './reading';
import { BEFORE_ORDER } from './slots';
import { announcesPerson } from './spans';
import { FIELDS, PASSAGES } from './words';

const CHINESE_LABELS = Object.entries({
  city: '城市',
  address: '地址',
  company: '公司',
  store: '门店|店铺',
  product: '商品|产品',
  plan: '套餐',
  level: '等级',
  status: '状态',
  balance: '余额',
  amount: '金额|价格',
  question: '问题',
  history: '历史|记录',
  profile: '档案|画像|信息',
  context: '上下文|资料|文档|知识库?|参考|片段',
}).map(([name, label]) => [name, new RegExp(`(?:${label})[是为：:】\\s]*$`)] as const);

const LABEL = new RegExp(
  `\\b((?:(?:customer|user|order|account|product|delivery) )?(?:${FIELDS}|${PASSAGES})|[a-z]+(?:_[a-z]+)+)(?: is| are)?[\\s:=>*"'\\]#]*$`,
  'i',
);

function labelOf(before: string): string | undefined {
  const english = before.match(LABEL)?.[1]?.toLowerCase().replace(/[ -]/g, '_');
  return english ?? CHINESE_LABELS.find(([, label]) => label.test(before))?.[0];
}

/** A name for a variable, from the words before it and the values that it had. */
export function nameOfValue(literal: string, values: string[]): string {
  const before = literal.slice(-60);
  const filled = values.filter(Boolean).slice(0, 10);
  const readings = filled.map((value) => readPrompt(value.slice(0, 200).replace(/^#/, '')));
  const mostly = (holds: (reading: (typeof readings)[number]) => unknown) =>
    2 * readings.filter(holds).length > readings.length;
  const is = (kind: string) => mostly(({ tokens }) => tokens[0]?.kind === kind && tokens.length <= 2);
  const label = labelOf(before);

  if (is('date')) return label?.includes('date') ? label : 'date';
  for (const kind of ['time', 'email', 'url']) if (is(kind)) return kind;
  if (label === 'today' || label === 'date' || /(?:今天|日期)[是为：:]?$/.test(before)) return 'date';
  const order = before.match(BEFORE_ORDER)?.[0];
  if (is('code') && order)
    return /order|订单|单号/i.test(order)
      ? 'order_number'
      : label && !/^(?:number|id)$/.test(label)
        ? label
        : 'reference';
  if (mostly(({ text }) => text.length < 24 && findPersonalData(text, ['phone']).length)) return 'phone';
  if (is('code'))
    return label ?? (mostly(({ text }) => /\d{4}/.test(text) && !/[.,]/.test(text)) ? 'order_number' : 'number');
  if (is('block')) return label ?? 'data';
  const isShort = mostly(({ text }) => text.length <= 40);
  if (isShort && announcesPerson(before)) return 'customer_name';
  if (label) return label;
  if (!isShort) return 'context';
  return !/["“「《]$/.test(before) && readings.some((reading) => namesIn(reading)[0]?.start === 0) ? 'name' : 'value';
}

export const isPersonsName = (variable: string) =>
  /^(?:(?:customer|user|first|last|full|nick)_?)?name(?:_\d+)?$|^(?:customer|user)$/.test(variable);
