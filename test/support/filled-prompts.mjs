// Fills names, dates and order numbers into a system prompt, in the ways that apps do. The samples are model-made.

const NAMES = {
  en: [
    'Ann',
    'Priya Nair',
    'Tom Nair',
    'Mary Jane Watson',
    "Sean O'Brien",
    'José García',
    'Will Young',
    'Li Wei',
    'Jan van der Berg',
    'Anne-Marie Roy',
    'Dr. Okafor',
    'May Chen',
    '王芳',
    '欧阳娜娜',
  ],
  zh: [
    '张伟',
    '张敏',
    '王小明',
    '李小明',
    '欧阳娜娜',
    '高峰',
    '周杰',
    '黄丽华',
    '林先生',
    '马超',
    '何静',
    '陈晨',
    'Alice',
    'Bob Lee',
  ],
};
const LONG = { year: 'numeric', month: 'long', day: 'numeric', timeZone: 'UTC' };
const SPELLINGS = [
  (date) => date.toISOString().slice(0, 10),
  (date) => date.toISOString(),
  (date) => date.toUTCString(),
  (date) => date.toLocaleDateString('en-US', { timeZone: 'UTC' }),
  (date) => date.toLocaleDateString('en-US', LONG),
  (date) => date.toLocaleDateString('en-GB', { ...LONG, weekday: 'long' }),
  (date) => date.toLocaleDateString('zh-CN', LONG),
];
const ORDERS = [(n) => `${n}`, (n) => `ORD-2027-${n}`, (n) => `A${n}`, (n) => `#${n}`];

export const pick = (random, items) => items[Math.floor(random() * items.length)];

export const valuesFor = (random, language) => ({
  name: pick(random, NAMES[language]),
  date: pick(random, SPELLINGS)(new Date(Date.UTC(2027, 0, 1) + random() * 3e10)),
  order: pick(random, ORDERS)(10_000 + Math.floor(random() * 900_000)),
});

function inTheMiddle(text, words) {
  const at = text.includes('，') ? text.indexOf('，') : text.indexOf(' ', text.length / 2);
  return text.slice(0, at) + words + text.slice(at);
}

export const FILLINGS = {
  'at the start': {
    en: (text, { name, date, order }) =>
      `You are talking to ${name}. Today is ${date}. Their order is ${order}. ${text}`,
    zh: (text, { name, date, order }) => `你正在为${name}服务，今天是${date}，订单号${order}。${text}`,
  },
  'at the end': {
    en: (text, { name, date, order }) => `${text}\n\nCustomer: ${name}\nDate: ${date}\nOrder: ${order}`,
    zh: (text, { name, date, order }) => `${text}\n客户：${name}\n日期：${date}\n订单号：${order}`,
  },
  'mid-sentence': {
    en: (text, { name, date, order }) => inTheMiddle(text, ` for ${name} on ${date} about ${order}`),
    zh: (text, { name, date, order }) => inTheMiddle(text, `并告诉${name}在${date}下的${order}已发出`),
  },
  'with no labels': {
    en: (text, { name, date, order }) => `${name} ${date} ${text} ${order}`,
    zh: (text, { name, date, order }) => `${name} ${date}${text} ${order}`,
  },
};
