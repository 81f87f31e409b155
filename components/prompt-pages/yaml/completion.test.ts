import { expect, test } from 'vitest';
import { promptOutline } from '@/lib/domain/prompt/schema';
import { completeYaml } from './completion';

const choices = { model: [{ value: 'main/m' }], examples: [{ value: '售前' }], prompt: [{ value: 'voice' }] };
const variables = ['城市', '订单 编号'].map((name) => ({ scope: 'input', name }));
const offered = (before) =>
  completeYaml(before, { outline: promptOutline(), choices, variables, locale: 'en' }).options.map(
    ({ label }) => label,
  );

test.each([
  ['id: a\nmod', 'model'],
  ['model:\n  use: a/b\n  # note\n  temp', 'temperature'],
  ['model:\n  use: ', 'main/m'],
  ['model:\n  fallback: [a/b, ', 'main/m'],
  ['messages:\n- role: ', 'system'],
  ['messages:\n  - role: user\n    ', 'content'],
  ['messages:\n  - content: |\n      a: b\n      {{ inp', 'input["订单 编号"]'],
  ['messages:\n  - content: |\n      {% include "', 'voice'],
  ['messages:\n  - content: |\n      text\nsty', 'style'],
  ['examples: { corpus: ', '售前'],
  ['examples: { corpus: a, t', 'top'],
  ['safety_constraints:\n  - { type: ', 'prohibited_words'],
  ['actions:\n  - name: a\n    limits:\n      per', 'per_day'],
  ['routing_rules:\n  - condition: in', 'input.城市'],
])('after %j comes %s', (before, label) => {
  expect(offered(before)).toContain(label);
});

test('prose gets no keys', () => {
  expect(offered('messages:\n  - content: |\n      ro')).toEqual([]);
});
