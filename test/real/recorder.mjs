import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const forcesCall = ({ tool_choice: choice }) => choice === 'required' || choice?.type === 'any';

/**
 * Left alone, a tiny model may talk for ever before a required call, begin a call that nobody wants, or say nothing.
 * So its reply is begun for it, unless a schema holds it already.
 */
function withReplyBegun(body) {
  // Gemma 4's grammar allows a thought before the JSON. Token 44 is the "<" that would open one.
  if (body.response_format && !forcesCall(body)) return { ...body, logit_bias: { 44: -100 } };
  const list = body.input ? 'input' : 'messages';
  const text = forcesCall(body) ? '<tool_call>' : 'Well,';
  const begun = body.input ? { type: 'message', content: [{ type: 'output_text', text }] } : { content: text };
  // Anthropic's protocol demands a limit, and the model would use up the default one.
  const limit = body.max_tokens && Math.min(body.max_tokens, 60);
  return { ...body, max_tokens: limit, [list]: [...body[list], { role: 'assistant', ...begun }] };
}

/**
 * Stands between Reins and a model server, and keeps each call as `{path, body, status, answer}`.
 * A forced tool call goes to `toolServer`: the tiny model can write one only under Qwen 2.5's template.
 */
export async function startRecorder(server, toolServer = server) {
  const calls = [];
  const proxy = http.createServer(async (request, response) => {
    const body = await json(request);
    const call = { path: request.url, body, answer: '' };
    calls.push(call);
    const target = forcesCall(body) ? toolServer : server;
    const upstream = http.request(target.url + request.url, { method: 'POST', agent: false }, (reply) => {
      call.status = reply.statusCode;
      reply.setEncoding('utf8').on('data', (text) => {
        call.answer += text;
      });
      reply.pipe(response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] }));
    });
    upstream.on('error', () => response.destroy()).end(JSON.stringify(withReplyBegun(body)));
    response.on('close', () => upstream.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${proxy.address().port}`, calls, stop: () => proxy.close().closeAllConnections() };
}
