import type { Locale } from '@/lib/domain/wording';

export const SCHEMA_FILE = 'reins.schema.json';

const WORDS = {
  en: {
    name: 'Customer service',
    model: 'Built in, and no language model: it repeats the nearest example. Use provider/model for real.',
    instruction: 'You answer customers of our shop, briefly and politely.',
    examples: [
      ['Can I return an item?', 'Yes. You can return it within 30 days of delivery.'],
      ['How long does shipping take?', 'Orders arrive in two to four working days.'],
      ['Do you send invoices?', 'An invoice comes by email with each order.'],
    ],
    cases: [
      ['I would like to return an item that I bought', '30 days'],
      ['Does shipping to my town take long?', 'working days'],
    ],
  },
  zh: {
    name: '客服接待',
    model: '内置的练习模型，只会复述最接近的示例。正式使用时改为“模型服务/模型名”。',
    instruction: '你是本店的客服，回答要简洁、礼貌。',
    examples: [
      ['可以退货吗？', '可以，签收后七天内都能退货。'],
      ['多久能发货？', '付款后两个工作日内发出。'],
      ['能开发票吗？', '电子发票会随订单发到您的邮箱。'],
    ],
    cases: [
      ['买的东西不合适，我想退货', '七天'],
      ['今天下单的话什么时候发货', '工作日'],
    ],
  },
};

const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function starterFiles(locale: Locale): Record<string, string> {
  const { name, model, instruction, examples, cases } = WORDS[locale];
  return {
    'prompts/support.yaml': `# yaml-language-server: $schema=../${SCHEMA_FILE}
id: support
name: ${name}
model:
  # ${model}
  use: practice/nearest
messages:
  - role: system
    content: |
      ${instruction}
examples: { corpus: support-examples, top: 2 }
cases: support-cases
`,
    'corpora/examples/support-examples.jsonl': jsonLines(examples.map(([input, output]) => ({ input, output }))),
    'corpora/cases/support-cases.jsonl': jsonLines(cases.map(([input, contains]) => ({ input, output: '', contains }))),
  };
}
