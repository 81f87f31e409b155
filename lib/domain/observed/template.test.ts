import { expect, test } from 'vitest';
import { seeded } from '@/bench/support/random.mjs';
import { FILLINGS, valuesFor } from '@/test/support/filled-prompts.mjs';
import { compilePrompt } from '../prompt/compile';
import { partsOf, promptFileOf } from './prompt-file';
import { deriveTemplate, type Part, valuesIn } from './template';

const derive = (texts: string[]) => deriveTemplate(texts.map((text) => ({ text })));
const shown = (parts: Part[]) => parts.map((part) => (typeof part === 'string' ? part : `‹${part.name}›`)).join('');
const filled = (parts: Part[], values: Record<string, string>) =>
  parts.map((part) => (typeof part === 'string' ? part : values[part.name])).join('');

test.each([
  ['Help ‹name› today.', ['Help Ann Lee today.', 'Help Bob Lee today.']],
  ['The customer is ‹customer_name›. Be brief.', ['The customer is . Be brief.', 'The customer is Ann. Be brief.']],
  [
    'Customer: ‹customer_name›\nOrder: ‹order_number›\nDate: ‹date›',
    ['Customer: Ann Lee\nOrder: A-1001\nDate: 2027-01-04'],
  ],
  ['Call ‹phone› or write to ‹email›.', ['Call 13812345678 or write to ann@example.com.']],
  ['Hi ‹customer_name›, we are on 13812345678.', ['Hi Ann, we are on 13812345678.', 'Hi Bob, we are on 13812345678.']],
  ['Prices hold since 2020-01-01. Your name is Max.', ['Prices hold since 2020-01-01. Your name is Max.']],
  ['City: ‹city›\nBe brief.', ['City: new york\nBe brief.', 'City: new haven\nBe brief.']],
  [
    'Sell tea.\nContext:\n‹context›\n\nAnswer briefly.',
    ['One.\n\nTwo.', 'Three.'].map((text) => `Sell tea.\nContext:\n${text}\n\nAnswer briefly.`),
  ],
  [
    'Answer well.\nContext:\n‹context›\n\nThe shop closes at six.',
    ['One.\nTwo.', 'Three.'].map((text) => `Answer well.\nContext:\n${text}\n\nThe shop closes at six.`),
  ],
  [
    'You help ‹name› with order ‹order_number›.',
    ['You help Ann Lee with order A-1001.', 'You help Ann Lee with order A-1002.'],
  ],
  ['Profile: ‹profile› Be brief.', ['Profile: {"a": 1} Be brief.', 'Profile: {"a": 2, "b": []} Be brief.']],
  [
    '你正在为‹name›服务，订单号‹order_number›。',
    ['你正在为王小明服务，订单号10001。', '你正在为李小明服务，订单号10002。'],
  ],
  [
    '客户‹customer_name›的订单，今天是‹date›。',
    ['客户张伟的订单，今天是2027年1月4日。', '客户张敏的订单，今天是2027年1月4日。'],
  ],
])('%j is found in its calls', (template, texts) => {
  const parts = derive(texts);
  expect(shown(parts)).toBe(template);
  for (const text of texts) expect(filled(parts, valuesIn(parts, text))).toBe(text);
});

test.each(Object.entries(FILLINGS))('values %s come out whole, from as few as two calls', (_way, filling) => {
  const random = seeded(3);
  const prompts = { en: 'You sell tea in a shop, and say {little}.', zh: '你是茶叶店的客服，说话要礼貌。' };
  for (let round = 0; round < 40; round++) {
    const language = round % 2 ? 'en' : 'zh';
    const values = Array.from({ length: 2 + (round % 3) }, () => valuesFor(random, language));
    if (new Set(values.map(({ name }) => name)).size < 2) continue;
    const texts = values.map((one) => filling[language](prompts[language], one));
    const parts = derive(texts);
    const hashless = (list: string[]) => list.map((value) => value.replace(/^#/, '')).sort();
    for (const [at, text] of texts.entries()) {
      expect(hashless(Object.values(valuesIn(parts, text))), text).toEqual(hashless(Object.values(values[at])));
      expect(filled(parts, valuesIn(parts, text))).toBe(text);
    }
  }
});

test('any text comes through a prompt file as it was', () => {
  const random = seeded(5);
  const pieces = [
    '{',
    '}',
    '{{',
    '}}',
    '{%',
    '%}',
    '{% raw %}',
    '{% endraw %}',
    '{{-',
    'a',
    ' ',
    '\n',
    '\r\n',
    '\t',
    '"',
    ': ',
    '#',
    '中',
  ];
  const text = () => Array.from({ length: 8 }, () => pieces[Math.floor(random() * pieces.length)]).join('');
  for (let round = 0; round < 200; round++) {
    const parts = [text(), { name: 'name' }, text()];
    const source = promptFileOf({ id: 'a', parts, model: 'main/m', settings: {}, isSlow: false });
    expect(partsOf(compilePrompt(source).prompt.messages), source).toEqual(parts);
  }
});
