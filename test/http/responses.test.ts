import fs from 'node:fs';
import path from 'node:path';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import fc from 'fast-check';
import OpenAI from 'openai';
import { zodTextFormat } from 'openai/helpers/zod';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { obedient } from '../support/bot.mjs';
import { startDatabaseProxy } from '../support/database-proxy.mjs';
import { tablesHolding } from '../support/leftovers.mjs';
import { DONE, frame } from '../support/mock-provider.mjs';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';
import { STRICT, startStrictModel } from '../support/strict-models.mjs';

let rt;
let app;
let openai: OpenAI;
beforeAll(async () => {
  rt = await startRuntime();
  app = await rt.reins.key({ provider: 'main' });
  openai = new OpenAI({ baseURL: `${rt.reins.url}/v1`, apiKey: app.key, maxRetries: 0 });
  await rt.release('support');
});
beforeEach(() => rt.mock.reply('OK'));
afterAll(() => rt.stop());

const post = (body, headers?) => app.post('/v1/responses', { model: 'gpt-4o', input: 'Hi', ...body }, headers);
const create = (model, input, more = {}) => ok(post({ model, input, ...more }));
const lastSent = () => ({ ...rt.mock.requests.at(-1) });
const dialogue = () => rt.sent().filter(({ role }) => role !== 'system');
const WEATHER = { type: 'function', name: 'weather', parameters: { type: 'object', properties: {} }, strict: false };
const callOf = (id, given = '{}') => ({ id, type: 'function', function: { name: 'weather', arguments: given } });
const resultOf = (id, content) => ({ role: 'tool', tool_call_id: id, content });
const PHOTO = 'data:image/png;base64,AAAA';

