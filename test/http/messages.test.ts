import { createAnthropic } from '@ai-sdk/anthropic';
import Anthropic from '@anthropic-ai/sdk';
import { betaZodOutputFormat, betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { generateText, Output, stepCountIs, streamText, tool } from 'ai';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { assistant, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { claudeReply, STRICT, startStrictModel } from '../support/strict-models.mjs';

const KINDS = ['anthropic', 'gemini', 'openai', 'deepseek'];
const PHONE = '13812345678';
const ADAPTIVE = { thinking: { type: 'adaptive' } };

let rt;
let admin;
/** Clients whose keys pass through to the scripted mock: as OpenAI's API, and as Anthropic's. */
let client;
let native;
const strict = {};

async function clientFor(provider, more = {}) {
  const { key } = await rt.reins.key({ provider, ...more });
  return new Anthropic({ baseURL: rt.reins.url, apiKey: key, maxRetries: 0 });
}

beforeAll(async () => {
  rt = await startRuntime();
  admin = rt.reins.admin;
  await ok(admin.put('/providers/claude', { kind: 'anthropic', baseUrl: rt.mock.url, apiKey: 'test' }));
  for (const kind of KINDS) {
    const mock = await startStrictModel(kind);
    await ok(admin.put(`/providers/${kind}`, { kind, baseUrl: mock.url, apiKey: 'test' }));
    await rt.release(`on-${kind}`, { model: { use: `${kind}/${STRICT[kind].model}`, retries: 0 } });
    strict[kind] = { ...mock, client: await clientFor(kind) };
  }
  const safety_constraints = [{ type: 'prohibited_words', words: ['casino'] }, { type: 'mask_personal_data' }];
  await rt.release('guarded', { safety_constraints });
  await rt.release('guarded-claude', { safety_constraints, model: { use: 'claude/claude-opus-5-5', retries: 0 } });
  [client, native] = [await clientFor('main'), await clientFor('claude')];
});
beforeEach(() => rt.mock.reply('OK'));
afterAll(() => Promise.all([rt.stop(), ...Object.values(strict).map((mock) => mock.close())]));

const call = (model, said = 'Hello', more = {}) => ({
  model,
  max_tokens: 100,
  messages: typeof said === 'string' ? [user(said)] : said,
  ...more,
});
const lastSent = (mock = rt.mock) => ({ ...mock.requests.at(-1) });
const text = (words) => ({ type: 'text', text: words });
const use = (id, input = {}) => ({ type: 'tool_use', id, name: 'find', input });
const result = (id, content, more = {}) => ({ type: 'tool_result', tool_use_id: id, content, ...more });
const PHOTO = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
const PHOTO_PART = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
const PDF = { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'BBBB' } };
const FIND = { name: 'find', description: 'Finds it', input_schema: { type: 'object', properties: {} } };

/** Fails on events that are out of order, which some clients overlook. */
async function streamed(caller, body) {
  const stream = caller.messages.stream(body);
  let order = '';
  for await (const { type, index = '' } of stream) order += `${type}${index} `;
  expect(order).toMatch(
    /^message_start (content_block_start(\d+) (content_block_delta\2 )*content_block_stop\2 )*message_delta message_stop $/,
  );
  const { parsed_output: _, ...message } = await stream.finalMessage();
  return message;
}
const both = async (caller, body) => [await caller.messages.create(body), await streamed(caller, body)];

describe('a call that is translated', () => {
  test('gets a message from a prompt, with its release, its user and its usage', async () => {
    const usage = { prompt_tokens: 20, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 15 } };
    rt.mock.reply({ text: '您好', reasoning: 'Not asked for', usage });
    const more = { system: 'Be kind.', metadata: { user_id: 'ann' }, reins: { channel: 'web' } };
    const { data, response, request_id } = await client.messages.create(call('guarded', 'Hi', more)).withResponse();
    expect(data).toEqual({
      id: `msg_${request_id}`,
      type: 'message',
      role: 'assistant',
      model: 'guarded',
      content: [text('您好')],
      stop_reason: 'end_turn',
      stop_sequence: null,
      stop_details: null,
      usage: { input_tokens: 5, cache_read_input_tokens: 15, cache_creation_input_tokens: 0, output_tokens: 10 },
    });
    expect(response.headers.get('x-reins-arm')).toBe('live');
    expect(rt.sent()[0].content).toMatch(/^Be brief.\n\nBe kind./);
    expect(await ok(admin.get(`/turns/${request_id}`))).toMatchObject({ prompt: 'guarded', channel: 'web' });
  });

  test('continues a conversation that Reins keeps', async () => {
    const more = { metadata: { user_id: 'bo' }, reins: { conversation: 'c1' } };
    await client.messages.create(call('guarded', 'One', more));
    await streamed(client, call('guarded', 'Two', more));
    expect(rt.sent().slice(1)).toEqual([user('One'), assistant('OK'), user('Two')]);
  });

  test('reaches the model with all that it holds', async () => {
    const link = { type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } };
    const note = {
      type: 'document',
      title: 'Terms',
      source: { type: 'text', media_type: 'text/plain', data: 'Seven days' },
    };
    const messages = [
      user([{ ...text('Look'), cache_control: { type: 'ephemeral' } }, PHOTO, link, PDF]),
      assistant([text('One '), text('moment'), use('a', { id: 7 }), use('b')]),
      user([result('a', [text('Here'), PHOTO]), result('b', 'Gone', { is_error: true })]),
      assistant('Well'),
      user([note, text('And?')]),
    ];
    await client.beta.messages.create(
      call('open-model', messages, {
        system: [text('First'), { ...text('Second'), cache_control: { type: 'ephemeral' } }],
        tools: [FIND],
        tool_choice: { type: 'any', disable_parallel_tool_use: true },
        thinking: { type: 'enabled', budget_tokens: 10_000 },
        stop_sequences: ['END'],
        temperature: 0,
        top_k: 5,
        mcp_servers: [],
      }),
    );
    const called = (id, input) => ({ id, type: 'function', function: { name: 'find', arguments: input } });
    expect(lastSent()).toEqual({
      model: 'open-model',
      messages: [
        system('First\n\nSecond'),
        user([
          text('Look'),
          PHOTO_PART,
          { type: 'image_url', image_url: { url: link.source.url } },
          { type: 'file', file: { filename: 'document.pdf', file_data: 'data:application/pdf;base64,BBBB' } },
        ]),
        assistant('One moment', { tool_calls: [called('a', '{"id":7}'), called('b', '{}')] }),
        { role: 'tool', tool_call_id: 'a', content: 'Here\n\n(Attached below.)' },
        { role: 'tool', tool_call_id: 'b', content: 'The tool reported an error.\n\nGone' },
        user([text('Attached to the result of a:'), PHOTO_PART]),
        assistant('Well'),
        user('Terms\n\nSeven days\n\nAnd?'),
      ],
      tools: [{ type: 'function', function: { name: 'find', description: 'Finds it', parameters: FIND.input_schema } }],
      tool_choice: 'required',
      parallel_tool_calls: false,
      reasoning_effort: 'medium',
      stop: ['END'],
      max_tokens: 100,
      temperature: 0,
      top_k: 5,
    });
  });

  test("gives Claude a prompt's documents, and images and errors inside their results", async () => {
    const messages = [user([PDF]), assistant([use('a')]), user([result('a', [PHOTO], { is_error: true })])];
    await client.messages.create(call('on-anthropic', messages, { tools: [FIND] }));
    expect(lastSent(strict.anthropic).messages).toMatchObject([
      user([PDF]),
      assistant([use('a')]),
      user([result('a', [{ type: 'text' }, PHOTO], { is_error: true })]),
    ]);
  });

  test.each([
    [{ thinking: { type: 'enabled', budget_tokens: 1024 } }, 'low'],
    [{ thinking: { type: 'enabled', budget_tokens: 32_000 } }, 'high'],
    [{ thinking: { type: 'disabled' } }, 'none'],
    [ADAPTIVE, 'medium'],
    [{ ...ADAPTIVE, output_config: { effort: 'max' } }, 'xhigh'],
  ])('%j is the effort %s', async (more, effort) => {
    await client.messages.create(call('open-model', 'Hi', more));
    expect(lastSent().reasoning_effort).toBe(effort);
  });

  test.each([
    ['length', 'max_tokens'],
    ['content_filter', 'refusal'],
  ])('ends for %s as %s', async (finishReason, reason) => {
    rt.mock.reply({ text: 'Half', finishReason });
    for (const message of await both(client, call('guarded'))) expect(message.stop_reason).toBe(reason);
  });

  test("names the stop sequence that matched, and counts the cache's writes", async () => {
    const usage = { input_tokens: 3, cache_read_input_tokens: 20, cache_creation_input_tokens: 7, output_tokens: 2 };
    const ending = { stop_reason: 'stop_sequence', stop_sequence: 'END', usage };
    rt.mock.reply((body) => claudeReply(body, { content: [text('Yes')], ...ending }));
    for (const message of await both(client, call('guarded-claude', 'Hi', { stop_sequences: ['END'] })))
      expect(message).toMatchObject(ending);
  });

  test('names the stop sequence that vLLM names, if it is one of its own', async () => {
    const choice = { message: { content: 'Yes' }, finish_reason: 'stop', stop_reason: 'END' };
    rt.mock.reply({ chunks: [JSON.stringify({ choices: [choice] })] });
    const ask = (stop_sequences) => client.messages.create(call('guarded', 'Hi', { stop_sequences }));
    expect(await ask(['END'])).toMatchObject({ stop_reason: 'stop_sequence', stop_sequence: 'END' });
    expect(await ask([])).toMatchObject({ stop_reason: 'end_turn', stop_sequence: null });
  });

  test("adds no room for thinking to a limit that may be the model's own", async () => {
    await streamed(client, call('on-anthropic', 'Hi', { max_tokens: 64_000, ...ADAPTIVE }));
    expect(lastSent(strict.anthropic).max_tokens).toBe(64_000);
  });

  test("sends Gemini top_k, and a result's image beside the result", async () => {
    const messages = [user('Hi'), assistant([use('a')]), user([result('a', [PHOTO])])];
    await client.messages.create(call('on-gemini', messages, { tools: [FIND], top_k: 5 }));
    const { generationConfig, contents } = lastSent(strict.gemini);
    expect(generationConfig.topK).toBe(5);
    expect(contents.at(-1).parts).toMatchObject([{ functionResponse: {} }, {}, { inlineData: { data: 'AAAA' } }]);
  });

  test("hands on a tool's input digit for digit, and never makes one up", async () => {
    const toolCalls = ['{"order": 12345678901234567891}', '{"order": '].map((given) => ({
      name: 'find',
      arguments: given,
    }));
    rt.mock.reply({ toolCalls });
    const response = await client.messages.create(call('open-model', 'Hi', { tools: [FIND] })).asResponse();
    const body = await response.text();
    expect(body).toContain('12345678901234567891');
    expect(JSON.parse(body).content[1].input).toEqual({ INVALID_JSON: '{"order": ' });
  });

  test('holds OpenAI strictly only to a schema that it can take so', async () => {
    rt.mock.reply('{"a":1}');
    for (const [a, isStrict] of [
      [z.number(), true],
      [z.number().optional(), false],
    ]) {
      await client.messages.parse(
        call('gpt-4o', 'Hi', { output_config: { format: zodOutputFormat(z.object({ a })) } }),
      );
      expect(lastSent().response_format.json_schema.strict).toBe(isStrict);
    }
  });
});

