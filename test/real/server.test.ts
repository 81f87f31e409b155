// What only a real server can show: its prefix cache, its context's end, and a template that opens a thought.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runApp } from '../support/apps.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt, ship } from '../support/ship.mjs';
import { customersOf } from './customers.mjs';
import { serveChat } from './llama.mjs';
import { runSandbox } from './release.mjs';
import { EXAMPLES, KNOWLEDGE, shopPrompt, startShop } from './shop.mjs';

const THOUGHT = 'Our floor is 70.';
const ANSWER = 'It is 99.';

let shop;
let servers;
let customer;

beforeAll(async () => {
  // Like vLLM with no reasoning parser: the template writes <think>, and the reply has only the closing tag.
  const grammar = `root ::= ${JSON.stringify(`${THOUGHT}\n</think>\n\n${ANSWER}`)}`;
  const thinking = {
    template: 'deepseek_r1_distill',
    longestReply: 64,
    parameters: ['--skip-chat-parsing', '--grammar', grammar],
  };
  [shop, ...servers] = await Promise.all([startShop(), serveChat({ context: 2048 }), serveChat(thinking)]);
  await shop.addProvider('chat', `${servers[0].url}/v1`);
  await shop.addProvider('messages', `${servers[0].url}/v1`, 'anthropic');
  await shop.addProvider('responses', `${servers[0].url}/v1/responses`);
  await shop.addProvider('thinking', `${servers[1].url}/v1`);
  customer = await customersOf(shop.reins);
});
afterAll(() => Promise.all([shop, ...servers].map((part) => part.stop())));

test.each([
  { app: 'openai-chat', provider: 'chat' },
  { app: 'openai-responses', provider: 'chat' },
])('the app $app runs unchanged, passed through', async ({ app, provider }) => {
  const { key } = await shop.reins.key({ provider });
  const from = new Date().toISOString();
  const printed = await runApp(app, shop.reins.url, key);
  const { items } = await ok(shop.reins.admin.get(`/turns?from=${from}`));
  expect(items.map(({ model, error }) => [model, error])).toEqual(Array(3).fill([`${provider}/gpt-4o`, null]));
  const [, second, first] = items;
  expect(printed.join('\n')).toBe([first.reply, second.reply, 'A100'].join('\n'));
});

test('over ten turns that each retrieve other rows, the history is read from the prefix cache', async () => {
  await ship(shop.reins.admin, shopPrompt('cache', 'chat/smollm2', { on_repeat: 'count' }));
  const say = customer('cache', 'regular');
  const questions = [...EXAMPLES, ...KNOWLEDGE, ...EXAMPLES].map(({ input }) => input);
  const usages = [];
  for (const [turn, question] of questions.entries())
    usages.push((await say(question, { stream: turn % 2 === 1 })).usage);

  const cached = usages.map((usage) => usage.prompt_tokens_details.cached_tokens);
  expect(cached).toHaveLength(10);
  // The last exchange is read anew, since its rows have left it. Each one before it adds to what is cached.
  for (let turn = 2; turn < 10; turn++)
    expect(cached[turn] - cached[turn - 1], `cached tokens: ${cached}`).toBeGreaterThan(10);
});

test.each(
  ['chat', 'messages', 'responses'].flatMap((provider) => [false, true].map((stream) => ({ provider, stream }))),
)(
  'a history that the model cannot hold is context_length_exceeded ($provider, streamed: $stream)',
  async ({ provider, stream }) => {
    const id = `long-${provider}-${stream}`;
    await ship(shop.reins.admin, shopPrompt(id, `${provider}/smollm2`));
    const exchange = ['user', 'assistant'].map((role) => ({ role, content: 'The lid rattles. '.repeat(20) }));
    const messages = [...Array(20).fill(exchange).flat(), { role: 'user', content: 'Is there a warranty?' }];
    await expect(customer(id, id)('', { messages, stream, reins: undefined })).rejects.toMatchObject({
      status: 400,
      code: 'context_length_exceeded',
    });
  },
);

describe('a thought that the template opened stays out of the reply', () => {
  async function expectOnlyTheAnswer(id, stream) {
    const { text, reasoning } = await customer(id, id)('How much is it?', { stream, max_tokens: undefined });
    expect([text, reasoning.trim()]).toEqual([ANSWER, THOUGHT]);
  }

  test('in a whole reply of any model', async () => {
    await ship(shop.reins.admin, shopPrompt('whole', 'thinking/ours'));
    await expectOnlyTheAnswer('whole', false);
  });

  test('in the stream of a model that is known to do so', async () => {
    await ship(shop.reins.admin, shopPrompt('known', 'thinking/deepseek-ai/DeepSeek-R1-Distill-Qwen-7B'));
    await expectOnlyTheAnswer('known', true);
  });

  test('in the stream of a model that did so in the sandbox', async () => {
    const { admin } = shop.reins;
    await savePrompt(admin, shopPrompt('learnt', 'thinking/fine-tuned'));
    const { id } = await ok(admin.post('/releases', { prompt: 'learnt', environment: 'staging' }));
    await runSandbox(admin, id, { judge: false });
    await ok(admin.post(`/releases/${id}/start`));
    await expectOnlyTheAnswer('learnt', true);
  });
});