describe('a call', () => {
  test("sends nothing upstream for the SDKs' defaults", async () => {
    const unset = { previous_response_id: null, conversation: null, prompt: null, text: null, temperature: null };
    const defaults = { include: [], tools: [], tool_choice: 'auto', parallel_tool_calls: true, truncation: 'disabled' };
    const response = await openai.responses.create({
      ...{ model: 'gpt-4o', input: 'Hi', background: false, store: true, metadata: { order: '7' } },
      ...unset,
      ...defaults,
    } as never);
    expect(lastSent()).toEqual({ model: 'gpt-4o', messages: [user('Hi')] });
    expect(response).toMatchObject({
      ...{ object: 'response', status: 'completed', model: 'gpt-4o', output_text: 'OK', metadata: { order: '7' } },
      usage: { input_tokens: 20, output_tokens: 10, total_tokens: 30 },
    });
  });

  test('keeps what the app set', async () => {
    const schema = { type: 'object', properties: {} };
    await create(
      'local',
      [
        { role: 'developer', content: 'Rules' },
        user([
          { type: 'input_text', text: 'Look' },
          { type: 'input_image', image_url: PHOTO, detail: 'low' },
          { type: 'input_file', filename: 'a.pdf', file_data: 'data:application/pdf;base64,AA' },
        ]),
        { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: 'Hm' }] },
        { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text: 'Wait' }] },
        ...['a', 'b'].map((id) => ({ type: 'function_call', call_id: id, name: 'weather', arguments: '{}' })),
        { type: 'function_call_output', call_id: 'a', output: 'sun' },
        { type: 'function_call_output', call_id: 'b', output: [{ type: 'input_text', text: 'rain' }] },
      ],
      {
        ...{ instructions: 'Be kind.', temperature: 0.2, max_output_tokens: 50, user: 'ann', vendor_option: 1 },
        ...{ tools: [{ ...WEATHER, strict: true }], tool_choice: { type: 'function', name: 'weather' } },
        ...{ parallel_tool_calls: false, include: ['message.output_text.logprobs'], top_logprobs: 2 },
        text: { format: { type: 'json_schema', name: 'out', schema, strict: true }, verbosity: 'low' },
        reasoning: { effort: 'high', summary: 'auto' },
      },
    );
    expect(lastSent()).toEqual({
      ...{ model: 'local', temperature: 0.2, max_tokens: 50, user: 'ann', vendor_option: 1, verbosity: 'low' },
      ...{ parallel_tool_calls: false, reasoning_effort: 'high', logprobs: true, top_logprobs: 2 },
      tools: [{ type: 'function', function: { name: 'weather', parameters: schema, strict: true } }],
      tool_choice: { type: 'function', function: { name: 'weather' } },
      response_format: { type: 'json_schema', json_schema: { name: 'out', schema, strict: true } },
      messages: [
        system('Be kind.'),
        system('Rules'),
        user([
          { type: 'text', text: 'Look' },
          { type: 'image_url', image_url: { url: PHOTO, detail: 'low' } },
          { type: 'file', file: { filename: 'a.pdf', file_data: 'data:application/pdf;base64,AA' } },
        ]),
        assistant('Wait', { tool_calls: [callOf('a'), callOf('b')], reasoning_content: 'Hm' }),
        resultOf('a', 'sun'),
        resultOf('b', 'rain'),
      ],
    });
  });

  test.each([
    [{ tools: [WEATHER, { type: 'web_search' }] }, 'tools.1.type', 'web_search'],
    [{ tool_choice: { type: 'file_search' } }, 'tool_choice.type', 'file_search'],
    [{ input: [user('Hi'), { type: 'computer_call_output' }] }, 'input.1.type', 'computer_call_output'],
    [{ input: [user([{ type: 'input_video' }])] }, 'input.0.content.0.type', 'input_video'],
    [{ input: [user([{ type: 'input_image', file_id: 'file-1' }])] }, 'input.0.content.0.file_id', 'image_url'],
    [{ input: [user([{ type: 'input_file', file_url: 'x' }])] }, 'input.0.content.0.file_url', 'file_data'],
    [{ input: [{ role: 'robot', content: 'Hi' }] }, 'input.0.role', 'assistant'],
    [{ input: [{ type: 'function_call_output', output: '' }] }, 'input.0.call_id', 'call_id'],
    [{ input: 'x'.repeat(1_000_001) }, 'input', '1,000,000'],
    [{ input: [] }, 'input', 'no new message'],
    [{ model: 'support', input: [] }, 'input', '"input"'],
    [{ background: true }, 'background', 'not supported'],
    [{ truncation: 'auto' }, 'truncation', 'disabled'],
    [{ conversation: 'conv_1' }, 'conversation', 'previous_response_id'],
    [{ messages: [user('Hi')] }, 'messages', 'use input'],
    [{ dry_run: true }, 'dry_run', 'reins'],
    [{ prompt: { id: 'support', version: '2' } }, 'prompt.version', 'release'],
    [{ prompt: { id: 'gpt-4o' } }, 'prompt.id', 'No prompt'],
    [{ previous_response_id: `resp_${'0'.repeat(32)}` }, 'previous_response_id', 'not found'],
    [{ previous_response_id: 'resp_\0' }, 'previous_response_id', 'not found'],
    [{ input: [{ id: 'msg_1' }, user('Hi')] }, 'input.0.id', 'not found'],
  ])('is refused by name, case %#', async (body, param, words) => {
    const before = rt.mock.requests.length;
    const { status, body: answer } = await post(body);
    expect([400, 404]).toContain(status);
    expect(answer.error).toMatchObject({ param, message: expect.stringContaining(words) });
    expect(rt.mock.requests.length).toBe(before);
  });

  test('names a prompt with variables, and is under its guards', async () => {
    const input_schema = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };
    await rt.release('greeter', {
      input_schema,
      messages: [system('Greet {{ input.name }}.')],
      style: { emoji_share: 0 },
    });
    rt.mock.reply('Hello 😊');
    const prompt = { id: 'greeter', variables: { name: { type: 'input_text', text: 'Ann' } } } as const;
    const { data, response } = await openai.responses.create({ prompt, input: 'Hi' }).withResponse();
    expect([data.model, data.output_text, response.headers.get('x-reins-arm')]).toEqual(['greeter', 'Hello', 'live']);
    expect(rt.sent()[0].content).toContain('Greet Ann.');
    expect((await post({ prompt: { id: 'greeter' } })).body.error.param).toBe('prompt.variables.name');
  });

  test('is replayed under its idempotency key, as the same response', async () => {
    const [first, second] = [
      await ok(post({}, { 'idempotency-key': 'k' })),
      await ok(post({}, { 'idempotency-key': 'k' })),
    ];
    expect(second).toEqual(first);
    const continuing = async () =>
      post({ previous_response_id: (await ok(post({}))).id }, { 'idempotency-key': 'branch' });
    expect([(await continuing()).status, (await continuing()).status]).toEqual([200, 422]);
    expect((await post({ store: false }, { 'idempotency-key': 'k' })).status).toBe(422);
  });
});

