import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLE_PROMPT } from '../../../test/support/example-prompt.mjs';
import { diffPrompts } from './diff';
import { readDocument } from './edit';

const changesAfter = (from, to) =>
  diffPrompts(readDocument(EXAMPLE_PROMPT), readDocument(EXAMPLE_PROMPT.replace(from, to)));

test.each([
  ['temperature: 0.3', 'temperature: 0.7', 'Model · temperature 0.3 → 0.7', '模型 · 温度 0.3 → 0.7', false],
  [
    'emoji_share: 0.3',
    'emoji_share: 0.07',
    'Style · emoji share 30% → 7%',
    '风格 · 可用表情的会话比例 30% → 7%',
    false,
  ],
  [
    /safety_constraints:\n.*\n/,
    '',
    'Constraint "prohibited words" removed: words 包治百病',
    '安全约束“违禁词”：删除 词语 包治百病',
    true,
  ],
  [
    '[包治百病]',
    '[根治, 包治百病]',
    'Constraint "prohibited words" · words added: 根治',
    '安全约束“违禁词” · 词语：新增 根治',
    false,
  ],
  ['customer_service, quote', 'quote, customer_service', 'Tags reordered', '标签：调整了顺序', false],
  ['You answer', 'You speak', 'Instruction changed', '指令：已修改', false],
])('%s → %s', (from, to, en, zh, loosens) => {
  expect(changesAfter(from, to)).toMatchObject([{ message: { en, zh }, loosens }]);
});

test('a comment is no change, and an inserted message is one', () => {
  expect(changesAfter('# CEL', '# rules')).toEqual([]);
  expect(changesAfter('messages:\n', 'messages:\n  - { role: system, content: First }\n')).toMatchObject([
    { kind: 'added', text: { before: '', after: 'First' } },
  ]);
});

test('no change of content goes unreported', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', 1, true, null),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('name', 'type', 'content', 'constructor'), tie('value')),
    ),
  }));
  const property = fc.property(
    value,
    value,
    (a, b) => diffPrompts({ k: a }, { k: b }).length > 0 === (canonicalize(a) !== canonicalize(b)),
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
