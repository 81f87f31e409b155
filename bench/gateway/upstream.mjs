// The mock model: a reply of 100 tokens in one write, or for "slow <gap> <end>" the time, once a gap, until the end.
import http from 'node:http';
import { DONE, event } from '../../test/support/mock-provider.mjs';
import { clock, REPLY, serve, TOKENS } from './serve.mjs';

const head = { id: 'chatcmpl-mock', created: 1_800_000_000, model: 'mock' };
const usage = { prompt_tokens: 20, completion_tokens: 100, total_tokens: 120 };
const chunk = (rest) => event({ ...head, object: 'chat.completion.chunk', ...rest });
const frame = (delta, finish = null) => chunk({ choices: [{ index: 0, delta, finish_reason: finish }] });
const OPENING = frame({ role: 'assistant', content: '' });
const ENDING = frame({}, 'stop') + chunk({ choices: [], usage }) + DONE;
const [BEFORE, AFTER] = frame({ content: '@' }).split('@');

const STREAM = Buffer.from(OPENING + TOKENS.map((content) => frame({ content })).join('') + ENDING);
const choices = [{ index: 0, message: { role: 'assistant', content: REPLY }, finish_reason: 'stop' }];
const WHOLE = Buffer.from(JSON.stringify({ ...head, object: 'chat.completion', choices, usage }));

function drip(response, gap, end) {
  response.write(OPENING);
  const timer = setInterval(() => {
    // Even a request that comes after its end gets a token: an empty reply is a failure.
    response.write(`${BEFORE}${Math.round(clock())}。${AFTER}`);
    if (clock() < end) return;
    clearInterval(timer);
    response.end(ENDING);
  }, gap);
}

function answer({ stream, messages }, response) {
  if (!stream)
    return response.writeHead(200, { 'content-type': 'application/json', 'content-length': WHOLE.length }).end(WHOLE);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const slow = /^slow (\d+) (\d+)/m.exec(messages.at(-1).content);
  return slow ? drip(response, Number(slow[1]), Number(slow[2])) : response.end(STREAM);
}

serve(
  http.createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const parts = [];
    request.on('data', (part) => parts.push(part)).on('end', () => answer(JSON.parse(Buffer.concat(parts)), response));
  }),
);