describe('a reply', () => {
  const withoutIds = (response) =>
    JSON.parse(JSON.stringify({ ...response, created_at: 0 }).replaceAll(response.id.slice(5), ''));

  test('is the same response, streamed, whole and fetched again', async () => {
    const pieces = fc.array(fc.constantFrom('a', '你好', '\n\n', '"', '😊', 'data: x', '\\'), { maxLength: 4 });
    const script = fc.record({
      deltas: pieces,
      reasoning: fc.constantFrom('', 'Hm', '想\n想'),
      toolCalls: fc.subarray([callOf('a', '{"city":"北京"}'), callOf('b')]),
      finishReason: fc.constantFrom('stop', 'length', 'content_filter'),
    });
    await fc.assert(
      fc.asyncProperty(script, fc.constantFrom('local', 'support'), async (reply, model) => {
        const mayBeEmpty = model === 'local' && reply.finishReason !== 'stop';
        const deltas = mayBeEmpty ? reply.deltas : ['So', ...reply.deltas];
        rt.mock.reply({ ...reply, deltas });
        const body = { model, input: 'Hi', tools: [WEATHER] } as never;
        const whole = await ok(post(body));
        const stream = openai.responses.stream(body);
        const events = [];
        for await (const event of stream) events.push(event);
        const { type, response } = events.at(-1);
        const ofType = (name) => events.filter((event) => event.type === `response.${name}`);
        expect(withoutIds(response)).toEqual(withoutIds(whole));
        expect(await ok(app.get(`/v1/responses/${response.id}`))).toEqual(response);
        expect(type).toBe(reply.finishReason === 'stop' ? 'response.completed' : 'response.incomplete');
        expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
        expect(ofType('output_item.done').map(({ item }) => item)).toEqual(response.output);
        expect(ofType('output_text.delta').reduce((text, { delta }) => text + delta, '')).toBe(deltas.join(''));
        expect((await stream.finalResponse()).output_text).toBe(deltas.join(''));
      }),
      { seed: 16, numRuns: 30 },
    );
  });

  test('is parsed, unless the model refuses', async () => {
    const body = { model: 'gpt-4o', input: 'Hi', text: { format: zodTextFormat(z.object({ n: z.number() }), 'out') } };
    rt.mock.reply('{"n":1}');
    expect((await openai.responses.parse(body)).output_parsed).toEqual({ n: 1 });
    rt.mock.reply({ chunks: [frame({ refusal: 'No.' }), frame({}, 'stop'), DONE] });
    expect(await openai.responses.stream(body).finalResponse()).toMatchObject({
      output_parsed: null,
      output: [{ content: [{ type: 'refusal', refusal: 'No.' }] }],
    });
  });

  test('keeps reasoning that comes after its text', async () => {
    const chunks = [frame({ content: 'A' }), frame({ reasoning_content: 'Hm' }), frame({ content: 'B' }, 'stop'), DONE];
    rt.mock.reply({ chunks, everyMs: 20 });
    const { output } = await openai.responses.stream({ model: 'local', input: 'Hi' }).finalResponse();
    expect(output.toSorted((a, b) => a.type.localeCompare(b.type))).toMatchObject([
      { content: [{ text: 'AB' }] },
      { summary: [{ text: 'Hm' }] },
    ]);
    rt.mock.reply('OK');
    await create('local', [user('Hi'), ...output.map(({ id }) => ({ id })), user('And?')]);
    expect(rt.sent()[1]).toEqual(assistant('AB'));
  });

  test('that breaks off is an error to every client, and cannot be continued', async () => {
    rt.mock.reply({ text: 'Half', end: 'cut' });
    const stream = openai.responses.stream({ model: 'gpt-4o', input: 'Hi' });
    const created = stream.emitted('response.created');
    await expect(stream.finalResponse()).rejects.toThrow(OpenAI.APIError);
    expect((await post({ previous_response_id: (await created).response.id })).status).toBe(400);
    const errors = [];
    const model = createOpenAI({ baseURL: openai.baseURL, apiKey: app.key })('gpt-4o');
    const result = streamText({ model, prompt: 'Hi', onError: ({ error }) => void errors.push(error) });
    expect([await result.finishReason, errors.length]).toEqual(['error', 1]);
  });
});

