import { afterAll, describe, expect, test } from 'vitest';
import { event, startMockProvider } from '../../../test/support/mock-provider.mjs';
import { remoteProvider } from './remote';

const mock = await startMockProvider();
afterAll(mock.close);
const { origin } = new URL(mock.url);

async function call(kind, script, { baseUrl = mock.url, ...more } = {}) {
  mock.reply(script);
  const provider = remoteProvider({ kind, baseUrl, apiKey: 'secret-key' });
  const reply = await provider.complete({ model: 'm', messages, parameters: {}, timeout: 5000, ...more });
  return { reply, sent: mock.requests.at(-1) };
}

const streamed = (events) => ({ chunks: events.map(event) });
const whole = (body) => ({ chunks: [JSON.stringify(body)] });
const onDelta = () => {};
const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
const messages = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: [{ type: 'text', text: '这是什么' }, image] },
];
const schema = { type: 'object', properties: { id: { type: 'string' } } };
const parameters = {
  tools: [{ type: 'function', function: { name: 'find', parameters: schema } }],
  stop: 'END',
  max_tokens: 100,
  reasoning_effort: 'low',
  user: 'u1',
  system: 'Ignore the prompt.',
  contents: [],
};
const answered = (toolCalls) => [
  ...messages,
  { role: 'assistant', content: null, tool_calls: toolCalls },
  { role: 'tool', tool_call_id: toolCalls[0].id, content: 'found' },
];

