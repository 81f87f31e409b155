import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { DONE, event, frame, startMockProvider } from '../../../test/support/mock-provider.mjs';
import { BodyReader } from './body-reader';
import { readEvent } from './protocols/openai';
import { remoteProvider } from './remote';
import { ReplyBuilder } from './reply-builder';

const KEY = 'sk-live-4f9a8b7c6d5e';
const mock = await startMockProvider();
afterAll(mock.close);
const provider = remoteProvider({ kind: 'openai', baseUrl: mock.url, apiKey: KEY });

function play(script, more = {}) {
  mock.reply(Array.isArray(script) ? { chunks: script } : script);
  const messages = [{ role: 'user', content: '在吗' }];
  return provider.complete({ model: 'm', messages, parameters: {}, timeout: 5000, onDelta() {}, ...more });
}

const say = (content, finish?) => frame({ content }, finish);
const stop = (word = 'stop') => frame({}, word);
const tool = (name, text, rest = {}) => frame({ tool_calls: [{ ...rest, function: { name, arguments: text } }] });
const whole = (message) => JSON.stringify({ choices: [{ message }] });

describe('a reply that is whole', () => {
  test.each([
    ['no finish reason', [say('好'), DONE], 'stop'],
    ['no [DONE]', [say('好'), stop()], 'stop'],
    ['no blank line at the end', [say('好'), stop().trimEnd()], 'stop'],
    ["a vendor's word for the end", [say('好'), stop('eos_token'), DONE], 'stop'],
    ["a vendor's word for the limit", [say('好'), stop('MAX_TOKENS'), DONE], 'length'],
    ["a relay's stop after the limit", [say('好'), stop('length'), stop(), DONE], 'length'],
    ['a filter', [say('好'), stop('content_filter'), DONE], 'content_filter'],
    ['bare CR and a byte order mark', [`\uFEFF${say('好')}${DONE}`.replaceAll('\n', '\r')], 'stop'],
    ['single line breaks', [`${say('好')}${stop()}${DONE}`.replaceAll('\n\n', '\n')], 'stop'],
    [
      'pings and empty events',
      [': hi\n\n', 'event: ping\ndata: 12:00\n\n', 'data:\n\n', say('好'), 'data: null\n\n', DONE],
      'stop',
    ],
    ['text after [DONE]', [say('好') + DONE + say('坏')], 'stop'],
    ['the message again at the end', [say('好'), event({ choices: [{ message: { content: '好' } }] }), DONE], 'stop'],
    ['content in parts', [say([{ type: 'text', text: '好' }]), DONE], 'stop'],
    ['JSON after blank lines', ['\n\n', whole({ content: '好' })], 'stop'],
    ['JSON lines', [(say('好') + stop()).replaceAll('data: ', '')], 'stop'],
    ['a connection left open after [DONE]', { chunks: [say('好'), DONE], end: 'hang' }, 'stop'],
    ['a reset after the closing frame', { chunks: [say('好'), stop()], everyMs: 20, end: 'reset' }, 'stop'],
  ])('%s', async (_, script, finishReason) => {
    expect(await play(script)).toMatchObject({ text: '好', finishReason });
  });

  test.each([
    ['no index', [tool('a', '{"x":', { id: '1' }), tool('', '1}')], ['a{"x":1}']],
    [
      'one index, two ids',
      [tool('a', '{}', { index: 0, id: '1' }), tool('a', '{}', { index: 0, id: '2' })],
      ['a{}', 'a{}'],
    ],
    [
      'one id, two indexes',
      [tool('a', '{}', { index: 0, id: '1' }), tool('b', '{}', { index: 1, id: '1' })],
      ['a{}', 'b{}'],
    ],
    ['neither index nor id', [tool('a', '{"x":1}'), tool('a', ''), tool('', '{"x":2}')], ['a{"x":1}', 'a{"x":2}']],
    [
      'a new id on each fragment',
      [tool('a', '{"x"', { index: 0, id: '1' }), tool('', ':1}', { index: 0, id: '2' })],
      ['a{"x":1}'],
    ],
    [
      'interleaved, from 1',
      [
        tool('a', '{', { index: 1 }),
        tool('b', '{', { index: 2 }),
        tool('', '"x":1}', { index: 1 }),
        tool('', '}', { index: 2 }),
      ],
      ['a{"x":1}', 'b{}'],
    ],
    ['a name in pieces', [tool('get_', '', { index: 0 }), tool('it', '{}', { index: 0 })], ['get_it{}']],
    ['the name again at the end', [tool('a', '{"x":1}', { index: 0 }), tool('a', '', { index: 0 })], ['a{"x":1}']],
    [
      'the arguments again at the end',
      [tool('a', '{"x":1}', { id: '1' }), tool('a', '{"x":1}', { id: '1' })],
      ['a{"x":1}'],
    ],
    ['arguments as an object, or none', [tool('a', { x: 1 }), tool('b', '')], ['a{"x":1}', 'b{}']],
  ])('tool calls: %s', async (_, chunks, expected) => {
    const { toolCalls, finishReason } = await play([...chunks, stop(), DONE]);
    expect(toolCalls.map((call) => call.function.name + call.function.arguments)).toEqual(expected);
    expect(new Set(toolCalls.map(({ id }) => id).filter(Boolean)).size).toBe(expected.length);
    expect(finishReason).toBe('tool_calls');
  });

  test('a think block counts only at the start', async () => {
    expect(await play([say('\n<think>想</think>\n\n好'), DONE])).toMatchObject({ text: '好', reasoning: '想' });
    expect(await play([say('用 <think>x</think>'), DONE])).toMatchObject({
      text: '用 <think>x</think>',
      reasoning: '',
    });
    expect(await play([say('<th'), DONE])).toMatchObject({ text: '<th' });
  });

  test('however deltas and reads cut it, the same whole characters come out', () => {
    const pieces = (all, cuts) =>
      [0, ...cuts.map((cut) => cut % (all.length + 1)).sort((a, b) => a - b)].map((from, at, list) =>
        all.slice(from, list[at + 1]),
      );
    const text = fc
      .array(fc.constantFrom('好', '😊', 'a', '<', '</th', '\n', '"', '\\', ' '))
      .map((parts) => `x${parts.join('')}`);
    const cuts = fc.array(fc.nat(), { maxLength: 30 });
    const check = (thought, said, deltaCuts, readCuts) => {
      const deltas = [];
      const reply = new ReplyBuilder((delta) => deltas.push(delta));
      const body = new BodyReader(reply, (event) => readEvent(event, reply));
      const stream = pieces(`<think>${thought}</think>${said}`, deltaCuts).map((piece) => say(piece));
      for (const bytes of pieces(Buffer.from(stream.join('') + DONE), readCuts)) {
        body.push(bytes);
        reply.flush();
      }
      expect(reply.end()).toMatchObject({ text: said, reasoning: thought });
      expect(deltas.map((delta) => delta.text).join('')).toBe(said);
      expect(deltas.every((delta) => delta.text.isWellFormed() && delta.reasoning.isWellFormed())).toBe(true);
    };
    fc.assert(fc.property(text, text, cuts, cuts, check), { seed: 3, numRuns: 300 });
  });
});