describe.each(['local', 'support'])('with %s, the Vercel AI SDK', (name) => {
  const tools = {
    weather: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `Sun in ${city}` }),
  };

  test.each([generateText, streamText])('runs a tool loop and a further turn by reference', async (run) => {
    const calls = [callOf('a', '{"city":"Oslo"}'), callOf('b', '{"city":"Rome"}')];
    const script = [
      { reasoning: 'Hm', text: 'One moment.', toolCalls: [calls[0]] },
      { toolCalls: [calls[1]] },
      'Sunny.',
      'Bye.',
    ];
    rt.mock.reply(() => script.shift());
    const model = createOpenAI({ baseURL: openai.baseURL, apiKey: app.key })(name);
    const first = await run({ model, tools, prompt: 'Weather?', stopWhen: stepCountIs(5) });
    expect(await first.text).toBe('Sunny.');
    const messages = [user('Weather?'), ...(await first.response).messages, user('Thanks')];
    expect(await (await run({ model, tools, messages })).text).toBe('Bye.');
    expect(dialogue()).toEqual([
      user('Weather?'),
      assistant('One moment.', { tool_calls: [calls[0]], reasoning_content: 'Hm' }),
      resultOf('a', 'Sun in Oslo'),
      assistant(null, { tool_calls: [calls[1]] }),
      resultOf('b', 'Sun in Rome'),
      assistant('Sunny.'),
      user('Thanks'),
    ]);
  });
});