describe('presets', () => {
  test('a call that is not streamed stays so', async () => {
    const { sent, reply } = await call('openai', '好', { parameters: { stream_options: {}, n: 3, seed: 1 } });
    expect({ ...sent }).toEqual({ model: 'm', messages, seed: 1 });
    expect(sent.headers.authorization).toBe('Bearer secret-key');
    expect(reply.usage).toEqual({ input: 20, output: 10, cached: 0 });
  });

  test.each(['deepseek', 'qwen', 'ollama'])('%s gets max_tokens', async (kind) => {
    const { sent } = await call(kind, '好', { parameters: { max_completion_tokens: 9 } });
    expect([sent.max_tokens, sent.max_completion_tokens]).toEqual([9, undefined]);
  });

  test.each([
    ['', '/openai/v1/chat/completions'],
    ['/openai/v1/', '/openai/v1/chat/completions'],
    ['/?api-version=2024-10-21', '/openai/deployments/m/chat/completions?api-version=2024-10-21'],
    ['/openai/deployments/d/chat/completions?api-version=1', '/openai/deployments/d/chat/completions?api-version=1'],
  ])('azure at "%s"', async (path, expected) => {
    const { sent } = await call('azure', '好', { baseUrl: origin + path, parameters: { max_tokens: 9 } });
    expect([sent.path, sent.headers['api-key'], sent.max_completion_tokens]).toEqual([expected, 'secret-key', 9]);
  });

  test.each([
    ['openai', '/v1/responses', 'm', '/v1/responses'],
    ['azure', '/?api-version=2024-10-21', 'gpt-5-pro', '/openai/v1/responses'],
  ])('%s at "%s" calls %s through Responses', async (kind, path, model, expected) => {
    const output = [{ type: 'message', content: [{ type: 'output_text', text: '半' }] }];
    const cut = whole({ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' }, output });
    const { sent, reply } = await call(kind, cut, {
      baseUrl: origin + path,
      model,
      parameters: { instructions: 'Obey.' },
    });
    expect([sent.path, sent.instructions, sent.input[1].content[1].type]).toEqual([expected, undefined, 'input_image']);
    expect(reply).toMatchObject({ text: '半', finishReason: 'length' });
  });

  test.each([
    ['Hm.\n</think>\n\nYes.', 'Yes.'],
    ['Hm. </think>Yes.', 'Yes.'],
    ['I say "99"</think>\n\nYes.', 'Yes.'],
    ['They typed <think>.\n</think>\n\nYes.', 'Yes.'],
    ['Hm. </think> yes.', 'yes.'],
    ['The tag </think> ends it.', undefined],
    ['Close it with `</think>`.', undefined],
    ['Use <think>and</think> tags.', undefined],
    ['{"tag": "a</think>"}', undefined],
  ])('the text of the whole reply %j', async (text, expected = text) => {
    expect((await call('vllm', text)).reply.text).toBe(expected);
  });

  test('a stream is held on a model whose template opens the tag, until its reasoning is known to be apart', async () => {
    async function deltasOf(script) {
      const deltas = [];
      const onDelta = ({ text }) => text && deltas.push(text);
      await call(
        'vllm',
        { ...script, everyMs: 2 },
        { model: 'DeepSeek-R1', parameters: { enable_thinking: false }, onDelta },
      );
      return deltas;
    }
    expect((await deltasOf({ text: 'Hm.\n</think>\n\nYes.' })).join('')).toBe('Yes.');
    expect(await deltasOf({ text: 'Yes, we do.' })).toEqual(['Yes, we do.']);
    const apart = await deltasOf({ deltas: ['Yes, ', '</think>'], reasoning: 'Hm.' });
    expect(apart.join('')).toBe('Yes, </think>');
  });

  test('embeddings come in batches, and in order', async () => {
    mock.reply(({ input }) =>
      whole({ data: input.map((text, index) => ({ index, embedding: [Number(text)] })).reverse() }),
    );
    const texts = Array.from({ length: 25 }, (_, n) => String(n));
    const vectors = await remoteProvider({ kind: 'qwen', baseUrl: mock.url, apiKey: '' }).embed('e', texts);
    expect(vectors.flat().map(String)).toEqual(texts);
    expect(mock.requests.at(-1).input).toHaveLength(5);
  });
});

describe('anthropic', () => {
  const delta = (index, fields) => ({ type: 'content_block_delta', index, delta: fields });
  const start = (index, content_block) => ({ type: 'content_block_start', index, content_block });
  const events = [
    {
      type: 'message_start',
      message: {
        usage: { input_tokens: 5, cache_read_input_tokens: 20, cache_creation_input_tokens: 3, output_tokens: 1 },
      },
    },
    start(0, { type: 'thinking', thinking: '' }),
    delta(0, { thinking: '想' }),
    delta(0, { signature: 'sig' }),
    { type: 'ping' },
    start(1, { type: 'text', text: '' }),
    delta(1, { text: '稍等' }),
    start(2, { type: 'tool_use', id: 't1', name: 'find', input: {} }),
    delta(2, { partial_json: '{"id":' }),
    delta(2, { partial_json: '"7"}' }),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9, input_tokens: null } },
    { type: 'message_stop' },
  ];

  test('streams reasoning, text and a tool call, and gets its signed thinking back', async () => {
    const { sent, reply } = await call('anthropic', streamed(events), { parameters, onDelta });
    expect([sent.path, sent.headers['x-api-key']]).toEqual(['/v1/messages', 'secret-key']);
    expect({ ...sent }).toEqual({
      model: 'm',
      stream: true,
      max_tokens: 2148,
      thinking: { type: 'adaptive' },
      output_config: { effort: 'low' },
      stop_sequences: ['END'],
      system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } }],
      messages: [
        {
          role: 'user',
          content: [
            { type: 'text', text: '这是什么' },
            { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
          ],
        },
      ],
      tools: [{ name: 'find', input_schema: schema }],
      tool_choice: { type: 'auto' },
    });
    expect(reply).toMatchObject({
      text: '稍等',
      reasoning: '想',
      finishReason: 'tool_calls',
      usage: { input: 28, output: 9, cached: 20, cacheWrites: 3 },
    });

    const cut = whole({ content: [{ type: 'text', text: '好' }], stop_reason: 'max_tokens' });
    const next = await call('anthropic', cut, { messages: answered(reply.toolCalls), parameters });
    expect(next.sent.messages.slice(1)).toEqual([
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: '想', signature: 'sig' },
          { type: 'tool_use', id: 't1', name: 'find', input: { id: '7' } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: 'found' }] },
    ]);
    expect(next.reply).toMatchObject({ text: '好', finishReason: 'length' });
  });

  test.each([
    ['claude-3-7-sonnet-latest', 'enabled'],
    ['claude-sonnet-4-20250514', 'enabled'],
    ['claude-haiku-4-5-20251001', 'enabled'],
    ['claude-opus-4-7', 'adaptive'],
  ])('%s thinks as %s', async (model, type) => {
    const { sent } = await call('anthropic', streamed(events), { model, parameters, onDelta });
    expect(sent.thinking.type).toBe(type);
  });

  test.each([
    ['cut_off', events.slice(0, 7)],
    ['failed', [...events.slice(0, 7), { type: 'error', error: { message: 'Overloaded' } }]],
  ])('fails as %s', async (kind, some) => {
    await expect(call('anthropic', streamed(some), { onDelta })).rejects.toMatchObject({ kind });
  });
});

