// The same conversation in each protocol, and under each published chat template.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ship } from '../support/ship.mjs';
import { customersOf } from './customers.mjs';
import { serveChat } from './llama.mjs';
import { startRecorder } from './recorder.mjs';
import { chatTemplate, python, script } from './setup.mjs';
import { EXAMPLES, FORCE_CALL, INTENT_SCHEMA, KNOWLEDGE, REFUND, shopPrompt, startShop } from './shop.mjs';

const FALLBACK = '{"intent":"unread"}';

let shop;
let customer;
let qwen;

beforeAll(async () => {
  [shop, qwen] = await Promise.all([startShop(), serveChat({ template: 'qwen2_5' })]);
  customer = await customersOf(shop.reins);
});
afterAll(() => Promise.all([shop.stop(), qwen.stop()]));

const render = (template, requests) =>
  JSON.parse(
    execFileSync(python(), [script('render.py'), chatTemplate(template)], { input: JSON.stringify(requests) }),
  );

function expectReply({ text, finishes, usage }) {
  expect(text).not.toBe('');
  expect(['stop', 'length']).toContain(finishes.join());
  expect(usage.prompt_tokens).toBeGreaterThan(0);
}

/** Gives the calls that Reins made. */
async function converse({ id, server, kind, path = '/v1', model }) {
  const recorder = await startRecorder(server, qwen);
  onTestFinished(recorder.stop);
  await shop.addProvider(id, recorder.url + path, kind);
  const lastSent = () => JSON.stringify(recorder.calls.at(-1).body);
  const publish = (fields) => ship(shop.reins.admin, shopPrompt(id, `${id}/${model}`, fields));
  const say = customer(id, id);

  const everything = {
    style: { emoji_share: 0 },
    constraints: [{ when: 'length > 0', text: 'Be brief.' }],
    on_repeat: 'count',
  };
  await publish({ ...everything, actions: [REFUND] });
  expectReply(await say('When will my parcel arrive?'));
  expect(lastSent()).toContain(EXAMPLES[0].output);
  expect(lastSent()).toContain(KNOWLEDGE[0].output);

  // As apps and chat channels send them: a system message of their own, a document, and two messages in a row.
  const messages = [
    { role: 'system', content: 'The customer is a member.' },
    { role: 'user', content: 'Order A100 was paid on Monday.', source: 'retrieved' },
    { role: 'user', content: '你好' },
    { role: 'user', content: 'Is there a warranty?' },
  ];
  expectReply(await say('', { messages, stream: true }));
  for (const { content } of messages) expect(lastSent()).toContain(content);
  expect(lastSent()).not.toContain(KNOWLEDGE[0].output);

  expectReply(await say('Refund order A100.', { ...FORCE_CALL, stream: true }));
  expect(lastSent()).toContain('R-7781');
  // The gate refuses the second call, and the first is now in the history.
  expectReply(await say('Refund it again.', FORCE_CALL));
  expect(shop.refundsOf(id)).toEqual([{ order: 'A100' }]);

  // No reply can meet this contract, so the model is told why and asked again.
  const contract = { schema: INTENT_SCHEMA, rules: ['length < 0'], retries: 1, fallback: { reply: FALLBACK } };
  await publish({ output_contract: contract });
  const before = recorder.calls.length;
  expect((await say('Do you sell gift cards?', { max_tokens: 30 })).text).toBe(FALLBACK);
  expect(recorder.calls).toHaveLength(before + 2);
  expect(JSON.stringify(recorder.calls[before].body)).toContain('delivery');

  await publish({ memory: { tokens: 50 }, on_repeat: 'count' });
  expectReply(await say('Which cards do you accept?'));
  await expect.poll(() => shop.summaryOf(id), { timeout: 120_000 }).toBeTruthy();
  expectReply(await say('What are your opening hours?', { stream: true }));

  expect(recorder.calls.filter(({ status }) => status >= 400)).toEqual([]);
  return recorder.calls;
}

test.each([
  { id: 'messages', kind: 'anthropic', endpoint: '/v1/messages' },
  { id: 'responses', kind: 'openai', path: '/v1/responses', endpoint: '/v1/responses' },
])('a conversation over $endpoint', async ({ endpoint, ...provider }) => {
  const calls = await converse({ server: qwen, model: 'smollm2', ...provider });
  expect(new Set(calls.map(({ path }) => path))).toEqual(new Set([endpoint]));
});

test.each([
  { template: 'qwen2_5', model: 'Qwen/Qwen2.5-7B-Instruct' },
  { template: 'qwen3', model: 'Qwen/Qwen3-8B' },
  { template: 'qwen3_5_think', model: 'Qwen/Qwen3.5-9B' },
  { template: 'qwen3_6', model: 'Qwen/Qwen3.6-35B-A3B' },
  { template: 'gemma3', model: 'google/gemma-3-4b-it' },
  { template: 'gemma4', model: 'google/gemma-4-E4B-it' },
  { template: 'llama3_1', model: 'meta-llama/Llama-3.1-8B-Instruct' },
  { template: 'mistral_nemo', model: 'mistralai/Mistral-Nemo-Instruct-2407' },
])('a conversation under the template of $model', async ({ template, ...model }) => {
  // The tiny model would never close a thought.
  const server = await serveChat({ template, parameters: ['--reasoning', 'off'] });
  onTestFinished(server.stop);
  const calls = await converse({ id: template, server, ...model });

  // llama-server mends some requests before its template sees them. vLLM does not.
  const rendered = render(
    template,
    calls.map(({ body }) => body),
  );
  expect(rendered.filter(({ error }) => error)).toEqual([]);
  expect(rendered[0].text).toContain(KNOWLEDGE[0].output);
});

describe('the templates are as strict as these tests take them to be', () => {
  const [system, user] = ['system', 'user'].map((role) => ({ role, content: 'Hello' }));
  const id = 'call_0123456789';
  const call = { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: 'f', arguments: '{}' } }] };
  const result = { role: 'tool', tool_call_id: id, content: 'Done' };

  test.each([
    ['qwen3_5_think', 'a second system message', [system, system, user], /must be at the beginning/],
    ['qwen3_6', 'a second system message', [system, system, user], /must be at the beginning/],
    ['gemma3', 'a second system message', [system, system, user], /must alternate/],
    ['gemma3', 'two user messages in a row', [user, user], /must alternate/],
    ['gemma3', 'the result of a tool', [user, call, result], /must alternate/],
    ['mistral_nemo', 'two user messages in a row', [user, user], /must alternate/],
    ['mistral_nemo', 'a long tool call id', [user, call, result], /length 9/],
  ])('%s refuses %s', (template, _what, messages, refusal) => {
    expect(render(template, [{ messages: [system, user] }, { messages }])).toEqual([
      { text: expect.stringContaining('Hello') },
      { error: expect.stringMatching(refusal) },
    ]);
  });
});