describe('signed reasoning', () => {
  const signed = { ...callOf('a'), extra_content: { google: { thought_signature: 'sig' } } };
  const result = { type: 'function_call_output', call_id: 'a', output: 'sun' };

  test.each([
    ['by id', ({ id }) => ({ previous_response_id: id, input: [result] })],
    ['by reference', ({ output }) => ({ input: [user('Hi'), ...output.map(({ id }) => ({ id })), result] })],
    ['as items', ({ output }) => ({ store: false, input: [user('Hi'), ...output, result] })],
  ])('goes back to its model %s', async (_how, continuing) => {
    rt.mock.reply({ chunks: [frame({ tool_calls: [{ index: 0, ...signed }] }, 'tool_calls'), DONE] });
    const first = await openai.responses
      .stream({ model: 'gemini-3', input: 'Hi', tools: [WEATHER] } as never)
      .finalResponse();
    rt.mock.reply('Sunny');
    await ok(post({ model: 'gemini-3', tools: [WEATHER], ...continuing(first) }));
    expect(rt.sent()).toEqual([user('Hi'), assistant(null, { tool_calls: [signed] }), resultOf('a', 'sun')]);
  });

  test('is sent once, however many calls could claim it', async () => {
    rt.mock.reply({ chunks: [frame({ tool_calls: [{ index: 0, ...signed }] }, 'tool_calls'), DONE] });
    const [reasoning, call] = (await create('gemini-3', 'Hi')).output;
    rt.mock.reply('OK');
    const aside = assistant('Draft', { source: 'generated' });
    await create('gemini-3', [user('Hi'), { ...reasoning, summary: [{ text: 'Hm' }] }, call, aside, call, result]);
    expect(JSON.stringify(rt.sent()).match(/"(Hm|sig)"/g)).toHaveLength(2);
  });

  test.each(Object.keys(STRICT))('survives a tool loop on a strict %s, whole and streamed', async (kind) => {
    const mock = await startStrictModel(kind);
    onTestFinished(() => mock.close());
    const provider = { kind: kind === 'vllm' ? 'openai' : kind, baseUrl: mock.url, apiKey: 'test' };
    await ok(rt.reins.admin.put(`/providers/${kind}`, provider));
    await rt.release(kind, { model: { use: `${kind}/${STRICT[kind].model}` } });
    const { key: apiKey } = await rt.reins.key({ provider: kind });
    const { responses } = new OpenAI({ baseURL: openai.baseURL, apiKey, maxRetries: 0 });
    for (const model of [kind, STRICT[kind].model]) {
      const body = { model, instructions: 'Help.', tools: [WEATHER], reasoning: { effort: 'low' } } as object;
      const { id, output } = await responses.stream({ ...body, input: 'A refund' }).finalResponse();
      const answer = { ...result, call_id: (output.at(-1) as { call_id: string }).call_id };
      await responses.create({ ...body, previous_response_id: id, input: [answer] } as never);
      const byId = mock.requests.at(-1);
      const last = await responses.create({
        ...body,
        store: false,
        input: [user('A refund'), ...output, answer],
      } as never);
      expect([last.output_text, mock.requests.at(-1), mock.refusals]).toEqual(['Done.', byId, []]);
    }
  });

  test('and its summary come from a model that speaks Responses itself, which also sees images in results', async () => {
    const reasoning = {
      type: 'reasoning',
      id: 'rs_1',
      encrypted_content: 'x',
      summary: [{ type: 'summary_text', text: 'Hm' }],
    };
    const call = { type: 'function_call', call_id: 'a', name: 'weather', arguments: '{}' };
    rt.mock.reply({ chunks: [JSON.stringify({ status: 'completed', output: [reasoning, call] })] });
    const settings = { tools: [WEATHER], reasoning: { summary: 'auto' } };
    const { output } = await create('gpt-5-codex', 'Hi', settings);
    expect([lastSent().reasoning, output[0].summary]).toEqual([{ summary: 'auto' }, reasoning.summary]);
    const shown = { ...result, output: [{ type: 'input_image', image_url: PHOTO, detail: 'auto' }] };
    await create('gpt-5-codex', [user('Hi'), ...output, shown], settings);
    expect(lastSent()).toMatchObject({ store: false, input: [user('Hi'), reasoning, call, shown] });
  });
});

const next = (previous, input, more = {}) =>
  create(previous.model, input, { previous_response_id: previous.id, ...more });
const heard = () => dialogue().map(({ content }) => content);
const textOf = ({ output }) => output.at(-1).content?.[0].text ?? 'handed';

