import { expect, test } from 'vitest';
import { compilePrompt } from './compile';
import { variablesOf } from './variables';
import { unknownVariables } from './warnings';

const compile = (content, more) =>
  compilePrompt(JSON.stringify({ id: 'a', model: { use: 'p/m' }, messages: [{ role: 'system', content }], ...more }));

test.each([
  ['Reply as {"order":{"city":"{{ input.city }}"}}', ['city']],
  ['{{ input.城市 }}/{{ input["订单 编号"] }}', ['城市', '订单 编号']],
  [
    '{% for item in input.items %}{{ item.name }}{% endfor %}{% raw %}{{ input.no }}{% endraw %}{% include "b" %}',
    ['items'],
  ],
])('the variables of %s', (content, names) => {
  expect(variablesOf([compile(content)]).map(({ name }) => name)).toEqual(names);
});

test('a name that would come out empty gets a hint', () => {
  const version = compile('{{ shop }} {{ inptu.a }} {{ input.shpo }} {% assign x = 1 %}{{ x }} {{ user.id }}', {
    input_schema: ['shop'],
    routing_rules: [{ condition: 'fact.vip && shop != "" && input.a.all(x, x > 1)', target: 'b' }],
  });
  expect(unknownVariables(version).map(({ message }) => message.en.match(/mean "(.*)"/)[1])).toEqual([
    'input.shop',
    'input',
    'shop',
    'facts',
  ]);
});
