import { expect, test } from 'vitest';
import { applyEdits } from '../corpus/edits';
import { Prompt } from '../prompt/schema';
import { rowKey, runQualityGate, selectFinding } from './gate';

const rowsOf = (pairs) => pairs.map(([input, output, more], at) => ({ _id: `r${at}`, input, output, ...more }));
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function gate(pairs, { says = 'Help.', kind = 'examples', cases, ...fields } = {}) {
  const prompt = Prompt.parse({
    id: 'shop',
    model: { use: 'main/m' },
    messages: [{ role: 'system', content: says }],
    ...fields,
  });
  return { rows: rowsOf(pairs), kind, uses: [{ kind, prompt, counterpart: cases && rowsOf(cases) }], waivers: [] };
}

const INCIDENT = many(60, (at) => [`问题${at}`, `回答${at}${at < 50 ? '😊' : ''}`]);
const SHARE = { style: { emoji_share: 0.3 } };
const history = JSON.stringify([
  { role: 'user', content: '在吗' },
  { role: 'assistant', content: '在[微笑]' },
]);
const banned = { safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }] };

test.each([
  ['emoji', 'block', '50 of 60 examples have emoji; this prompt allows 30%', INCIDENT, SHARE],
  [
    'emoji',
    'block',
    '1 of 1 examples has emoji; this prompt allows none',
    [['a', 'b', { history }]],
    { style: { emoji_share: 0 } },
  ],
  ['emoji', 'block', 'allows none', INCIDENT, { says: '回答时不要使用表情。' }],
  ['emoji', 'block', 'allows none', INCIDENT, { constraints: [{ text: 'Never use emoji' }] }],
  ['emoji', 'warn', 'limits', INCIDENT, { says: '不要过多使用表情。' }],
  ['emoji', 'warn', '50 of 60 rows', INCIDENT, { ...SHARE, kind: 'knowledge' }],
  [
    'banned',
    'block',
    '"包治百病"',
    [
      ['a', '它包 治百病'],
      ['包治百病吗', '不能'],
    ],
    banned,
  ],
  ['length', 'block', 'the 5 characters', [['a', '一二三四五六']], { output_contract: { max_length: 5 } }],
  ['length', 'block', 'the 5 characters', [['a', '一二三四五六']], { says: '回答不超过5个字' }],
  ['length', 'warn', 'the 5 characters', [['a', '一二三四五六']], { says: '标题不超过5个字' }],
  ['length', 'warn', '1 of 2', many(2, (at) => [`问${at}`, '一二三'.repeat(at + 1)]), { says: '回答不超过5个字' }],
  ['language', 'block', 'not in Chinese', [['a', 'It ships on Monday']], { says: 'Always reply in Chinese.' }],
  ['language', 'warn', 'another language', [['什么时候发货', 'It ships on Monday']], {}],
  [
    'contract',
    'block',
    '1 of 2',
    [
      ['a', '{"n":1}'],
      ['b', 'one'],
    ],
    { output_contract: { format: 'json', rules: ['input.x == 1'] } },
  ],
  ['opening', 'warn', 'open with "亲，您好！"', many(6, (at) => [`问${at}`, `亲，您好！第${at}个回答。`]), {}],
  ['closing', 'warn', 'end with "Anything else?"', many(6, (at) => [`q${at}`, `Answer ${at}. Anything else?`]), {}],
  [
    'empty',
    'warn',
    '2 of 3',
    [
      ['a', ' '],
      ['', 'b'],
      ['c', 'd'],
    ],
    {},
  ],
  ['personal', 'warn', '1 of 1', [['我的电话13812345678', '好的']], {}],
  ['duplicate', 'warn', '2 of 3', many(3, () => ['在吗', '在的']), {}],
  [
    'near_duplicate',
    'warn',
    '1 of 2',
    [
      ['请问退货的运费由谁来承担', '我们。'],
      ['请问退货的运费由谁来承担呢？', '我们'],
    ],
    {},
  ],
  [
    'conflict',
    'warn',
    '2 of 3',
    [
      ['包邮吗', '包邮'],
      ['包邮吗？', '不包邮'],
      ['在吗', '在'],
    ],
    {},
  ],
  [
    'leak',
    'warn',
    '1 of 2',
    [
      ['包邮吗', '包邮'],
      ['在吗', '在'],
    ],
    { cases: [['包邮吗？', '']] },
  ],
])('%s (%s): %s', (check, severity, sentence, pairs, fields) => {
  const inspection = gate(pairs, fields);
  const { findings } = runQualityGate(inspection);
  expect(findings).toMatchObject([{ check, severity, message: { en: expect.stringContaining(sentence) } }]);
  if (!findings[0].fix) return;
  const rows = applyEdits(inspection.rows, selectFinding(inspection, { check }).edits);
  expect(runQualityGate({ ...inspection, rows }).findings).toEqual([]);
});