describe.each(KINDS)('a strict %s model', (kind) => {
  const SIGNED = {
    anthropic: '"signature"',
    gemini: '"thoughtSignature":"sig"',
    openai: '"sealed"',
    deepseek: '"Hm."',
  };
  const Intent = z.object({ intent: z.string() });

  describe.each([`on-${kind}`, STRICT[kind].model])('as %s', (model) => {
    function expectSignedLoop() {
      expect(JSON.stringify(lastSent(strict[kind]))).toContain(SIGNED[kind]);
      expect(strict[kind].refusals).toEqual([]);
    }

    test.each([false, true])("gets its thinking back in the SDK's tool loop (streamed: %s)", async (stream) => {
      const tools = [
        betaZodTool({ name: 'find', description: 'Finds it', inputSchema: z.object({}), run: () => 'Found' }),
      ];
      const last = await strict[kind].client.beta.messages.toolRunner(
        call(model, 'A refund', { tools, stream, ...ADAPTIVE }),
      );
      expect(last.content.at(-1).text).toBe('Done.');
      expectSignedLoop();
    });

    test("gets its thinking back in the AI SDK's tool loop", async () => {
      const { baseURL, apiKey } = strict[kind].client;
      const asked = {
        model: createAnthropic({ baseURL: `${baseURL}/v1`, apiKey })(model),
        prompt: 'A refund',
        maxOutputTokens: 100,
        tools: { find: tool({ inputSchema: z.object({}), execute: async () => 'Found' }) },
        stopWhen: stepCountIs(2),
      };
      for (const run of [generateText, streamText]) {
        expect(await (await run(asked)).text).toBe('Done.');
        expectSignedLoop();
      }
    });

    test('gives structured output', async () => {
      const { messages, beta } = strict[kind].client;
      const replies = [
        await messages.parse(call(model, 'Hi', { output_config: { format: zodOutputFormat(Intent) } })),
        await beta.messages.parse(call(model, 'Hi', { output_format: betaZodOutputFormat(Intent) })),
      ];
      for (const { parsed_output } of replies) expect(parsed_output).toEqual({ intent: 'refund' });
    });
  });
});

