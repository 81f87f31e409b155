import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMAT_PATTERNS } from '../behaviour/formats';
import { patternOf } from '../behaviour/quote';
import { RatioSettings } from './definition';
import { blanksOf, describeRule, type PlainRule, RULE_TESTS, type RuleRow, readRule, writeRule } from './plain-rule';
import { compileRules, type RuledTurn } from './rules';

function holds(rule: PlainRule, turn: Partial<RuledTurn>) {
  const definition = { ...RatioSettings.parse({ when: writeRule(rule) }), id: 'rule', number: 1 };
  const whole = { question: '能退款吗', reply: '好的，已为您退款。', actions: [], refused: [], ...turn };
  return compileRules([definition]).measure(whole, 'shop')[0]?.ratio.count === 1;
}

test.each<[RuleRow, Partial<RuledTurn>, Partial<RuledTurn>]>([
  [{ test: 'contains', text: '退款' }, {}, { reply: '好的' }],
  [{ test: 'lacks', text: '退款' }, { reply: '好的' }, {}],
  [{ test: 'begins', text: '好的' }, {}, { reply: '嗯，好的' }],
  [{ test: 'begins', text: 'Sure, I' }, { reply: '**SURE!** I can' }, { reply: 'Sure, it is' }],
  [{ test: 'ends', text: '退款' }, {}, { reply: '退款。再见' }],
  [{ test: 'endsExactly', text: '退款。' }, {}, { reply: '退款' }],
  [{ test: 'longer', length: '３' }, { reply: '一二三四' }, { reply: '一二三' }],
  [{ test: 'shorter', length: '03' }, { reply: '一二' }, { reply: '一二三' }],
  [{ test: 'asks', text: '退款' }, {}, { question: '你好' }],
  [{ test: 'doesNotAsk', text: '退款' }, { question: '你好' }, {}],
  [{ test: 'ran', name: 'refund' }, { actions: ['refund'] }, { actions: ['refund_status'] }],
  [{ test: 'didNotRun', name: 'refund' }, {}, { actions: ['refund'] }],
  [{ test: 'appValue', name: '城市', text: '上海' }, { input: { 城市: '上海' } }, { input: { 城市: '北京' } }],
  [{ test: 'appValue', name: 'level', text: '3' }, { facts: { level: 3 } }, {}],
  [
    { test: 'appValue', name: 'vip', text: 'true' },
    { input: { vip: [] }, facts: { vip: true } },
    { facts: { vip: false } },
  ],
  [{ test: 'replyField', name: 'intent', text: 'refund' }, { reply: '{"intent": "refund"}' }, {}],
  [{ test: 'link' }, { reply: 'See https://example.com' }, {}],
])('a row counts what it says: %j', (row, met, unmet) => {
  const rule: PlainRule = { join: 'all', rows: [row] };
  expect([holds(rule, met), holds(rule, unmet)]).toEqual([true, false]);
});

test('rows are joined by all or by any', () => {
  const rows = [
    { test: 'contains', text: '退款' },
    { test: 'ran', name: 'refund' },
  ];
  expect([holds({ join: 'all', rows }, {}), holds({ join: 'any', rows }, {})]).toEqual([false, true]);
  expect(describeRule(writeRule({ join: 'any', rows }) ?? '')).toEqual({
    en: 'The reply contains “退款”, or the action “refund” ran',
    zh: '回复包含“退款”，或者执行了动作“refund”',
  });
});

const PIECES = [
  '"',
  "'",
  '\\',
  ' && ',
  ' || ',
  ')',
  '\n',
  '\u2028',
  '\u0001',
  ' contains ',
  ' or ',
  'r',
  '{text}',
  '$&',
  '退',
  '😊',
];
const typed = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join('').trim())
  .filter(Boolean);

test('whatever is typed stays a value', () => {
  const isValue = (text: string) => {
    const rule: PlainRule = { join: 'all', rows: [{ test: 'contains', text }] };
    return holds(rule, { reply: `a${text}b` }) && !holds(rule, { reply: 'ab' });
  };
  fc.assert(fc.property(typed, isValue), { seed: 1, numRuns: 60 });
});

test('a rule is read back as rows that write it again', () => {
  const row = fc
    .record({
      test: fc.constantFrom(...Object.keys(RULE_TESTS)),
      name: typed,
      text: typed,
      length: fc.nat(999).map(String),
    })
    .map((all) => ({ test: all.test, ...Object.fromEntries(blanksOf(all.test).map((blank) => [blank, all[blank]])) }));
  const join = fc.constantFrom('all' as const, 'any' as const);
  fc.assert(
    fc.property(join, fc.array(row, { minLength: 2, maxLength: 4 }), (join, rows) => {
      const when = writeRule({ join, rows });
      fc.pre(!!when);
      const read = readRule(when ?? '');
      expect(read?.rows.map((row) => row.test)).toEqual(rows.map((row) => row.test));
      expect(read && writeRule(read)).toBe(when);
    }),
    { seed: 1 },
  );
});

test('simple rules from a file or from a finding are read too', () => {
  expect(readRule("'transfer' in actions")?.rows).toEqual([{ test: 'ran', name: 'transfer' }]);
  const closing = (text: string) => readRule(`reply.matches(r'${patternOf(text, 'closing')}')`)?.rows;
  expect(closing('请加店长微信！')).toEqual([{ test: 'ends', text: '请加店长微信' }]);
  expect(closing('Have a nice day')).toEqual([{ test: 'ends', text: 'have a nice day' }]);
  for (const pattern of Object.values(FORMAT_PATTERNS))
    expect(describeRule(`reply.matches(r'${pattern}')`)).toBeDefined();
});

test.each([
  'reply.contains("a") && reply.contains("b") || reply.contains("c")',
  'reply.contains("a") == false',
  'reply.contains(" a ")',
  'reply.contains("")',
  String.raw`reply.contains("\x41")`,
  'size(reply) > 10.5',
  '[input, facts].exists(sent, "a" in sent && string(sent["b"]) == "c")',
  'reply.matches("(?i)a.*b")',
  'facts.vip',
])('rows do not claim to state %s', (when) => expect(readRule(when)).toBeUndefined());

test('a row with an empty blank writes no rule', () => {
  expect(writeRule({ join: 'all', rows: [{ test: 'contains', text: ' ' }] })).toBeUndefined();
  expect(writeRule({ join: 'all', rows: [{ test: 'longer', length: '1 || true' }] })).toBeUndefined();
});