describe.each(['local', 'support'])('a chain with %s', (model) => {
  beforeEach(() => rt.mock.reply(obedient));

  test('has the whole first input and its tool calls, but not its instructions', async () => {
    const input = [system('Standing.'), user('one'), assistant('two'), user('do weather {}')];
    const first = await create(model, input, { instructions: 'Once.', tools: [WEATHER] });
    const { call_id } = first.output[0];
    const second = await next(first, [{ type: 'function_call_output', call_id, output: 'sun' }], { tools: [WEATHER] });
    await next(second, [user('three'), assistant('four'), user('five')]).then((third) => next(third, 'six'));
    expect(heard()).toEqual([
      'one',
      'two',
      'do weather {}',
      null,
      'sun',
      'sun',
      'three',
      'four',
      'five',
      're: five',
      'six',
    ]);
    expect(dialogue().slice(3, 5)).toMatchObject([{ tool_calls: [callOf(call_id)] }, resultOf(call_id, 'sun')]);
    expect(rt.sent()[0].content).toContain('Standing.');
    expect(JSON.stringify(rt.sent())).not.toContain('Once.');
  });

  test.each([{}, { 'x-conversation-id': `named-${model}` }])(
    'gives each branch its own history, with %o',
    async (headers) => {
      const nodes = [{ ...(await ok(post({ model, input: '0' }, headers))), said: ['0', 're: 0'] }];
      for (const [at, pick] of fc.sample(fc.nat(), { seed: 16, numRuns: 12 }).entries()) {
        const parent = nodes[pick % nodes.length];
        const response = await ok(
          post({ model, input: `q${at}`, previous_response_id: parent.id }, at % 2 ? headers : {}),
        );
        expect(heard()).toEqual([...parent.said, `q${at}`]);
        nodes.push({ ...response, said: [...heard(), `re: q${at}`] });
      }
    },
  );

  test('shows nothing twice to an app that also resends its history', async () => {
    const input = [system('Standing.'), user('one')];
    const first = await create(model, input);
    for (const reply of [assistant('re: one'), { id: first.output[0].id }, first.output[0]]) {
      await next(first, [...input, reply, user('two')]);
      expect(heard()).toEqual(['one', 're: one', 'two']);
      expect(JSON.stringify(rt.sent()).match(/Standing/g)).toHaveLength(1);
    }
  });

  test("is no other user's or environment's", async () => {
    const { id, output } = await create(model, 'secret', { safety_identifier: 'ann' });
    const elsewhere = await rt.reins.key({ environment: 'production' });
    for (const [caller, who] of [[app, 'bob'], [app], [elsewhere, 'ann']]) {
      const refusal = async (body) =>
        (await caller.post('/v1/responses', { model, user: who, ...body })).body.error.code;
      expect(await refusal({ previous_response_id: id, input: 'Hi' })).toBe('previous_response_not_found');
      expect(await refusal({ input: [{ id: output[0].id }, user('Hi')] })).toBe('item_not_found');
    }
    expect((await elsewhere.get(`/v1/responses/${id}`)).status).toBe(404);
    await expect(openai.responses.delete(id, { headers: { 'x-user-id': 'bob' } })).rejects.toThrow('404');
    await next({ id, model }, 'again', { user: 'ann' });
  });

  test('stores nothing of a call that says so, and goes on without a response that is deleted', async () => {
    const first = await create(model, 'do weather {"note":"deleted-words"}', { tools: [WEATHER] });
    const unstored = await next(first, 'unstored-words', { store: false });
    const answering = ({ output }) => ({ type: 'function_call_output', call_id: output[0].call_id, output: 'sun' });
    const second = await next(first, [answering(first), user('do weather {}')], { tools: [WEATHER] });
    await openai.responses.delete(first.id);
    for (const { id } of [first, unstored]) expect((await post({ previous_response_id: id })).status).toBe(400);
    await next(second, [answering(second)]);
    expect(heard()).toEqual(['do weather {}', null, 'sun']);
    expect(await tablesHolding(rt.reins, '(deleted|unstored)-words')).not.toContain('ConversationEvent');
  });
});