test.each([
  ['emoji within the share', many(10, (at) => [`问${at}`, `答${at}${at < 3 ? '😊' : ''}`]), SHARE],
  ['emoji that are only measured', INCIDENT, {}],
  ['emoji that the author allows after all', INCIDENT, { says: 'Never use emoji.', style: { emoji_share: 1 } }],
  ['a ban in a comment', INCIDENT, { says: 'Help. {% comment %}Never use emoji{% endcomment %}' }],
  ['labels as answers', many(9, (at) => [`把音量调到${at}`, 'audio_volume_up']), { ...SHARE, says: '请用中文回答。' }],
  ['a greeting that the prompt asks for', many(6, (at) => [`问${at}`, `您好！第${at}个。`]), { says: '以“您好”开头' }],
  [
    'a language with a condition',
    [['Is it sent yet', 'It ships on Monday']],
    { says: 'If they write so, reply in Chinese.' },
  ],
  [
    'questions that differ by a figure',
    [
      ['iPhone 14 Pro Max 现在还有货吗', '有'],
      ['iPhone 15 Pro Max 现在还有货吗', '有'],
    ],
    {},
  ],
  [
    'one question after different turns',
    [
      ['多少钱', '十元', { history: history.replace('[微笑]', '') }],
      ['多少钱', '哪件？'],
    ],
    {},
  ],
  ['cases without answers', [['在吗😊', '']], { ...SHARE, kind: 'cases' }],
])('finds nothing in %s', (_name, pairs, fields) => {
  expect(runQualityGate(gate(pairs, fields)).findings).toEqual([]);
});

test('a waiver covers its rows and its check, until a row changes', () => {
  const inspection = gate(
    [
      ['a', '它包治百病😊'],
      ['b', '真的包治百病'],
    ],
    { ...banned, ...SHARE },
  );
  inspection.waivers = [{ id: 'w', check: 'banned', rows: [rowKey(inspection.rows[0])] }];
  expect(runQualityGate(inspection)).toMatchObject({
    findings: [
      { check: 'emoji', rows: ['r0'] },
      { check: 'banned', rows: ['r1'] },
    ],
    waived: [{ id: 'w', count: 1 }],
  });
  expect(selectFinding(inspection, { check: 'banned' }).edits.remove).toEqual(['r1']);
  inspection.rows[0].output = '它确实包治百病';
  expect(runQualityGate(inspection)).toMatchObject({ findings: [{ check: 'banned', count: 2 }], waived: [] });
});

test('prompts that share a corpus are each held to their own length and language', () => {
  const pairs = [
    ['能退货吗', '可以退货。'],
    ['多久发货', '付款后两个工作日内从杭州发出。'],
  ];
  const uses = [
    { id: 'short', output_contract: { max_length: 4, language: 'zh' } },
    { id: 'long', output_contract: { max_length: 10, language: 'en' } },
  ].flatMap((fields) => gate(pairs, fields).uses);
  const { findings } = runQualityGate({ ...gate(pairs), uses });
  expect(findings.map(({ check, prompts, count }) => [check, ...prompts, count])).toEqual([
    ['length', 'short', 2],
    ['length', 'long', 1],
    ['language', 'long', 2],
  ]);
});
