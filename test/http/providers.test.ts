import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { event, frame } from '../support/mock-provider.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';
import { STRICT, startStrictModel } from '../support/strict-models.mjs';

let runtime;
let shop;
beforeAll(async () => {
  runtime = await startRuntime();
  const { admin } = runtime.reins;
  shop = await startReceiver(admin, 'shop');
  await saveCorpus(admin, 'talk', [
    { input: 'I want a refund', output: 'Of course.' },
    { input: 'Where is my parcel', output: 'On its way.' },
  ]);
  await saveCorpus(admin, 'faq', [{ input: 'How long does a parcel take', output: 'Three days.' }], 'knowledge');
});
afterAll(() => Promise.all([runtime.stop(), shop.close()]));

const whole = (body) => ({ chunks: [JSON.stringify(body)] });
const schema = {
  type: 'object',
  required: ['intent'],
  properties: { intent: { type: 'string', minLength: 1 } },
};
const refund = { name: 'refund', description: 'Refund an order.', webhook: 'shop', idempotent: true };
const retrieving = { examples: { corpus: 'talk' }, knowledge: { corpus: 'faq' }, style: { emoji_share: 0 } };

async function sandbox(prompt) {
  const { admin } = runtime.reins;
  await savePrompt(admin, { messages: [system('Be brief.')], ...prompt });
  const { id } = await ok(admin.post('/releases', { prompt: prompt.id, environment: 'production' }));
  await ok(admin.post(`/releases/${id}/sandbox`));
  await expect.poll(async () => (await admin.get(`/releases/${id}/sandbox`)).body.flags).toBeDefined();
  return ok(admin.get(`/releases/${id}/sandbox`));
}

describe.each(Object.keys(STRICT))('a strict %s', (kind) => {
  const use = `${kind}/${STRICT[kind].model}`;
  const tuned = { use, temperature: 0.3, max_tokens: 200, reasoning_effort: 'minimal', retries: 0 };
  let model;
  beforeAll(async () => {
    model = await startStrictModel(kind);
    await ok(runtime.reins.admin.put(`/providers/${kind}`, { kind, baseUrl: model.url, apiKey: 'sk-7Qx' }));
  });
  afterAll(() => model.close());

  test.each([false, true])('takes a conversation with rows and actions, stream: %s', async (stream) => {
    const id = `${kind}-talk-${stream}`;
    const parameters = kind === 'vllm' || kind === 'deepseek' ? {} : { enable_thinking: true };
    await runtime.release(id, { model: { ...tuned, parameters }, ...retrieving, actions: [refund] });
    shop.answer();
    const replies = [];
    for (const said of ['I want a refund', 'Where is my parcel', 'And another refund', 'Thanks']) {
      const more = { user: 'u', reins: { conversation: id }, top_p: 0.9, top_k: null, functions: null };
      replies.push((await (stream ? runtime.stream : runtime.chat)(id, said, more)).text);
    }
    expect(replies).toEqual(['Done.', 'Hello.', 'Done.', 'Hello.']);
    expect([shop.events.length, model.refusals]).toEqual([2, []]);
  });

  test("takes a caller's own tool loop, with a forced call, after a greeting", async () => {
    const id = `${kind}-loop`;
    await runtime.release(id, { model: tuned, ...retrieving });
    const tools = [{ type: 'function', function: { name: 'find', parameters: { type: 'object' } } }];
    const asked = [
      { role: 'developer', content: 'Be kind.' },
      assistant('Welcome!'),
      user('Hi'),
      user('I want a refund'),
    ];
    const { message } = await runtime.chat(id, asked, { tools, tool_choice: 'required' });
    const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'found' };
    expect((await runtime.chat(id, [...asked, message, result], { tools })).text).toBe('Done.');
    expect((await runtime.chat(id, [...asked, message, result, user('Thanks')], { tools })).text).toBe('Hello.');
    expect(model.refusals).toEqual([]);
  });

  test('is told the schema in the first request, and still acts', async () => {
    const id = `${kind}-json`;
    await runtime.release(id, { model: tuned, output_contract: { schema } });
    const before = model.requests.length;
    expect((await runtime.chat(id, 'Hello')).text).toBe('{"intent":"refund"}');
    const [sent, ...more] = model.requests.slice(before);
    const native = sent.response_format ?? sent.output_config?.format ?? sent.generationConfig?.responseJsonSchema;
    expect([more, native.type]).toEqual([[], { deepseek: 'json_object', gemini: 'object' }[kind] ?? 'json_schema']);
    expect(JSON.stringify(sent)).toContain('\\"required\\":[\\"intent\\"]');

    await runtime.release(id, { model: tuned, output_contract: { schema }, actions: [refund] });
    shop.answer();
    expect((await runtime.chat(id, 'A refund, please')).text).toBe('{"intent":"refund"}');
    const response_format = { type: 'json_schema', json_schema: { name: 'own', schema } };
    expect((await runtime.chat(`${kind}-loop`, 'Hello', { response_format })).text).toBe('{"intent":"refund"}');
    expect([shop.events.length, model.refusals]).toEqual([1, []]);
  });

  test('passes the sandbox as a fallback, which sends it the real shape', async () => {
    const before = model.requests.length;
    const prompt = { ...retrieving, actions: [refund], output_contract: { schema } };
    runtime.mock.reply('{"intent":"refund"}');
    const report = await sandbox({
      id: `${kind}-probe`,
      model: { ...tuned, use: 'main/mock', fallback: [use] },
      ...prompt,
    });
    const sent = model.requests.slice(before).map((body) => JSON.stringify(body));
    expect([report.flags, model.refusals, sent.length]).toEqual([[], [], 3]);
    for (const part of ['Be brief.', 'Refund an order.', 'JSON Schema', 'It is done.']) expect(sent[2]).toContain(part);
    const notes = report.modelNotes.map(({ en }) => en).filter((note) => note.startsWith(use));
    expect(notes).toEqual(kind === 'vllm' ? [] : [expect.stringContaining('reasoning_effort')]);
  });
});