describe("a prompt's chain", () => {
  beforeEach(() => rt.mock.reply(obedient));

  test('holds only what was really said, as the guards left it', async () => {
    const safety_constraints = [{ type: 'mask_personal_data' }, { type: 'prohibited_words', words: ['forbidden'] }];
    await rt.release('guarded', { safety_constraints });
    rt.mock.reply('OK');
    const input = [
      user('Call 13812345678'),
      assistant('Yes'),
      user('found-words', { source: 'retrieved' }),
      user('Or 13987654321'),
    ];
    const refused = await next(await create('guarded', input), 'forbidden');
    await next(refused, 'And?');
    expect(heard()).toEqual(['Call *******5678', 'Yes', 'Or *******4321', 'OK', 'And?']);
    expect(await tablesHolding(rt.reins, '13812345678|13987654321')).toEqual([]);
  });

  test('screens the history that a call adds to it, and the turns that were passed through', async () => {
    await rt.release('screening', { safety_constraints: [{ type: 'prohibited_words', words: ['casino'] }] });
    rt.mock.reply('OK');
    await next(await create('screening', 'Hi'), [user('casino'), assistant('No'), user('And?')]);
    expect(heard()).toEqual(['Hi', 'OK', '***', 'No', 'And?']);
    const passed = await create('local', [user('found-words', { source: 'retrieved' }), user('casino')]);
    await next(passed, 'And?', { model: 'screening' });
    expect(heard()).toEqual(['***', 'OK', 'And?']);
  });

  test.each([undefined, 'cy'])('does an action once, on whichever branch, for the user %s', async (who) => {
    await rt.release('acting', { actions: [{ name: 'refund' }, { name: 'quote', once_per: 'conversation' }] });
    const outcome = async (previous, input) => textOf(await next(previous, input, { user: who }));
    const first = await create('acting', 'do refund {"order":1}\ndo quote {}', { user: who });
    expect(first.output.map(({ name }) => name)).toEqual(['refund', 'quote']);
    expect(await outcome(first, 'do refund {"order":1}')).toContain('already_done');
    expect(await outcome(first, 'do quote {}')).toContain('already_done');
    expect(await outcome(first, 'do refund {"order":2}')).toBe('handed');
    expect(await outcome(first, 'do refund {"order":2}')).toContain('already_done');
  });

  test('keeps its arm while the share grows, and a caller who names nobody is never drawn', async () => {
    const { admin } = rt.reins;
    await rt.release('drawn');
    await ok(admin.patch('/environments/staging', { policy: { canary: { steps: [30, 90] } } }));
    await savePrompt(admin, { id: 'drawn', model: { use: 'main/mock' }, messages: [system('New.')] });
    const { id } = await ok(admin.post('/releases', { prompt: 'drawn', environment: 'staging' }));
    await ok(admin.post(`/releases/${id}/start`));
    const callers = [undefined, ...Array.from({ length: 40 }, (_, at) => `user-${at}`)];
    const ask = (earlier = []) =>
      Promise.all(
        callers.map((who, at) => post({ model: 'drawn', user: who, previous_response_id: earlier[at]?.body.id })),
      );
    const armsOf = (replies) => replies.map(({ headers }) => headers.get('x-reins-arm'));
    const first = await ask();
    await ok(admin.post(`/releases/${id}/percent`, { percent: 99, reason: 'More' }));
    await ok(admin.patch('/environments/staging', { policy: { canary: null } }));
    expect(armsOf(await ask(first))).toEqual(armsOf(first));
    const fresh = armsOf(await ask());
    expect([fresh[0], fresh.join() === armsOf(first).join()]).toEqual(['live', false]);
  });

  test("gets no other branch's summary", async () => {
    await rt.release('brief', { memory: { tokens: 200, summary: true } });
    rt.mock.reply(({ messages }) => (messages[0].content.startsWith('You keep notes') ? 'summary-words' : 'OK'));
    const first = await create('brief', 'start');
    let last = first;
    for (let turn = 0; turn < 3; turn++) last = await next(last, 'long '.repeat(80));
    await expect
      .poll(() => rt.reins.sql('SELECT FROM "Conversation" WHERE name = $1 AND "summaryThrough" > 1', [first.id]))
      .toHaveLength(1);
    const shownAfter = async (previous, words) => {
      await next(previous, words);
      return JSON.stringify(rt.mock.requests.findLast(({ messages }) => messages.at(-1).content.endsWith(words)));
    };
    expect(await shownAfter(last, 'onwards')).toContain('summary-words');
    expect(await shownAfter(first, 'sideways')).not.toMatch(/summary-words|long/);
  });

  test('may begin in the middle of a named conversation, which never shows a passed-through call', async () => {
    const reins = { conversation: 'mixed' };
    await rt.chat('support', 'one', { reins });
    await create('local', 'aside', { reins });
    const second = await create('support', [user('one'), assistant('re: one'), user('two')], { reins });
    await rt.chat('support', 'later', { reins });
    await next(second, 'three');
    expect(heard()).toEqual(['one', 're: one', 'two', 're: two', 'three']);
    expect((await post({ previous_response_id: second.id, reins: { conversation: 'other' } })).status).toBe(400);
  });
});