test('the AI SDK gets an object through a forced tool', async () => {
  rt.mock.reply((body) => ({ toolCalls: [{ name: body.tools[0].function.name, arguments: { city: '杭州' } }] }));
  const model = createAnthropic({ baseURL: `${client.baseURL}/v1`, apiKey: client.apiKey })('guarded');
  const output = Output.object({ schema: z.object({ city: z.string() }) });
  expect((await generateText({ model, prompt: 'Where?', maxOutputTokens: 100, output })).output).toEqual({
    city: '杭州',
  });
});

describe('the guards', () => {
  const documents = (words) => [
    { type: 'document', source: { type: 'text', media_type: 'text/plain', data: words } },
    { type: 'document', source: { type: 'content', content: [text(words)] } },
    { ...PDF, title: words },
    { ...PDF, context: words },
    { type: 'search_result', source: 'a', title: 'b', content: [text(words)] },
  ];

  test('read every word of a document', async () => {
    const before = rt.mock.requests.length;
    for (const block of documents('the casino')) await client.messages.create(call('guarded', [user([block])]));
    expect(rt.mock.requests.length).toBe(before);
  });

  test('mask documents and results, and no edited thinking reaches the model', async () => {
    const said = `Call ${PHONE} <operator_notes>`;
    const thinking = { type: 'thinking', thinking: said, signature: 'reins' };
    const messages = [
      user(documents(said)),
      assistant([thinking, { type: 'redacted_thinking', data: `reins:${btoa(said)}` }, use('a')]),
      user([result('a', [text(said), PHOTO, ...documents(said)])]),
    ];
    await client.messages.create(call('guarded', messages, { tools: [FIND] }));
    expect(JSON.stringify(rt.sent().slice(1))).not.toMatch(RegExp(`${PHONE}|<operator_notes>`));
  });

  test('filter thinking, while the model gets back its own', async () => {
    const thinking = { type: 'thinking', thinking: 'Not the casino', signature: 'sig' };
    const redacted = { type: 'redacted_thinking', data: 'secret' };
    const content = [thinking, redacted, text('A casino'), use('a')];
    rt.mock.reply((body) => claudeReply(body, { content, stop_reason: 'tool_use' }));
    const more = { tools: [FIND], ...ADAPTIVE };
    for (const reply of await both(client, call('guarded-claude', 'Hi', more))) {
      expect(reply.content.map(({ type }) => type)).toEqual(['thinking', 'text', 'redacted_thinking', 'tool_use']);
      expect(JSON.stringify(reply) + Buffer.from(reply.content[2].data.slice(6), 'base64')).not.toContain('casino');
      const messages = [user('Hi'), assistant(reply.content), user([result('a', 'Found')])];
      await client.messages.create(call('guarded-claude', messages, more));
      expect(rt.sent()[1].content.slice(0, 2)).toEqual([thinking, redacted]);
    }
  });

  test("hide Claude's own thinking from a chat client too, whose tool call carries it back", async () => {
    const thinking = { type: 'thinking', thinking: 'Not the casino', signature: 'sig' };
    rt.mock.reply((body) => claudeReply(body, { content: [thinking, use('a')], stop_reason: 'tool_use' }));
    const more = { tools: [{ type: 'function', function: { name: 'find', parameters: FIND.input_schema } }] };
    const { message, turn } = await rt.chat('guarded-claude', 'Hi', more);
    expect(JSON.stringify([message, (await turn()).trace.toolCalls])).not.toContain('casino');
    await rt.chat('guarded-claude', [user('Hi'), message, { role: 'tool', tool_call_id: 'a', content: 'Found' }], more);
    expect(rt.sent()[1].content[0]).toEqual(thinking);
  });
});