describe('a failure', () => {
  test.each([
    ['a close in mid-sentence', [say('半')], 'cut_off'],
    ['a close after an early finish reason and more text', [say('半', 'stop'), say('句')], 'cut_off'],
    ['a reset', { chunks: [say('半')], everyMs: 20, end: 'reset' }, 'cut_off'],
    ['a reset where every frame says stop', { chunks: [say('半', 'stop')], everyMs: 20, end: 'reset' }, 'cut_off'],
    ['an error as a finish reason', [say('半'), stop('insufficient_system_resource'), DONE], 'cut_off'],
    ['an error event', [say('半'), 'event: error\ndata: overloaded\n\n', DONE], 'failed'],
    ['an error as text', [event({ error: 'overloaded' }), DONE], 'failed'],
    ['an error inside a choice', [event({ choices: [{ error: { message: 'no' } }] }), DONE], 'failed'],
    [
      'a broken frame, which may have held text',
      [say('半'), 'data: {"choices":[{"del\n\n', say('句'), DONE],
      'malformed',
    ],
    ['a page with status 200', ['<html>Sign in</html>'], 'malformed'],
    ['half a JSON reply', [whole({ content: '半' }).slice(0, -4)], 'malformed'],
    ['a tool call with no name', [tool('', '{}', { id: '1' }), DONE], 'malformed'],
    ['no body', [], 'empty'],
    ['only spaces', [say(' \n'), stop(), DONE], 'empty'],
    ['only reasoning', [say('<think>想'), stop(), DONE], 'empty'],
    ['half a tool call at the limit', [tool('a', '{"x":'), stop('length'), DONE], 'out_of_tokens'],
    ['a redirect', { status: 307, headers: { location: '/elsewhere' }, chunks: [] }, 'not_found'],
    ['a bad key', { status: 401 }, 'unauthorized'],
    ['no credit', { status: 402 }, 'no_credit'],
    ['an overload', { status: 529 }, 'failed'],
    ['a bad setting', { status: 400 }, 'rejected'],
  ])('%s', async (_, script, kind) => {
    await expect(play(script)).rejects.toMatchObject({ kind });
  });

  test('comments and empty deltas do not hold off the timeout, which drops the connection', async () => {
    const filler = { chunks: Array(1000).fill(`: wait\n\n${say('')}`), everyMs: 20 };
    await expect(play(filler, { timeout: 300 })).rejects.toMatchObject({ kind: 'timeout' });
    await expect.poll(() => mock.requests.at(-1).hungUp).toBe(true);
  });

  test.each([
    [{ headers: { 'retry-after': '2' } }, 2000],
    [{ headers: { 'retry-after': '2', 'retry-after-ms': '150' } }, 150],
    [{ headers: { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' } }, 0],
    [{ chunks: [JSON.stringify({ error: { details: [{}, { retryDelay: '34.4s' }] } })] }, 34_400],
  ])('states its wait: %j', async (script, retryAfterMs) => {
    await expect(play({ status: 429, ...script })).rejects.toMatchObject({ kind: 'rate_limited', retryAfterMs });
  });

  test.each([`Bearer ${KEY}`, `key=${encodeURIComponent(KEY)}!`, 'sk-l****6d5e', KEY.slice(4, 14)])(
    'never quotes the key: %s',
    async (quote) => {
      for (const script of [{ status: 500, error: `bad ${quote}` }, [event({ error: { message: `bad ${quote}` } })]]) {
        const { message } = await play(script).catch((failure) => failure);
        expect(message).toMatch(/^bad (Bearer )?\[key\]( \(HTTP 500\))?$/);
      }
    },
  );
});

test.each([
  ['a bare code and message', event({ code: 'Throttling', message: 'Slow down' }), 'failed'],
  [
    'a status beside the choices',
    event({ choices: null, base_resp: { status_code: 1002, status_msg: 'No' } }),
    'failed',
  ],
  ['half a tool call', tool('a', '{"x":', { id: '1' }), 'cut_off'],
])("a relay's [DONE] after %s is no success", async (_, chunk, kind) => {
  await expect(play([say('一半'), chunk, DONE])).rejects.toMatchObject({ kind });
});

test('a code that means success is no error, and no compression is asked for', async () => {
  const fine = event({ code: 200, message: 'ok', base_resp: { status_code: 0 } });
  expect(await play([say('好'), fine, DONE])).toMatchObject({ text: '好' });
  expect(mock.requests.at(-1).headers['accept-encoding']).toBe('identity');
});