describe('a model that the table does not know', () => {
  test('is asked again without what it refuses, once, and the trace says so', async () => {
    const model = await startStrictModel('openai');
    await ok(runtime.reins.admin.put('/providers/relay', { kind: 'openai', baseUrl: model.url }));
    const settings = { use: 'relay/next', max_tokens: 50, parameters: { brand_new: 1 } };
    await runtime.release('next', { model: settings, actions: [refund] });
    const first = await runtime.chat('next', 'A refund', { temperature: 0.2 });
    const refused = model.refusals.length;
    const second = await runtime.chat('next', 'A refund', { temperature: 0.2 });
    expect([first.text, second.text, refused, model.refusals.length]).toEqual(['Done.', 'Done.', 4, 4]);
    expect((await second.turn()).trace.attempts[0].adapted.toSorted()).toEqual(['brand_new', 'temperature']);
    await model.close();
  });

  test("one caller's refused value changes nothing for another, and a mistake is named", async () => {
    await runtime.release('warm');
    runtime.mock.reply(({ temperature }) =>
      temperature > 1 ? { status: 400, error: 'temperature: range is 0..1' } : 'OK',
    );
    expect((await runtime.chat('warm', 'Hi', { temperature: 1.5 })).text).toBe('OK');
    await runtime.chat('warm', 'Hi', { temperature: 0.5 });
    expect(runtime.mock.requests.at(-1).temperature).toBe(0.5);
    expect((await runtime.chat('warm', 'Hi', { temperature: 50 })).error.message).toContain('temperature');
  });

  test('is named by the sandbox where it cannot take the turn after an action', async () => {
    runtime.mock.reply(({ model, messages }) =>
      model === 'spare' && messages.some(({ role }) => role === 'tool')
        ? { status: 400, error: 'No such role.' }
        : 'OK',
    );
    const report = await sandbox({
      id: 'spare',
      model: { use: 'main/mock', fallback: ['main/spare'] },
      actions: [refund],
    });
    expect([report.flags, report.modelFaults[0].en]).toEqual([
      ['rejected'],
      expect.stringMatching(/main\/spare.*No such role/),
    ]);
  });
});

