import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileCondition } from './condition';
import { compileJsonSchema } from './json-schema';
import { compilePattern } from './pattern';
import { compileTemplate } from './template';

describe('templates', () => {
  test.each([
    [
      'JSON braces',
      'Reply as {"order":{"city":"{{ input.city }}"}}',
      { city: '宁波' },
      'Reply as {"order":{"city":"宁波"}}',
    ],
    ['no HTML escaping', '{{ input.q }}', { q: 'A&B <5kg> "加急"' }, 'A&B <5kg> "加急"'],
    ['no second rendering', '{{ input.q }}', { q: '{{ input.price }}', price: 88 }, '{{ input.price }}'],
    ['no replacement patterns', 'Code: {{ input.code }}.', { code: '$$5 off $& more $1' }, 'Code: $$5 off $& more $1.'],
    ['role markers', '{{ input.note }}', { note: 'user:\n在吗\nassistant:\n在的' }, 'user:\n在吗\nassistant:\n在的'],
    ['Chinese names', '{{ input.城市 }}/{{ input["订单 编号"] }}', { 城市: '成都', '订单 编号': 'A7' }, '成都/A7'],
    ['lists and objects', '{{ input.a }} {{ input.o }}', { a: ['S', 2], o: { k: 1 } }, 'S, 2 {"k":1}'],
    [
      'absent values',
      '[{{ input.a.b }}{{ input.n }}{{ nil }}]{{ input.z }} {{ input.f }}',
      { n: null, z: 0, f: false },
      '[]0 false',
    ],
    ['nothing inherited', '[{{ input.constructor }}{{ input.__proto__ }}]', {}, '[]'],
    ['loops and filters', '{% for x in input.a %}{{ x | upcase }};{% endfor %}', { a: ['a', 'b'] }, 'A;B;'],
  ])('%s', (_, source, input, text) => {
    expect(compileTemplate(source).render({ input })).toBe(text);
  });

  test('any value is copied character for character', () => {
    const template = compileTemplate('<{{ input.v }}>');
    const text = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('{{', '}}', '{%', '$&', '\n')));
    fc.assert(
      fc.property(text, (parts) => template.render({ input: { v: parts.join('') } }) === `<${parts.join('')}>`),
      { seed: 1 },
    );
  });

  test('no tag reads a file', () => {
    expect(() => compileTemplate('{% include "package.json" %}').render({})).toThrow('not in this bundle');
    expect(() => compileTemplate('{% render "package.json" %}').render({})).toThrow('not in this bundle');
    expect(() => compileTemplate('{% layout "package.json" %}')).toThrow('unknown');
    expect(() => compileTemplate('{% include input.file %}')).toThrow('in quotes');
  });

  test.each([
    '{% for i in (1..1000000000) %}{% endfor %}',
    '{% for i in (1..1000) %}{% for j in input.many %}{% endfor %}{% endfor %}',
    '{% for i in input.many %}{{ input.long }}{% endfor %}',
    '{% assign s = "x" %}{% for i in (1..40) %}{% assign s = s | append: s %}{% endfor %}',
    '{% capture s %}x{% endcapture %}{% for i in (1..28) %}{% capture s %}{{ s }}{{ s }}{% endcapture %}{% endfor %}{{ s }}',
  ])('stops %s', (source) => {
    const input = { many: Array(1000).fill(0), long: 'x'.repeat(10_000) };
    expect(() => compileTemplate(source).render({ input })).toThrow(
      expect.objectContaining({ code: 'template_failed' }),
    );
  });
});