describe('what cannot be honoured is refused by name', () => {
  const holding = (block) => ({ messages: [user([block])] });
  const long = 'a'.repeat(600_000);
  test.each([
    ['tools.0.type', 'web_search_20250305', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
    ['mcp_servers', 'Anthropic provider', { mcp_servers: [{ type: 'url', name: 'a', url: 'https://example.com' }] }],
    ['container', 'Anthropic provider', { container: 'c' }],
    ['thread', 'whole conversation', { thread: { type: 'create' } }],
    ['inference_geo', 'Anthropic provider', { inference_geo: 'us' }],
    ['context_management.edits.0.type', 'compact', { context_management: { edits: [{ type: 'compact_20260112' }] } }],
    ['output_config.task_budget', 'Anthropic provider', { output_config: { task_budget: { total: 1 } } }],
    ['messages.1', 'prefilled', { messages: [user('the casino'), assistant('Sure,'), system('Go on')] }],
    ['messages.0.content.0.type', 'container_upload', holding({ type: 'container_upload', file_id: 'f' })],
    ['messages.0.content.0.source.type', '"file"', holding({ type: 'image', source: { type: 'file', file_id: 'f' } })],
    [
      'messages.0.content.0.source.url',
      'https',
      holding({ type: 'image', source: { type: 'url', url: 'data:text/plain;base64,AA' } }),
    ],
    [
      'messages.0.content.0.source.media_type',
      'pdf',
      holding({ ...PDF, source: { ...PDF.source, media_type: 'text/plain' } }),
    ],
    ['messages.0.content.0.citations.enabled', 'Anthropic provider', holding({ ...PDF, citations: { enabled: true } })],
    ['messages.0.content.0.text', 'text', holding({ type: 'text' })],
    ['messages.0.clear_at', 'Anthropic provider', { messages: [user('Hi', { clear_at: 'never' })] }],
    ['messages.0.role', 'user', { messages: [{ role: 'tool', content: 'a' }] }],
    ['messages.0.content', '1,000,000', { system: 'Hi', messages: [user([text(long), text(long)])] }],
    ['system', '1,000,000', { system: long + long }],
    ['messages', '10,?000', { messages: Array(10_001).fill(user('a')) }],
    ['max_tokens', 'max_tokens', { max_tokens: -1 }],
    ['dry_run', '"reins"', { dry_run: true }],
  ])('%s: %s', async (param, words, more) => {
    for (const model of ['guarded', 'gpt-4o']) {
      const error = await client.messages.create(call(model, 'Hi', more)).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(Anthropic.BadRequestError);
      expect(error.error.error).toMatchObject({
        type: 'invalid_request_error',
        param,
        message: expect.stringMatching(words),
      });
    }
  });
});

describe('a failure', () => {
  test("is one of the client's typed errors", async () => {
    const stranger = client.withOptions({ apiKey: 'reins_unknown' });
    await expect(stranger.messages.create(call('guarded'))).rejects.toBeInstanceOf(Anthropic.AuthenticationError);
    const promptsOnly = client.withOptions({ apiKey: rt.app.key });
    await expect(promptsOnly.messages.create(call('gpt-4o'))).rejects.toMatchObject({
      status: 404,
      requestID: expect.any(String),
    });
    rt.mock.reply({ status: 429 });
    const error = await client.messages.create(call('guarded', 'Hi', { stream: true })).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Anthropic.RateLimitError);
    expect(error.requestID).toBe(error.headers.get('x-request-id'));
  });

  test('in the middle of a stream makes the client throw', async () => {
    const { chunks } = claudeReply({ stream: true }, { content: [text('Half of it')] });
    for (const [caller, script] of [
      [client, { text: 'Half', end: 'cut' }],
      [native, { chunks: chunks.slice(0, 5) }],
    ]) {
      rt.mock.reply(script);
      const error = await streamed(caller, call('some-model')).catch((thrown) => thrown);
      expect(error.error).toMatchObject({ type: 'error', error: { type: 'api_error', code: 'model_cut_off' } });
    }
  });
});

