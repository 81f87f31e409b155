import fc from 'fast-check';
import { expect, test } from 'vitest';
import { link } from '../../bundle/link';
import { compileDocument } from '../compile';
import { mustacheMessages } from '../mustache';
import { compileTemplate, renderNodes } from './template';

const NAMES = ['a', '城市', '订单 编号', 'size', 'first', '__proto__', 'constructor', 'toLiquid'];
const name = fc.constantFrom(...NAMES);
const piece = fc.oneof(
  fc.constantFrom(
    'text',
    ' \n ',
    '{"k":',
    '}',
    '售后😊',
    '{{ input.a | raw }}',
    '{{ input.a.a }}',
    '{{ question.size }}',
  ),
  fc.constantFrom('{{- input.a -}}', '{{ input.a | upcase }}', '{{ "x" }}', '{{ input[0] }}', '{{ other.a }}'),
  name.map((each) => `{{ input["${each}"] }}`),
);
const input = fc.array(fc.tuple(name, fc.jsonValue({ maxDepth: 1 }))).map(Object.fromEntries);

test('a flat template is filled in as Liquid would fill it', () => {
  const check = fc.property(fc.array(piece, { maxLength: 4 }), input, (pieces, given) => {
    const template = compileTemplate(pieces.join(''));
    const scope = { input: given, question: '在吗' };
    expect(template.render(scope)).toBe(renderNodes(template.nodes, scope));
  });
  fc.assert(check, { seed: 1, numRuns: 1000 });
});

test.each([
  ['{{ input.size }}', ''],
  ['{% if input.size %}yes{% endif %}{{ input.shirt.size }}', ''],
  ['{{ input.list.size }} {{ input.word.size }} {{ input.shirt | size }}', '2 3 1'],
])('a missing size is missing, and lists and text still have one: %s', (source, text) => {
  expect(compileTemplate(source).render({ input: { list: [1, 2], word: 'abc', shirt: { colour: 'red' } } })).toBe(text);
});

const promptOf = (id, ...contents) =>
  compileDocument({ id, model: { use: 'a/b' }, messages: contents.map((content) => ({ role: 'system', content })) });
const linked = (content) => link([promptOf('p', content), promptOf('voice', 'One {{ input.a }}', 'Two')]).get('p');

test('fragments are written out', () => {
  const { content } = linked('{% include "voice" %}!').messages[0];
  expect(content.flat()).toEqual(['One ', { root: 'input', name: 'a' }, '\n\nTwo!']);
  expect(content.render({ input: { a: 0 } })).toBe(renderNodes(content.nodes, { input: { a: 0 } }));
});

test.each([
  [
    '{"city":"{{ input.城市 }}"} {{ input["订单 编号"] }} {{ input.size }}',
    '{"city":"{{城市}}"} {{订单 编号}} {{size}}',
  ],
  ['{% include "voice" %}', 'One {{a}}\n\nTwo'],
])('as Mustache: %s', (source, content) => {
  expect(mustacheMessages(linked(source))).toEqual([{ role: 'system', content }]);
});

test.each([
  '{% if input.a %}x{% endif %}',
  '{{ input.a | upcase }}',
  '{{ input.a.b }}',
  '{{ input["a.b"] }}',
  '{{ input["#a"] }}',
  '{{ facts.a }}',
  '{% raw %}{{a}}{% endraw %}',
  '{ {{- input.a }}',
])('Mustache would read this otherwise, so it is refused: %s', (source) => {
  expect(() => mustacheMessages(linked(source))).toThrow('Message 1 of "p" uses more than plain');
});