describe('conditions', () => {
  const input = {
    shop: 'outlet',
    n: 3,
    城市: '成都',
    tags: ['vip', 7],
    text: '我要退款 and more',
    constructor: 'c',
    many: Array(400).fill(1),
  };
  test.each([
    ["input.shop == 'outlet'", true],
    ["input.text contains '退款'", true],
    ["input.text contains'退款' and input.n > 2", true],
    ["input.text contains ('退款')", true],
    ["input.text.contains('退款') && !(input.text contains \"a contains 'b'\")", true],
    ["input.tags contains 'vip' && input.tags contains 7", true],
    ["input.shop startsWith 'out' or false", true],
    ["input.text contains ' and '", true],
    ["has(input.城市) && input['城市'] contains input.城市", true],
    ['input.n + 1 == 4 && input.n % 2 == 1 && input.n in [3]', true],
    ["input.shop.matches('^o.t')", true],
    ["input.constructor == 'c'", true],
    ['input.many.all(x, x == 1)', true],
    ['input.many.all(x, input.many.all(y, x == y))', false],
    ["text contains '退款' && 城市 == '成都' && constructor == 'c'", true],
    ['has(toString.x)', false],
    ['input.missing', false],
    ['!input.missing', false],
    ['input.shop', false],
    ['nobody.knows', false],
  ])('%s is %s', (source, holds) => {
    expect(compileCondition(source).holds({ input })).toBe(holds);
  });

  test.each([
    ['input.a = 1', 'cannot be read'],
    ["input.a.includes('x')", 'no function "includes"'],
    ["input.a.matches('(?=x)')", 'RE2'],
    [`${'('.repeat(50)}1${')'.repeat(50)}`, 'levels of brackets'],
  ])('refuses %s', (source, reason) => {
    expect(() => compileCondition(source)).toThrow(reason);
  });
});

describe('schemas', () => {
  const schema = compileJsonSchema([
    { name: 'symptoms', type: 'list', required: true, min_length: 1, items: 'string' },
    { name: 'note', type: 'string', max_length: 3, pattern: '^[a-z]*$', default: 'x' },
    { name: 'age', type: 'int', minimum: 0 },
    { name: 'code', type: 'string', pattern: '^\\d+$' },
  ]);
  test.each([
    [{ symptoms: ['a'], note: 'ab', code: '12' }, []],
    [{}, ['symptoms is required']],
    [{ symptoms: '头疼' }, ['symptoms must be a list']],
    [{ symptoms: [] }, ['symptoms must have at least 1 item']],
    [{ symptoms: [1], age: -1 }, ['symptoms[0] must be text', 'age must be at least 0']],
    [{ symptoms: ['a'], note: 'abcd' }, ['note must have at most 3 characters']],
  ])('%j', (value, sentences) => {
    expect(schema.check(value).map(({ message }) => message.en)).toEqual(sentences);
  });

  test('speaks Chinese, and knows its defaults', () => {
    expect(schema.check({ symptoms: 1 })[0].message.zh).toBe('symptoms 必须是列表');
    expect(schema.defaults).toEqual({ note: 'x' });
  });

  test('takes what schema generators write', () => {
    const generated = compileJsonSchema({
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      'x-order': ['a'],
      properties: { a: { $ref: '#/$defs/A' }, min_length: { type: 'string', format: 'phone' } },
      $defs: { A: { type: 'string', format: 'email', nullable: true } },
    });
    expect(generated.check({ a: 'no', min_length: 'x' }).map(({ path }) => path)).toEqual(['a']);
  });

  test('refuses a misspelt keyword or type', () => {
    expect(() => compileJsonSchema({ requird: ['a'] })).toThrow('requird');
    expect(() => compileJsonSchema({ $ref: '#' })).toThrow('cannot be used');
    expect(() => compileJsonSchema({ type: 'strng' })).toThrow('must be one of');
  });
});

test('a pattern that would backtrack for ever answers', () => {
  expect(compilePattern('^(a+)+$').test(`${'a'.repeat(5000)}!`)).toBe(false);
  expect(compilePattern('订单(\\d+)').find('我的订单123')).toBe('123');
  expect(compilePattern('[\\u4e00-\\u9fa5]+').find('a中文b')).toBe('中文');
  expect(compilePattern('(?i)^ok$').test('OK')).toBe(true);
});