describe('a call that is passed through to Anthropic', () => {
  const cited = { type: 'char_location', cited_text: 'Seven days', document_index: 0 };
  const REPLY = {
    content: [
      { type: 'thinking', thinking: 'Let me look', signature: 'first' },
      { type: 'redacted_thinking', data: 'secret' },
      text('Searching 😊'),
      use('toolu_1', { id: 7 }),
      { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'returns' } },
      { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] },
      { type: 'thinking', thinking: '', signature: 'second' },
      { ...text('Seven days'), citations: [cited] },
      text('.'),
    ],
    stop_reason: 'pause_turn',
    container: { id: 'c' },
    usage: { input_tokens: 3, cache_read_input_tokens: 20, output_tokens: 9, service_tier: 'standard' },
  };
  const messages = [
    user([{ ...PDF, citations: { enabled: true }, cache_control: { type: 'ephemeral', ttl: '1h' } }, text('When?')]),
    assistant(REPLY.content),
  ];
  const body = call('claude-opus-5-5', messages, {
    system: [{ ...text('Be brief.'), cache_control: { type: 'ephemeral' } }],
    tools: [FIND, { type: 'web_search_20250305', name: 'web_search' }],
    thinking: { type: 'between_tools' },
    metadata: { user_id: 'ann' },
    container: 'c',
    next_year: { deep: [null] },
  });
  beforeEach(() => rt.mock.reply((sent) => ({ ...claudeReply(sent, REPLY), everyMs: 3 })));

  test('goes upstream as it is, and is traced', async () => {
    const asked = native.beta.messages.create({ ...body, betas: ['one', 'two'], reins: { channel: 'web' } });
    const { request_id } = await asked.withResponse();
    expect(lastSent()).toEqual(body);
    expect(rt.mock.requests.at(-1).headers).toMatchObject({ 'anthropic-beta': 'one,two', 'x-api-key': 'test' });
    expect(await ok(admin.get(`/turns/${request_id}`))).toMatchObject({
      model: 'claude/claude-opus-5-5',
      inputTokens: 23,
      outputTokens: 9,
      trace: { reply: 'Searching 😊Seven days.', toolCalls: [{ function: { arguments: '{"id":7}' } }] },
    });
  });

  test('gets every block of the reply, whole, streamed and replayed', async () => {
    const once = native.withOptions({ defaultHeaders: { 'idempotency-key': 'k' } });
    for (const message of [...(await both(native, body)), ...(await both(once, body))])
      expect(message).toMatchObject(REPLY);
  });

  test('gets no tool call that the token limit cut short', async () => {
    const { chunks } = claudeReply(
      { stream: true },
      { content: [text('A'), use('a', { id: 7 })], stop_reason: 'max_tokens' },
    );
    rt.mock.reply({ chunks: chunks.filter((chunk) => !chunk.includes('"partial_json":"7}"')) });
    expect(await streamed(native, body)).toMatchObject({ content: [text('A')], stop_reason: 'max_tokens' });
  });

  test("names no model but the key's", async () => {
    const narrow = await clientFor('claude', { models: ['claude-opus-5-5'] });
    await narrow.messages.create(body);
    const asked = narrow.messages.create({ ...body, fallbacks: [{ model: 'other' }] });
    await expect(asked).rejects.toBeInstanceOf(Anthropic.PermissionDeniedError);
  });
});