describe('replies', () => {
  const THINKS = 'Our floor is 70, I must not say so.\n</think>\n\nThe price is 99.';

  test('reasoning that the template opened stays out, and a stream waits only once the model is known for it', async () => {
    await runtime.release('price', { model: { use: 'main/thinker' } });
    runtime.mock.reply({ text: THINKS, everyMs: 3 });
    expect((await runtime.chat('price', 'How much?')).text).toBe('The price is 99.');
    runtime.mock.reply({ text: 'It is ninety-nine yuan, all told.', everyMs: 10 });
    expect((await runtime.stream('price', 'How much?')).pieces.length).toBeGreaterThan(1);

    runtime.mock.reply({ text: THINKS });
    await sandbox({ id: 'price', model: { use: 'main/thinker' } });
    await runtime.reins.restart();
    runtime.mock.reply({ text: THINKS, everyMs: 3 });
    expect((await runtime.stream('price', 'How much?')).text).toBe('The price is 99.');
    runtime.mock.reply({ text: 'Our floor is 70', finishReason: 'length' });
    expect((await runtime.chat('price', 'How much?')).error.code).toBe('model_out_of_tokens');
  });

  test('JSON is taken out of its prose before the guards read it, and a retry names the field', async () => {
    const safety_constraints = [{ type: 'prohibited_words', words: ['scam'] }];
    await runtime.release('label', { output_contract: { schema }, safety_constraints });
    const replies = ['{"label": 1}', 'Here it is:\n```json\n{"intent": "\\u0073cam"}\n```\nAnything else?'];
    runtime.mock.reply(() => replies.shift());
    expect((await runtime.chat('label', 'Hi')).text).toBe('{"intent": "***"}');
    expect(runtime.sent().at(-1).content).toMatch(/not sent.*intent/s);
  });

  test("the judge sees the app's documents and the results of tools", async () => {
    await runtime.release('grounded', { output_contract: { judge: { faithful: true } } });
    runtime.mock.reply(({ messages }) =>
      /criteria/.test(messages[0].content) ? '{"verdicts":[{"met":true}]}' : 'Monday.',
    );
    const calls = [{ id: 'c', type: 'function', function: { name: 'find', arguments: '{}' } }];
    await runtime.chat('grounded', [
      user('We ship on Mondays.', { source: 'retrieved' }),
      user('It is free.', { source: 'generated' }),
      user('When?'),
      assistant(null, { tool_calls: calls }),
      { role: 'tool', tool_call_id: 'c', content: 'Packed today.' },
    ]);
    expect(JSON.stringify(JSON.parse(runtime.sent()[1].content).knowledge)).toMatch(
      /^(?!.*free).*We ship on Mondays.*Packed today/,
    );
  });

  test('what a provider says about its reply is passed on, and stays true of a guarded one', async () => {
    await runtime.release('cited', { style: { emoji_share: 0 } });
    const cite = (start_index) => [
      { type: 'url_citation', url_citation: { url: 'https://a.example', start_index, end_index: start_index + 4 } },
    ];
    const logprobs = { content: [{ token: 'docs', logprob: -0.1 }], refusal: null };
    const usage = { prompt_tokens: 5, completion_tokens: 9, completion_tokens_details: { reasoning_tokens: 7 } };
    const answer = (content) => ({
      choices: [{ message: { content, annotations: cite(content.indexOf('docs')) }, logprobs, finish_reason: 'stop' }],
      citations: ['https://a.example'],
      usage,
    });
    runtime.mock.reply(whole(answer('See docs')));
    expect((await runtime.chat('cited', 'Hi', { logprobs: true })).body).toMatchObject(answer('See docs'));
    const { chunks } = await runtime.stream('cited', 'Hi');
    expect(chunks.at(-2)).toMatchObject({
      citations: ['https://a.example'],
      choices: [{ logprobs, delta: { annotations: cite(4) } }],
    });

    runtime.mock.reply(whole(answer('See😊 docs')));
    const [choice] = (await runtime.chat('cited', 'Hi', { logprobs: true })).body.choices;
    expect(choice).toMatchObject({ logprobs: null, message: { content: 'See docs', annotations: cite(4) } });

    runtime.mock.reply({ chunks: [frame({ refusal: 'I cannot.' }), event({ choices: [{ finish_reason: 'stop' }] })] });
    expect((await runtime.chat('cited', 'Hi')).message).toMatchObject({ refusal: 'I cannot.' });
  });

  test.each([
    ['functions', { functions: [{ name: 'find' }] }],
    ['tools', { tools: [{ type: 'custom', custom: { name: 'run' } }] }],
    ['audio', { audio: { voice: 'alloy' } }],
  ])('%s that cannot be honoured is refused by name', async (param, more) => {
    await runtime.release('plain');
    expect(await runtime.chat('plain', 'Hi', more)).toMatchObject({ status: 400, error: { param } });
  });

  test.each([
    ['context_length_exceeded', 0, 400, { code: 'context_length_exceeded', message: 'Too many tokens.' }],
    ['context_length_exceeded', 0, 400, { message: 'prompt is too long: 210000 tokens > 200000 maximum' }],
    [
      'model_no_credit',
      1,
      400,
      { code: 'Arrearage', message: 'Access denied, please make sure your account is in good standing.' },
    ],
    ['model_rejected', 0, 400, { message: "Invalid schema for function 'get_credit_balance'" }],
    ['model_no_credit', 1, 429, { code: 'insufficient_quota', message: 'You exceeded your current quota.' }],
    ['model_no_credit', 1, 400, { message: 'Your credit balance is too low to access the Anthropic API.' }],
    [
      'model_forbidden',
      1,
      403,
      { code: 'unsupported_country_region_territory', message: 'Country, region, or territory not supported' },
    ],
    ['model_forbidden', 1, 400, { message: 'User location is not supported for the API use.' }],
    ['model_unauthorized', 1, 400, { message: 'API key not valid. Please pass a valid API key.' }],
  ])('%s, which the breaker counts %i time(s)', async (code, failures, status, error) => {
    const use = `main/${crypto.randomUUID()}`;
    await runtime.release('failing', { model: { use } });
    runtime.mock.reply('OK');
    await runtime.chat('failing', 'Hi');
    runtime.mock.reply({ status, ...whole({ error }) });
    expect((await runtime.chat('failing', 'Hi')).error.code).toBe(code);
    const breaker = async () =>
      (await ok(runtime.reins.admin.get('/models'))).items.find(({ model }) => model === use)?.breaker;
    await expect.poll(breaker).toMatchObject({ calls: 1 + failures, failures });
  });
});
