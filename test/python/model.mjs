// What the mock provider answers to the Python tests.
import { event } from '../support/mock-provider.mjs';

const VECTOR = [0.5, -1, 2];

function embeddings({ model, input, encoding_format }) {
  const embedding =
    encoding_format === 'base64' ? Buffer.from(Float32Array.from(VECTOR).buffer).toString('base64') : VECTOR;
  const data = [input].flat().map((_, index) => ({ object: 'embedding', index, embedding }));
  return { chunks: [JSON.stringify({ object: 'list', model, data, usage: { prompt_tokens: 4, total_tokens: 4 } })] };
}

function chat({ messages, tools, response_format }) {
  const { role, content } = messages.at(-1);
  const said = JSON.stringify(content);
  if (role === 'tool') return said.includes('sunny') ? 'It is sunny in Paris.' : '已发货。';
  if (said.includes('cut-off')) return { text: '您好', end: 'cut' };
  if (said.includes('use-tool')) return { toolCalls: [{ name: 'find_order' }] };
  if (tools && said.includes('weather')) return { toolCalls: [{ name: 'get_weather', arguments: { city: 'Paris' } }] };
  return response_format ? '{"intent":"refund"}' : '您好，请讲。';
}

/** OpenAI's newer models take tools only through this API, and the Agents SDK defaults to one of them. */
function responses({ input, stream }) {
  const text = input.at(-1).type === 'function_call_output' && 'It is sunny in Paris.';
  const item = text
    ? { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] }
    : { type: 'function_call', call_id: `call_${input.length}`, name: 'get_weather', arguments: '{"city":"Paris"}' };
  const usage = { input_tokens: 20, output_tokens: 10 };
  const response = { object: 'response', status: 'completed', output: [item], usage };
  const events = [
    ...(text ? [{ type: 'response.output_text.delta', delta: text }] : []),
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response },
  ];
  return { chunks: stream ? events.map(event) : [JSON.stringify(response)] };
}

const APIS = { '/v1/chat/completions': chat, '/v1/responses': responses, '/v1/embeddings': embeddings };

export const answer = (body) => APIS[body.path]?.(body) ?? { status: 404 };