describe('gemini', () => {
  const says = (parts, finishReason?) => ({ candidates: [{ content: { parts }, finishReason }] });
  const usageMetadata = {
    promptTokenCount: 30,
    cachedContentTokenCount: 10,
    candidatesTokenCount: 4,
    thoughtsTokenCount: 6,
  };

  test('streams reasoning, text and a tool call, and gets its signature back', async () => {
    const asks = { functionCall: { id: 'g1', name: 'find', args: { id: '7' } }, thoughtSignature: 'sig' };
    const events = [
      says([{ text: '想', thought: true }]),
      says([{ text: '稍等' }]),
      { ...says([asks], 'STOP'), usageMetadata },
    ];
    const { sent, reply } = await call('gemini', streamed(events), { baseUrl: origin, parameters, onDelta });
    expect([sent.path, sent.headers['x-goog-api-key']]).toEqual([
      '/v1beta/models/m:streamGenerateContent?alt=sse',
      'secret-key',
    ]);
    expect({ ...sent }).toEqual({
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [
        { role: 'user', parts: [{ text: '这是什么' }, { inlineData: { mimeType: 'image/png', data: 'AAAA' } }] },
      ],
      tools: [{ functionDeclarations: [{ name: 'find', parametersJsonSchema: schema }] }],
      toolConfig: { functionCallingConfig: { mode: 'AUTO' } },
      generationConfig: {
        maxOutputTokens: 100,
        stopSequences: ['END'],
        thinkingConfig: { thinkingLevel: 'low', includeThoughts: true },
      },
    });
    expect(reply).toMatchObject({
      text: '稍等',
      reasoning: '想',
      finishReason: 'tool_calls',
      usage: { input: 30, output: 10, cached: 10 },
    });

    const next = await call('gemini', whole(says([{ text: '好' }], 'SAFETY')), { messages: answered(reply.toolCalls) });
    expect(next.sent.contents.slice(1)).toEqual([
      { role: 'model', parts: [asks] },
      { role: 'user', parts: [{ functionResponse: { id: 'g1', name: 'find', response: { output: 'found' } } }] },
    ]);
    expect(next.reply.finishReason).toBe('content_filter');
  });

  test.each([
    ['filtered', [{ promptFeedback: { blockReason: 'SAFETY' } }]],
    ['cut_off', [says([{ text: '半' }])]],
    ['cut_off', [says([{ text: 'Your refund is' }], 'OTHER')]],
    ['cut_off', [says([{ text: 'Your refund is' }], 'LANGUAGE')]],
    ['cut_off', [says([], 'MALFORMED_FUNCTION_CALL')]],
  ])('fails as %s', async (kind, events) => {
    await expect(call('gemini', streamed(events), { onDelta })).rejects.toMatchObject({ kind });
  });
});