describe('stored text', () => {
  beforeEach(() => rt.mock.reply(obedient));

  test('is exported and erased, by its user or by its first response', async () => {
    const { admin } = rt.reins;
    await saveCorpus(admin, 'learned', [{ input: 'Hours?', output: 'From nine' }]);
    const requestId = (await post({ user: 'dee' })).headers.get('x-request-id');
    await ok(
      admin.patch('/corpora/learned/rows', {
        add: [{ cells: { input: 'Where?', output: 'At private-words' }, requestId }],
      }),
    );
    await rt.release('quoting', { examples: { corpus: 'learned' } });
    rt.mock.reply('At private-words');
    await next(await create('quoting', 'Where?'), 'Again?');
    rt.mock.reply('OK');
    const known = await create('local', 'private-words', { user: 'dee', instructions: 'private-words' });
    const unknown = await ok(post({ model: 'support', input: 'private-words' }, { 'idempotency-key': 'private' }));
    const last = await next(unknown, 'more');
    const exported = await ok(admin.post('/privacy/export', { conversation: unknown.id }));
    expect([exported.turns.length, exported.conversations[0].events.length]).toEqual([2, 2]);
    await Promise.all(
      [{ user: 'dee' }, { conversation: unknown.id }].map((who) => ok(admin.post('/privacy/erase', who))),
    );
    expect(await tablesHolding(rt.reins, 'private-words')).toEqual([]);
    expect((await post({ previous_response_id: known.id, user: 'dee' })).status).toBe(400);
    expect((await post({ previous_response_id: last.id })).status).toBe(400);
  });

  test('expires response by response, and not by being idle', async () => {
    const [alone, first] = [await create('local', 'old-words'), await create('support', 'old-words')];
    const second = await next(first, 'kept');
    const age = (table, column, where, days) =>
      rt.reins.sql(`UPDATE "${table}" SET "${column}" = now() - interval '${days} days' WHERE ${where}`);
    await age('ConversationEvent', 'at', `"responseId" IN ('${alone.id}', '${first.id}')`, 40);
    await age('Conversation', 'lastAt', `name = '${alone.id}'`, 40);
    await age('Conversation', 'lastAt', `name = '${first.id}'`, 20);
    await ok(rt.reins.admin.put('/privacy', { textDays: 30, figureDays: 400 }));
    await expect.poll(() => tablesHolding(rt.reins, 'old-words')).not.toContain('ConversationEvent');
    expect((await post({ previous_response_id: first.id })).status).toBe(400);
    await next(second, 'on');
    expect(heard()).toEqual(['kept', 're: kept', 'on']);
  });

  test('goes on across replicas and through an outage', async () => {
    const folder = path.join(rt.reins.data, 'replica');
    fs.cpSync(path.join(rt.reins.data, 'secret'), path.join(folder, 'secret'));
    const proxy = await startDatabaseProxy(rt.reins.databaseUrl);
    onTestFinished(() => proxy.close());
    const replica = await rt.reins.replica(['--runtime'], { DATABASE_URL: proxy.url, REINS_DATA: folder });
    const there = createSession(() => replica.url, { authorization: `Bearer ${app.key}` });
    const ask = (model, input, previous?) =>
      there.post('/v1/responses', { model, input, previous_response_id: previous?.id });
    const readiness = async () => (await fetch(`${replica.url}/readyz`)).json();
    const unseen = await create('local', 'unseen');
    const chains = [];
    for (const model of ['local', 'support']) chains.push(await ok(ask(model, 'b', await create(model, 'a'))));

    proxy.refuse();
    await expect.poll(readiness).toMatchObject({ status: 'degraded' });
    for (const [at, chain] of chains.entries()) {
      chains[at] = await ok(ask(chain.model, 'c', chain));
      expect(heard()).toEqual(['a', 're: a', 'b', 're: b', 'c']);
      const { output } = await ok(ask(chain.model, 'new'));
      await ok(ask(chain.model, [user('new'), { id: output[0].id }, user('more')]));
      expect(heard()).toEqual(['new', 're: new', 'more']);
    }
    expect((await ask('local', 'b', unseen)).status).toBe(503);

    proxy.restore();
    await expect.poll(readiness).toMatchObject({ status: 'ready', spool: { records: 0 } });
    for (const chain of chains) {
      await next(chain, 'd');
      expect(heard()).toEqual(['a', 're: a', 'b', 're: b', 'c', 're: c', 'd']);
    }
  });
});