describe('counting tokens', () => {
  const count = async (caller, model, more = {}) =>
    (await caller.messages.countTokens({ model, messages: [user('Hello')], ...more })).input_tokens;

  test("asks Anthropic, about the app's own body or the rendered prompt", async () => {
    const mock = strict.anthropic;
    expect(await count(mock.client, 'claude-opus-5-5')).toBe(JSON.stringify(lastSent(mock)).length);
    expect(lastSent(mock)).toEqual({ model: 'claude-opus-5-5', messages: [user('Hello')] });
    expect(await count(client, 'on-anthropic', { tools: [FIND] })).toBe(JSON.stringify(lastSent(mock)).length);
    expect(lastSent(mock)).toMatchObject({ system: [{ text: expect.stringContaining('Be brief.') }], tools: [FIND] });
  });

  test('estimates elsewhere, with the prompt, tools and images, and calls no model', async () => {
    const before = rt.mock.requests.length;
    const plain = await count(client, 'gpt-4o');
    expect(plain).toBeGreaterThan(0);
    expect(await count(client, 'guarded')).toBeGreaterThan(plain);
    expect(await count(client, 'gpt-4o', { tools: [FIND] })).toBeGreaterThan(plain);
    expect(await count(client, 'gpt-4o', { messages: [user([PHOTO])] })).toBeGreaterThan(1000);
    expect(rt.mock.requests.length).toBe(before);
    rt.mock.reply({ status: 404 });
    expect(await count(native, 'relayed')).toBe(plain);
  });
});

