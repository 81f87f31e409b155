// One streamed call through each protocol's official client, read into the same shape.
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';

const SCHEMA = { type: 'object' };
const TIMEOUT = { maxRetries: 0, timeout: 20_000 };
const openai = ({ url, key }) => new OpenAI({ baseURL: `${url}/v1`, apiKey: key, ...TIMEOUT });
const ofType = (items, type) => items.filter((item) => item.type === type);
const joined = (items, field) => items.map((item) => item[field]).join('');

async function chat({ model, question, tools, onText, ...server }) {
  const stream = openai(server).chat.completions.stream({
    model,
    messages: [{ role: 'user', content: question }],
    tools: tools?.map((name) => ({ type: 'function', function: { name, parameters: SCHEMA } })),
    stream_options: { include_usage: true },
  });
  let reasoning = '';
  stream.on('content', onText).on('chunk', ({ choices }) => {
    reasoning += choices[0]?.delta.reasoning_content ?? '';
  });
  const { choices, usage } = await stream.finalChatCompletion();
  const [{ message, finish_reason }] = choices;
  return {
    text: message.content ?? '',
    reasoning,
    toolCalls: (message.tool_calls ?? []).map(({ id, function: call }) => ({
      id,
      name: call.name,
      input: JSON.parse(call.arguments),
    })),
    finish: finish_reason,
    tokens: usage && [usage.prompt_tokens, usage.completion_tokens],
  };
}

async function responses({ model, question, tools, onText, ...server }) {
  const stream = openai(server).responses.stream({
    model,
    input: question,
    tools: tools?.map((name) => ({ type: 'function', name, parameters: SCHEMA, strict: false })),
  });
  stream.on('response.output_text.delta', ({ delta }) => onText(delta));
  const { output, status, incomplete_details, usage } = await stream.finalResponse();
  const calls = ofType(output, 'function_call');
  const ending = calls.length ? 'tool_calls' : 'stop';
  return {
    text: joined(
      ofType(output, 'message').flatMap(({ content }) => content),
      'text',
    ),
    reasoning: joined(
      ofType(output, 'reasoning').flatMap(({ summary, content }) => (summary.length ? summary : (content ?? []))),
      'text',
    ),
    toolCalls: calls.map(({ call_id, name, arguments: given }) => ({ id: call_id, name, input: JSON.parse(given) })),
    finish:
      status === 'completed'
        ? ending
        : ({ max_output_tokens: 'length' }[incomplete_details?.reason] ?? incomplete_details?.reason ?? status),
    tokens: usage && [usage.input_tokens, usage.output_tokens],
  };
}

const STOP_REASONS = { end_turn: 'stop', max_tokens: 'length', tool_use: 'tool_calls', refusal: 'content_filter' };

async function messages({ model, question, tools, thinks, onText, url, key }) {
  const stream = new Anthropic({ baseURL: url, apiKey: key, ...TIMEOUT }).messages.stream({
    model,
    max_tokens: 1024,
    // Anthropic shows thinking only to an app that asks for it.
    thinking: thinks ? { type: 'adaptive' } : undefined,
    messages: [{ role: 'user', content: question }],
    tools: tools?.map((name) => ({ name, input_schema: SCHEMA })),
  });
  const { content, stop_reason, usage } = await stream.on('text', onText).finalMessage();
  return {
    text: joined(ofType(content, 'text'), 'text'),
    reasoning: joined(ofType(content, 'thinking'), 'thinking'),
    toolCalls: ofType(content, 'tool_use').map(({ id, name, input }) => ({ id, name, input })),
    finish: STOP_REASONS[stop_reason],
    tokens: [usage.input_tokens, usage.output_tokens],
  };
}

/** Each takes `{url, key, model, question, tools?, thinks?, onText}`, and rejects when its client does. */
export const OFFICIAL_CLIENTS = { chat, responses, messages };
