import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const USAGE = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const frame = (delta, finish = null) => event({ choices: [{ index: 0, delta, finish_reason: finish }] });
export const DONE = 'data: [DONE]\n\n';

/** The customer's words in a request's last message, without the notes before them. */
export const lastWords = ({ messages }) => messages.at(-1).content.split('</operator_notes>\n\n').at(-1);

/** A tool call is `{name, arguments?, id?}`, or in OpenAI's own shape. */
function toolCallOf(call, index) {
  const { name, arguments: given = {} } = call.function ?? call;
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  return { id: call.id ?? `call_${crypto.randomUUID()}`, index, type: 'function', function: { name, arguments: text } };
}

function chunksOf(script, stream) {
  const { text = '', reasoning, deltas = [...text], usage = USAGE, status = 200, end } = script;
  if (status >= 400) return [JSON.stringify({ error: { message: script.error ?? 'The mock failed.' } })];
  const toolCalls = script.toolCalls?.map(toolCallOf);
  const finish = script.finishReason ?? (toolCalls?.length ? 'tool_calls' : 'stop');
  if (!stream) {
    const message = {
      role: 'assistant',
      content: deltas.join(''),
      reasoning_content: reasoning,
      tool_calls: toolCalls,
    };
    return end ? [] : [JSON.stringify({ choices: [{ index: 0, message, finish_reason: finish }], usage })];
  }
  return [
    ...[...(reasoning ?? '')].map((piece) => frame({ reasoning_content: piece })),
    ...deltas.map((content) => frame({ content })),
    ...(toolCalls ? [frame({ tool_calls: toolCalls })] : []),
    ...(end ? [] : [frame({}, finish) + event({ choices: [], usage }) + DONE]),
  ];
}

async function play(response, script, stream) {
  const { status = 200, headers, afterMs, everyMs, end } = script;
  if (afterMs) await sleep(afterMs);
  const type = stream && status === 200 ? 'text/event-stream' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers });
  for (const chunk of script.chunks ?? chunksOf(script, stream)) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(chunk, resolve));
    if (everyMs) await sleep(everyMs);
  }
  if (end === 'reset') response.destroy();
  else if (end !== 'hang') response.end();
}

/**
 * An OpenAI-compatible provider on loopback. `requests` holds each body, with `headers`, `path` and `hungUp` as hidden
 * fields. `reply(fn)` sets the answer: `fn(body)` gives text, or any of
 * `{text, deltas, reasoning, toolCalls, finishReason, usage, status, error, headers, afterMs, everyMs}`, raw `chunks`,
 * and `end` ('cut', 'reset' or 'hang') for a reply that never finishes.
 */
export async function startMockProvider() {
  const requests = [];
  let answer = () => 'OK';
  const server = http.createServer(async (request, response) => {
    const body = request.method === 'GET' ? {} : await json(request).catch(() => ({}));
    Object.defineProperties(body, {
      headers: { value: request.headers },
      path: { value: request.url },
      hungUp: { get: () => response.destroyed && !response.writableEnded },
    });
    requests.push(body);
    const listing = request.method === 'GET' && { chunks: [JSON.stringify({ data: [{ id: 'mock' }] })] };
    const script = listing || (await answer(body));
    await play(response, typeof script === 'string' ? { text: script } : script, body.stream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    reply(next) {
      answer = typeof next === 'function' ? next : () => next;
    },
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
