import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const forcesCall = ({ tool_choice: choice }) => choice === 'required' || choice?.type === 'any';

/** llama-server lets a model talk before a required call, and a tiny one never stops. So the call is begun for it. */
function withCallBegun(body) {
  const list = body.input ? 'input' : 'messages';
  const text = '<tool_call>';
  const begun = body.input ? { type: 'message', content: [{ type: 'output_text', text }] } : { content: text };
  return { ...body, [list]: [...body[list], { role: 'assistant', ...begun }] };
}

/**
 * Stands between Reins and a model server, and keeps each call as `{path, body, status, answer}`.
 * A forced tool call goes to `toolServer`: the tiny model can write one only under Qwen 2.5's template.
 */
export async function startRecorder(server, toolServer = server) {
  const calls = [];
  const proxy = http.createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    const call = { path: request.url, body, answer: '' };
    if (body) calls.push(call);
    const [target, sent] = body && forcesCall(body) ? [toolServer, withCallBegun(body)] : [server, body];
    const upstream = http.request(target.url + request.url, { method: request.method, agent: false }, (reply) => {
      call.status = reply.statusCode;
      reply.setEncoding('utf8').on('data', (text) => {
        call.answer += text;
      });
      reply.pipe(response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] }));
    });
    upstream.on('error', () => response.destroy()).end(JSON.stringify(sent));
    response.on('close', () => upstream.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${proxy.address().port}`, calls, stop: () => proxy.close().closeAllConnections() };
}