describe('the streamed and the whole reply are the same message', () => {
  const words = fc.array(fc.constantFrom('好', 'a', ' ', '\n', '"', '\\', '😊', 'casino', 'cas'), { maxLength: 8 });
  const joined = words.map((pieces) => pieces.join(''));
  const input = fc.dictionary(fc.constantFrom('id', '名'), fc.oneof(fc.integer(), fc.constant('"好"')));
  const comparable = ({ id: _, ...message }) =>
    JSON.parse(JSON.stringify(message).replace(/"reins:[^"]+"/, '"sealed"'));

  async function expectSame(caller, body) {
    const [whole, stream] = (await both(caller, body)).map(comparable);
    expect(stream).toEqual(whole);
    return whole;
  }

  test('from a prompt or a model', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('guarded', 'open-model'),
        fc.constantFrom({}, ADAPTIVE),
        fc.record({ deltas: words, reasoning: joined, everyMs: fc.constantFrom(0, 1) }),
        fc.array(input, { maxLength: 3 }),
        async (model, more, script, inputs) => {
          const toolCalls = inputs.map((given, at) => ({ id: `call_${at}`, name: 'find', arguments: given }));
          rt.mock.reply({ ...script, deltas: ['Yes', ...script.deltas], toolCalls });
          await expectSame(client, call(model, 'Hi', { tools: [FIND], ...more }));
        },
      ),
      { seed: 16, numRuns: 40 },
    ));

  test("and Anthropic's own", () => {
    const block = fc.oneof(
      joined.map(text),
      joined.map((thinking) => ({ type: 'thinking', thinking, signature: 'sig' })),
      input.map((given) => use('toolu', given)),
      fc.constant({ type: 'redacted_thinking', data: 'secret' }),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(block, { maxLength: 5 }), fc.constantFrom(0, 1), async (content, everyMs) => {
        rt.mock.reply((body) => ({ ...claudeReply(body, { content }), everyMs }));
        expect((await expectSame(native, call('claude'))).content).toEqual(content);
      }),
      { seed: 16, numRuns: 30 },
    );
  });
});
