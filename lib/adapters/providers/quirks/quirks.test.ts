import { expect, test } from 'vitest';
import { closedSchema } from './closed-schema';
import { fitCall } from './fit';
import { quirksOf } from './table';

const asked = [{ role: 'user', content: 'Hi' }];
const fitted = (kind, model, parameters, messages = asked) =>
  fitCall({ model, messages, parameters, timeout: 1 }, quirksOf(kind, model));
const sampling = { temperature: 0.3, top_p: 0.9 };
const effort = (reasoning_effort) => ({ reasoning_effort });

test.each([
  ['openai', 'gpt-4o', { ...sampling, ...effort('low'), enable_thinking: true }, sampling],
  [
    'openai',
    'gpt-5-mini',
    { ...sampling, ...effort('none'), max_tokens: 9 },
    { ...effort('minimal'), max_completion_tokens: 9 },
  ],
  ['openai', 'gpt-5.2', { ...sampling, ...effort('none') }, { ...sampling, ...effort('none') }],
  ['openai', 'gpt-6-astra', { ...sampling, ...effort('none') }, effort('low')],
  ['openai', 'o3', effort('xhigh'), effort('high')],
  ['openai', 'gpt-oss-20b', { ...sampling, top_k: 5 }, { ...sampling, top_k: 5 }],
  ['azure', 'gpt-35-turbo', sampling, sampling],
  ['anthropic', 'claude-haiku-4-5', sampling, { temperature: 0.3 }],
  ['anthropic', 'claude-haiku-4-5', { ...sampling, ...effort('low') }, effort('low')],
  ['anthropic', 'claude-sonnet-4-6', { ...effort('low'), tool_choice: 'required' }, { tool_choice: 'required' }],
  ['anthropic', 'claude-opus-4-7', { ...sampling, top_k: 5 }, {}],
  ['anthropic', 'claude-fable-5-1', { tool_choice: 'required' }, { tool_choice: 'auto' }],
  ['anthropic', 'claude-sonnet-4-20250514', { tool_choice: 'required' }, { tool_choice: 'required' }],
  ['gemini', 'gemini-3-pro-preview', effort('medium'), effort('high')],
  ['gemini', 'gemini-2.0-flash', effort('low'), {}],
  ['deepseek', 'deepseek-flash', effort('none'), { thinking: { type: 'disabled' } }],
  [
    'qwen',
    'qwen-plus',
    { enable_thinking: true, tool_choice: 'required' },
    { enable_thinking: false, tool_choice: 'required' },
  ],
])('%s %s is sent what it takes of %j', (kind, model, given, sent) => {
  expect(fitted(kind, model, given).parameters).toEqual(sent);
});

const call = (id) => ({ id, type: 'function', function: { name: 'find', arguments: '{}' } });
const acted = [
  ...asked,
  { role: 'assistant', content: null, tool_calls: [call('call_1'), call('call_2')] },
  ...['call_1', 'call_2'].map((tool_call_id) => ({ role: 'tool', tool_call_id, content: 'found' })),
];
const messagesFor = (model) => fitted('vllm', model, {}, acted).messages;

test('tool messages take the shape that a chat template allows', () => {
  const shape = ({ role, tool_calls, tool_call_id }) => tool_calls?.map(({ id }) => id).join() ?? tool_call_id ?? role;
  expect(messagesFor('meta-llama/Llama-3.1-8B').map(shape)).toEqual(['user', 'call_1', 'call_1', 'call_2', 'call_2']);
  expect(messagesFor('google/gemma-3-27b-it').map(shape)).toEqual(['user', 'assistant', 'user']);
  expect(messagesFor('gemma3').at(-1).content).toMatch(/^<operator_notes>.*found.*<\/operator_notes>$/s);
  expect(messagesFor('Mistral-Nemo').map(shape).join(' ')).toMatch(/^user (\w{9}),(\w{9}) \1 \2$/);
});

test('a closed schema describes its bounds, and keeps its order', () => {
  const properties = { why: { type: 'string', maxLength: 9 }, items: { oneOf: [{ enum: [1] }, { type: 'null' }] } };
  expect(JSON.stringify(closedSchema({ $schema: 'x', properties }))).toBe(
    '{"type":"object","properties":{"why":{"type":"string","description":"maxLength: 9"},"items":{"anyOf":[{"enum":[1]},{"type":"null"}]}},"additionalProperties":false}',
  );
});

test.each([
  { type: 'object', required: ['intent'] },
  { properties: { tags: { type: 'object' } } },
  { properties: { any: {} } },
  { allOf: [{ properties: { a: { type: 'null' } } }, { properties: { b: { type: 'null' } } }] },
  { properties: { a: { type: 'null' } }, oneOf: [{ properties: { b: { type: 'null' } } }] },
  { properties: {}, additionalProperties: { type: 'string' } },
])('%j cannot be closed', (schema) => {
  expect(closedSchema(schema)).toBeUndefined();
});
