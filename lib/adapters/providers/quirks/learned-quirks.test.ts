import { afterAll, expect, test } from 'vitest';
import { startMockProvider } from '../../../../test/support/mock-provider.mjs';
import { remoteProvider } from '../remote';

const mock = await startMockProvider();
afterAll(mock.close);

const asked = [{ role: 'user', content: 'Hi' }];
const tools = [{ type: 'function', function: { name: 'find' } }];
const refuse = (error, status = 400) => ({ status, error });

/** Calls one provider, whose key is a letter that errors are full of, and gives the requests that each call took. */
function connect(answer) {
  mock.reply((body) => answer(body) || 'OK');
  const provider = remoteProvider({ kind: 'openai', baseUrl: mock.url, apiKey: 'e' });
  return async (more) => {
    const before = mock.requests.length;
    await provider.complete({ model: 'm', messages: asked, parameters: {}, timeout: 5000, ...more });
    return mock.requests.slice(before);
  };
}

test('what one call was refused is not taken from a call with other settings', async () => {
  const call = connect(
    (body) => 'parallel_tool_calls' in body && !body.tools && refuse("'parallel_tool_calls' needs tools"),
  );
  const alone = { parameters: { parallel_tool_calls: false } };
  expect([(await call(alone)).length, (await call(alone)).length]).toEqual([2, 1]);
  expect(await call({ parameters: { parallel_tool_calls: false, tools } })).toMatchObject([
    { parallel_tool_calls: false },
  ]);
});

test.each([
  ['Invalid request', 400],
  ['Schema is too complex for compilation.', 400],
  ['invalid JSON schema in format', 500],
])("the contract's schema is taken back after %j", async (error, status) => {
  const call = connect((body) => body.response_format && refuse(error, status));
  const last = (await call({ json: { schema: { type: 'object' } } })).at(-1);
  expect([last.response_format, last.messages[0].content]).toEqual([undefined, expect.stringContaining('JSON Schema')]);
});

test.each([404, 400, 501])('a relay that answers Responses with %i gets tools with no reasoning', async (status) => {
  const call = connect(({ path, reasoning_effort }) =>
    path.endsWith('/responses')
      ? refuse('No.', status)
      : reasoning_effort !== 'none' &&
        refuse("To use function tools, use /v1/responses or set reasoning_effort to 'none'."),
  );
  const more = { model: 'gpt-5.6', parameters: { tools } };
  expect([(await call(more)).length, (await call(more)).length]).toEqual([3, 1]);
});

test.each([
  ['reasoning_content must be provided', (said) => said.reasoning_content == null, {}],
  ["property 'reasoning_content' is unsupported", (said) => 'reasoning_content' in said, { reasoning_content: 'Hm.' }],
])('%s', async (error, isRefused, more) => {
  const call = connect(({ messages }) => isRefused(messages[1]) && refuse(error));
  expect(await call({ messages: [...asked, { role: 'assistant', content: 'Yes?', ...more }, ...asked] })).toHaveLength(
    2,
  );
});

test.each([
  ["'messages' must contain the word 'json' to use 'response_format'", { response_format: { type: 'json_object' } }],
  ["Unsupported parameter: 'stop'", { stop: 'END' }],
  ["Unsupported parameter: 'logprobs'", { logprobs: true }],
])('the caller hears of %j', async (error, parameters) => {
  const call = connect((body) => Object.keys(parameters)[0] in body && refuse(error));
  await expect(call({ parameters })).rejects.toMatchObject({ kind: 'rejected' });
});
