import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as installed from '@/lib/adapters/install';
import { createPluginRunner } from '@/lib/adapters/quickjs/threads';
import { SourceFile } from '@/lib/adapters/transfer/reading/upload';
import { dropStalledClients } from '@/lib/api/slow-clients';
import { eachLine } from '@/lib/control/extras/transfer/import/history';
import { planImport } from '@/lib/control/extras/transfer/import/plan';
import { pinBundle } from '@/lib/domain/bundle/build';
import { compilePrompt } from '@/lib/domain/prompt/compile';
import { compileCondition } from '@/lib/domain/prompt/languages/condition';
import { textsToEmbed } from '@/lib/domain/retrieval/entries';
import { createRetriever } from '@/lib/domain/retrieval/retriever';
import { createWorkers } from '@/lib/serving/platform/workers';
import { obedient } from '../support/bot.mjs';
import { PAST, STATED, startCapped } from '../support/limits.mjs';
import { startListener } from '../support/listeners.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { ACCOUNT, KEYS, startMockWechat } from '../support/mock-wechat.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt, upload } from '../support/ship.mjs';

let install, reins, admin, bot, shop, elsewhere;
beforeAll(async () => {
  install = await startCapped();
  ({ reins, admin, bot } = install);
  [shop, elsewhere] = await Promise.all([startReceiver(admin, 'shop'), startMockProvider()]);
});
afterAll(() => Promise.all([install.stop(), shop.close(), elsewhere.close()]));

/** Its words, with each number in brackets and without separators, so that 100 is not found in 1,000. */
const marked = (text) => text.replace(/\d+([,_]\d{3})*/g, (number) => `<${number.replace(/\D/g, '')}>`);
const wordsOf = ({ body }) => (Buffer.isBuffer(body) ? String(body) : JSON.stringify(body));

const x = (count) => 'x'.repeat(count);
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const poll = (read) => expect.poll(read, { interval: 25, timeout: 60_000 });

const tried = Object.keys(PAST);
/** Tests one row of the table, and is given the numbers in its Limit column. */
function limit(what, check) {
  tried.push(what);
  test(what, () => check(...STATED.find((row) => row.what === what).figures));
}

function useStandInTask() {
  const task = fileURLToPath(new URL('../support/stand-in-task.mjs', import.meta.url));
  const spy = vi.spyOn(installed, 'builtFile').mockReturnValue(task);
  onTestFinished(() => spy.mockRestore());
}

describe('docs/limits.md', () => {
  test('every figure is tried', () => {
    expect(tried.toSorted()).toEqual(STATED.flatMap(({ what, figure }) => (figure ? what : [])).sort());
  });

  test.each(STATED.filter(({ what }) => what in PAST))('$what', async ({ what, figure, status }) => {
    const send = await PAST[what](figure, install);
    const reply = await send(install);
    expect([reply.status, marked(wordsOf(reply))]).toEqual([status, expect.stringContaining(`<${figure}>`)]);
  });

  test('a body within the limits, but with a fault in every value, is refused as cheaply', async () => {
    for (const [field, value] of [
      ['add', {}],
      ['remove', '!'],
    ]) {
      const reply = await admin.patch('/corpora/large/rows', { [field as string]: Array(999_000).fill(value) });
      expect([reply.status, reply.body.errors[0].path]).toEqual([422, expect.stringContaining(`${field}.0`)]);
    }
  });

  test('afterwards the same process answers, and nothing was saved', async () => {
    bot.model.reply(obedient);
    expect((await install.say('Hello')).content).toBe('re: Hello');
    for (const path of ['/corpora/large', '/prompts/large']) expect((await admin.get(path)).status).toBe(404);
    expect(reins.output()).not.toMatch(/"level":[56]0/);
  });
});

describe('what a turn reads and keeps', () => {
  /** Stores a conversation of these questions, each turn padded to this size, and gives what the model is then sent. */
  async function recall(questions, { bytes = 0, memory = {}, conversation = 'past', ask = 'Hello' }) {
    const user = randomUUID();
    const say = await bot.ship({ memory: { tokens: 100_000, summary: false, ...memory }, on_repeat: 'count' });
    await say('Hello', { user, conversation: 'past' });
    const bodies = questions.map((content) =>
      JSON.stringify([{ message: { role: 'user', content } }, { message: { role: 'assistant', content: 'Yes' } }]),
    );
    await reins.sql(
      `WITH head AS (UPDATE "Conversation" SET length = length + cardinality($2::text[]) WHERE "user" = $1 RETURNING id)
      INSERT INTO "ConversationEvent" ("conversationId", position, at, kind, subject, body)
      SELECT id, 1 + n, now(), 'turn', n, rpad(body, greatest(length(body), $3)) FROM head, unnest($2) WITH ORDINALITY AS turn(body, n)`,
      [user, bodies, bytes],
    );
    await say(ask, { user, conversation });
    return JSON.stringify(bot.model.requests.at(-1).messages);
  }
  async function expectLatest(count, options) {
    const sent = await recall(['Any lemons?', 'Any oranges?', ...Array(count - 1).fill('Open today?')], options);
    expect(sent).toContain('Any oranges?');
    expect(sent).not.toContain('Any lemons?');
  }
  const archive = { memory: { archive: 2 }, conversation: 'new', ask: 'Any lemons or oranges?' };

  limit('Runtime: History loaded for a turn', (turns) => expectLatest(turns, {}));
  limit('Runtime: Size of that history', (bytes) => expectLatest(10, { bytes: bytes / 10 }));
  limit("Runtime: Turns searched in a user's last 100 conversations", (turns) => expectLatest(turns, archive));
  limit('Runtime: Size of those turns', (bytes) => expectLatest(10, { ...archive, bytes: bytes / 10 }));

  limit('Runtime: An inline image or file in a trace', async (most) => {
    const image = (data) => ({ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } });
    const parts = [most, most + 1].map((size) => image(x(size - JSON.stringify(image('')).length)));
    bot.model.reply('OK');
    const { requestId } = await install.say(parts);
    expect(bot.model.requests.at(-1).messages.at(-1).content).toEqual(parts);
    const traced = async () => (await admin.get(`/turns/${requestId}`)).body.trace?.messages.at(-1).content;
    await poll(traced).toEqual([parts[0], { type: 'text', text: `[image_url, ${most / 1000} kB]` }]);
  });

  const passThrough = async (path, body) => (await reins.key({ provider: 'mock' })).post(path, body);

  limit('Runtime: A chain of responses', async (most) => {
    bot.model.reply('OK');
    const input = Array(most).fill({ role: 'user', content: 'Hi' });
    const { id } = await ok(passThrough('/v1/responses', { model: 'any', input }));
    const next = await passThrough('/v1/responses', { model: 'any', input: 'And?', previous_response_id: id });
    expect([next.status, marked(wordsOf(next))]).toEqual([400, expect.stringContaining(`<${most}>`)]);
  });

  limit('Runtime: The name of a model that is passed through', async (most) => {
    bot.model.reply('OK');
    const ask = (model) => passThrough('/v1/chat/completions', { model, messages: [{ role: 'user', content: 'Hi' }] });
    expect([(await ask(x(most))).status, (await ask(x(most + 1))).status]).toEqual([200, 400]);
  });

  limit("Runtime: Such models in a project's ratios", async (most) => {
    bot.model.reply('OK');
    const app = await reins.key({ provider: 'mock' });
    const ask = (model) => ok(app.post('/v1/chat/completions', { model, messages: [{ role: 'user', content: 'Hi' }] }));
    for (let from = 0; from <= most; from += 50) await Promise.all(many(50, (at) => ask(`model-${from + at}`)));
    await ok(admin.get('/ratios'));
    const labels = await reins.sql(`SELECT DISTINCT model FROM "Rollup" WHERE bundle = ''`);
    expect(labels).toHaveLength(most + 1);
    expect(labels).toContainEqual({ model: 'other' });
  });

  limit('Runtime: Text searched in a cell or a message', (most) => {
    const found = (input, message) => createRetriever([{ _id: 'a', input, output: 'Yes' }]).search(message, 1).length;
    const [within, past] = ['refund'.padStart(most, '.'), `${'.'.repeat(most)}refund`];
    expect([found(within, 'refund'), found('refund', within)]).toEqual([1, 1]);
    expect([found(past, 'refund'), found('refund', past)]).toEqual([0, 0]);
  });

  limit('Runtime: Text of a cell or a message sent to an embedding model', (most) => {
    expect(textsToEmbed([{ _id: 'a', input: x(most + 1), output: 'Yes' }]).at(-1)).toBe(x(most));
  });
});

describe('what one process takes on', () => {
  // Fake timers do not reach a socket's own, so this reads how long it is set for, and then lets it go off.
  limit("HTTP: A client's pause in the middle of a request", async (seconds) => {
    const server = http.createServer();
    dropStalledClients(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const request = http.request({ host: '127.0.0.1', port: (server.address() as AddressInfo).port, method: 'POST' });
    request.on('error', () => {}).flushHeaders();
    const [{ socket }] = await once(server, 'request');
    expect(socket.timeout).toBe(seconds * 1000);
    socket.emit('timeout');
    expect((await once(request, 'response'))[0].statusCode).toBe(408);
  });

  limit('Control API: Bodies above 8 MB, or of unstated size, at once in one process', async (most) => {
    const path = '/environments/staging/context/values/sent';
    const cookie = [...admin.cookies].map((pair) => pair.join('=')).join('; ');
    const answered = [];
    function begin(name, headers = {}) {
      const url = `${reins.url}/api/v1/projects/default${path}`;
      const request = http.request(url, { method: 'PUT', headers: { cookie, ...headers } });
      request.on('response', (response) => answered.push([name, response.resume().statusCode])).flushHeaders();
      return request;
    }
    const [padding, body] = [Buffer.alloc(8 << 20, ' '), '{"value":1}'];
    const large = many(most, () => begin('large', { 'content-length': padding.length + body.length }));
    // More than the sockets can hold, so each is being read once it is written.
    await Promise.all(large.map((request) => new Promise((resolve) => request.write(padding, resolve))));
    await once(begin('unstated').end(body), 'finish');
    for (const value of [1, 2]) await ok(admin.put(path, { value }));
    expect(answered).toEqual([]);

    large.pop().end(body);
    await poll(() => answered).toContainEqual(['unstated', 200]);
    await Promise.all(large.map((request) => once(request.end(body), 'response')));
  });

  limit('Control API: Memory for one import or check', async (megabytes) => {
    useStandInTask();
    const { offload, stop } = createWorkers('', 'serving');
    onTestFinished(stop);
    const run = (name) => offload({ name } as never, undefined);
    // V8 adds room for new objects.
    expect(Math.floor(Number(await run('heap')) / (256 << 20)) * 256).toBe(megabytes);
    await expect(run('exhaust')).rejects.toMatchObject({
      status: 413,
      message: expect.stringContaining(`${megabytes} MB`),
    });
  });

  limit('Control API: Failed sign-ins in 15 minutes, for one email or from one IP address', async (most) => {
    const email = 'unlucky@example.com';
    const attempt = () => reins.session().logIn({ email, password: 'not my password' });
    for (const subject of [`email ${email}`, 'address 127.0.0.1']) {
      // Each real failure would cost a password hash.
      const earlier = `INSERT INTO "LoginAttempts" VALUES ($1, $2, now() + interval '15 minutes')`;
      await reins.sql('DELETE FROM "LoginAttempts"');
      await reins.sql(earlier, [hash('sha256', subject), most - 1]);
      const [last, past] = [await attempt(), await attempt()];
      await reins.sql('DELETE FROM "LoginAttempts"');
      expect([last.status, past.status, wordsOf(past)]).toEqual([401, 429, expect.stringContaining(`${most} in 15`)]);
    }
  });

  limit('Control API: Pushed context: entries in an environment', async (most) => {
    await reins.sql(
      `INSERT INTO "ContextEntry" (project, environment, kind, name, value, "startsAt", "updatedAt")
      SELECT 'default', 'production', 'values', n, '1', 'epoch', now() FROM generate_series(1, $1::int) n`,
      [most - 1],
    );
    const push = (name) => admin.put(`/environments/production/context/values/${name}`, { value: 1 });
    const [last, past] = [await push('last'), await push('past')];
    expect([last.status, past.status, past.body.code]).toEqual([200, 422, 'too_much_context']);
  });
});

describe('imports and bundles', () => {
  const tooLarge = (most, what) => ({ status: 413, message: expect.stringContaining(`at most ${most} ${what}`) });
  // With no database: the refusal comes before anything is looked up.
  const planFor = (prompts) => planImport(undefined, 'default', { prompts, corpora: [], notes: [] }, 'skip');

  limit('Import: Prompts', (most) =>
    expect(planFor(Array(most + 1).fill({ revisions: [] }))).rejects.toMatchObject(tooLarge(most, 'prompts')),
  );

  limit('Import: Revisions', (most) =>
    expect(planFor([{ revisions: Array(most + 1).fill({}) }])).rejects.toMatchObject(tooLarge(most, 'revisions')),
  );

  limit('Import: A line of an exported project', async (megabytes) => {
    const read = (bytes) => eachLine(new SourceFile('history.jsonl', Buffer.alloc(bytes, ' ')), () => {});
    await read(megabytes << 20);
    await expect(read((megabytes << 20) + 1)).rejects.toMatchObject(tooLarge(megabytes, 'MB in a line'));
  });

  limit('Prompt: Prompts in a bundle, with its fragments and route targets', async (most) => {
    const chain = many(most + 1, (at) => {
      const routing_rules = at ? [{ default: `p${at - 1}` }] : [];
      const messages = [{ role: 'system', content: 'Hello' }];
      return compilePrompt(JSON.stringify({ id: `p${at}`, model: { use: 'mock/chat' }, messages, routing_rules }));
    });
    const catalog = { prompt: async (id) => chain[id.slice(1)], tagged: async () => [], corpus: async () => undefined };
    expect((await pinBundle(chain[most - 1], catalog)).versions).toHaveLength(most);
    await expect(pinBundle(chain[most], catalog)).rejects.toMatchObject({ status: 422, code: 'bundle_too_large' });
  });

  limit('Prompt: Loop steps of a condition', (most) => {
    const holdsFor = (count) =>
      compileCondition('input.all.all(n, n == 1)').holds({ input: { all: Array(count).fill(1) } });
    expect([holdsFor(most), holdsFor(most + 1)]).toEqual([true, false]);
  });
});

describe('actions', () => {
  let say;
  beforeAll(async () => {
    say = await bot.ship({ actions: [{ name: 'note', description: 'Note.', webhook: 'shop' }] });
  });
  /** What the model is told of each call, when it asks for them in one reply. */
  async function resultsOf(...allArguments) {
    const toolCalls = allArguments.map((given) => ({ name: 'note', arguments: given }));
    bot.model.reply(({ messages }) => (messages.at(-1).role === 'tool' ? 'OK' : { toolCalls }));
    await say('Hello', { conversation: randomUUID() });
    const results = bot.model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
    return results.map(({ content }) => JSON.parse(content));
  }
  const refused = (reason) => ({ status: 'refused', reason });
  const DONE = { status: 'done' };

  limit('Action: Actions asked for in one reply', async (most) => {
    const results = await resultsOf(...many(most + 1, (at) => ({ at })));
    expect(results).toMatchObject([...Array(most).fill(DONE), refused('too_many_calls')]);
  });

  limit('Action: Arguments', async (most) => {
    const results = await resultsOf('{}'.padEnd(most), '{}'.padEnd(most + 1));
    expect(results).toMatchObject([DONE, refused('bad_arguments')]);
  });

  limit('Action: Nesting of arguments', async (most) => {
    const nested = (levels) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;
    expect(await resultsOf(nested(most), nested(most + 1))).toMatchObject([DONE, refused('bad_arguments')]);
  });

  limit('Action: Rounds of actions in a turn', async (most, mostRefused) => {
    async function roundsOf(name) {
      let rounds = 0;
      bot.model.reply(({ tool_choice }) =>
        tool_choice === 'none' || rounds > most ? 'OK' : { toolCalls: [{ name, arguments: { round: ++rounds } }] },
      );
      await say('Hello', { conversation: randomUUID() });
      return rounds;
    }
    expect([await roundsOf('note'), await roundsOf('unknown')]).toEqual([most, mostRefused]);
  });

  limit("Action: A webhook's answer", async (kilobytes) => {
    // The quotes around it count too.
    const fits = x(kilobytes * 1024 - 2);
    shop.answer(() => ({ body: shop.events.length === 1 ? fits : `${fits}x` }));
    expect(await resultsOf({ at: 1 }, { at: 2 })).toMatchObject([
      { ...DONE, result: fits },
      { ...DONE, result: `The answer was over ${kilobytes} KB, and was not read.` },
    ]);
  });

  test("an action is done, though its webhook's answer is past 64 levels", async () => {
    shop.answer(() => ({ body: JSON.parse('['.repeat(65) + ']'.repeat(65)) }));
    expect(await resultsOf({})).toMatchObject([{ ...DONE, result: expect.stringContaining('64 levels') }]);
  });
});

describe('plugins', () => {
  const put = (manifest, code = '') =>
    admin.put('/plugins/bounded', {
      source: `export const manifest = ${JSON.stringify(manifest)};
        export const commands = { async run({ text }, reins) { const n = Number(text); ${code}; return { reply: 'OK' }; } };`,
    });
  const statusOf = async (manifest) => (await put(manifest)).status;
  /** Gives a function that runs this code with a number `n`, and tells the reply or the failure. */
  async function running(manifest, code) {
    await ok(put(manifest, code));
    const say = await bot.ship({ plugins: ['bounded'] });
    return (n = 0) => say(`/run ${n}`).then(({ content }) => content, String);
  }
  const PATIENT = { timeout_ms: 2000 };

  limit('Plugin: `timeout_ms` of a run, without waits for webhooks', async (most, usual) => {
    expect([await statusOf({ timeout_ms: most }), await statusOf({ timeout_ms: most + 1 })]).toEqual([200, 422]);
    expect(await (await running({}, 'for (;;);'))()).toContain(`more than its ${usual} ms`);
  });

  limit('Plugin: `memory_mb`, the interpreter included', async (most, usual, least) => {
    const statuses = [];
    for (const memory_mb of [least - 1, least, most + 1]) statuses.push(await statusOf({ memory_mb }));
    expect(statuses).toEqual([422, 200, 422]);
    for (const memory_mb of [undefined, most]) {
      const allocate = await running({ ...PATIENT, memory_mb }, 'new ArrayBuffer(n << 20)');
      const allowed = memory_mb ?? usual;
      expect(await allocate(allowed / 2)).toBe('OK');
      expect(await allocate(allowed)).toContain(`more than its ${allowed} MB`);
    }
  });

  limit('Plugin: Returned value', async (most) => {
    const reply = await running(PATIENT, `return { reply: 'x'.repeat(n - '{"value":{"reply":""}}'.length) }`);
    expect(await reply(most)).not.toContain('returned more than');
    expect(await reply(most + 1)).toContain('returned more than');
  });

  limit('Plugin: Webhook calls in one call, of 5 s each', async (most) => {
    const call = await running(
      { ...PATIENT, webhooks: ['shop'] },
      `for (let at = n; at--; ) await reins.call('shop', {})`,
    );
    expect(await call(most)).toBe('OK');
    shop.answer();
    expect(await call(most + 1)).toContain(`more than ${most} calls`);
    expect(shop.events).toHaveLength(most);
  });

  limit('Plugin: Calls that wait for one of the 2 threads', async (most) => {
    useStandInTask();
    const runInThread = createPluginRunner();
    const run = () => runInThread({ key: '', source: '', timeoutMs: 60_000, memoryMb: 16 }, { now: 0, seed: 1 });
    const started = many(2, run);
    await setImmediate();
    const waiting = many(most, run);
    expect(await run()).toMatchObject({ error: { en: 'Too many plugin calls are waiting.' } });
    expect(await Promise.all([...started, ...waiting])).toEqual(Array(most + 2).fill({ value: 'done' }));
  });
});

describe('WeChat', () => {
  let wechat, channel;
  beforeAll(async () => {
    wechat = await startMockWechat();
    await bot.ship({ id: 'chat', on_repeat: 'count', actions: [{ name: 'send_list', once_per: 'turn' }] });
    const settings = { name: 'Chat', environment: 'staging', prompt: 'chat', apiUrl: wechat.url };
    channel = await ok(admin.post('/channels', { ...KEYS, ...settings }));
    await ok(admin.patch(`/channels/${channel.id}`, { account: ACCOUNT }));
  });
  afterAll(() => wechat.close());

  const count = async (where) => (await reins.sql(`SELECT FROM "ChannelMessage" WHERE ${where}`)).length;
  async function announce() {
    await wechat.callBack(channel.callbackUrl);
    const progress = () => reins.sql('SELECT cursor FROM "Channel" WHERE id = $1', [channel.id]);
    await poll(progress).toEqual([{ cursor: String(wechat.log.length) }]);
  }
  /** Holds every answer back until all that was written is read, and `meanwhile` is done. */
  async function answerAll(meanwhile = async () => {}) {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    wechat.intercept = (path) => path === 'kf/service_state/get' && held;
    await announce().then(meanwhile).finally(release);
    await poll(() => count("state = 'waiting'")).toBe(0);
  }

  limit("WeChat: An answer of WeChat's API", async (megabytes) => {
    async function errorAt(bytes) {
      const refusal = { errcode: 60020, errmsg: 'ok', padding: '' };
      refusal.padding = x(bytes - JSON.stringify(refusal).length);
      wechat.intercept = (path) => path === 'kf/account/list' && refusal;
      return (await ok(admin.post(`/channels/${channel.id}/check`))).error;
    }
    expect(await errorAt(megabytes << 20)).toContain('60020');
    expect(await errorAt((megabytes << 20) + 1)).toMatch(/no usable answer.*MAX_SIZE/);
  });

  limit('WeChat: Messages that share a turn', async (most) => {
    bot.model.reply(obedient);
    const shared = many(most, (at) => `Message ${at}`);
    for (const text of [...shared, 'One more']) wechat.write('talkative', text);
    await answerAll();
    expect(wechat.customer('talkative').got).toEqual([`re: ${shared.join('\n\n')}`, 're: One more']);
  });

  limit('WeChat: Turns for one message, when each of them sends a file', async (most) => {
    const file = new FormData();
    file.set('file', new File(['A1,88 yuan'], 'list.csv'));
    await ok(admin.put(`/channels/${channel.id}/files/send_list`, file));
    let turns = 0;
    bot.model.reply(() => (++turns > most ? 'OK' : { toolCalls: [{ name: 'send_list', arguments: { turns } }] }));
    wechat.write('collector', 'Every list, please');
    await answerAll();
    expect([turns, wechat.customer('collector').got.length]).toEqual([most, most]);
  });

  limit('WeChat: Customers answered at once by one process', async (most) => {
    bot.model.reply('OK');
    const customers = many(most + 1, (at) => `customer-${at}`);
    for (const customer of customers) wechat.write(customer, 'Hello');
    await answerAll(async () => {
      const taken = () => count("state = 'waiting' AND holder IS NOT NULL");
      await poll(taken).toBeGreaterThanOrEqual(most);
      // Between two reads of the channel, the worker takes every message that it has room for.
      for (const _ of [1, 2]) {
        wechat.event('visitor', { event_type: 'enter_session' });
        await announce();
      }
      expect(await taken()).toBe(most);
    });
    expect(customers.flatMap((customer) => wechat.customer(customer).got)).toEqual(customers.map(() => 'OK'));
  });
});

describe('outgoing addresses', () => {
  const channel = { ...KEYS, name: 'Shop', environment: 'staging', prompt: 'plain' };

  test('nobody but a signed-in admin sets one', async () => {
    const { url } = elsewhere;
    const others = [
      await reins.as(['engineer', 'business', 'committee', 'legal']),
      await reins.key({ scope: 'deploy' }),
    ];
    for (const other of others) {
      const replies = await Promise.all([
        other.put('/providers/mock', { kind: 'openai', baseUrl: url, apiKey: '' }),
        ...['signed', 'feishu', 'email'].map((kind) => other.put('/webhooks/new', { kind, url })),
        other.post('/channels', { ...channel, apiUrl: url }),
        other.patch('/channels/any', { apiUrl: url }),
        other.put('/plugins/new', { source: 'export const manifest = {};' }),
      ]);
      expect(replies.map(({ status }) => status)).toEqual(replies.map(() => 403));
    }
  });

  test('an address in a prompt, a plugin or a request is never called', async () => {
    const { url } = elsewhere;
    const bare = { id: 'wandering', model: { use: 'mock/chat' }, messages: [{ role: 'system', content: 'Hello' }] };
    for (const fields of [{ input_schema: { $ref: url } }, { model: { use: 'mock/chat', base_url: url } }])
      await expect(savePrompt(admin, { ...bare, ...fields })).rejects.toThrow('HTTP 422');

    const source = `export const manifest = {}; export const commands = {
      fetch: async () => ({ reply: String(await fetch('${url}')) }), call: (_, reins) => reins.call('${url}', {}) };`;
    await ok(admin.put('/plugins/wandering', { source }));
    const say = await bot.ship({ plugins: ['wandering'] });
    for (const command of ['/fetch', '/call'])
      await expect(say(command)).rejects.toMatchObject({ code: 'plugin_failed' });

    for (const fields of [
      { actions: [{ name: 'note', description: 'Note.', webhook: url }] },
      { context: { user: { lookup: url } } },
    ])
      await expect(bot.ship(fields)).rejects.toThrow(/HTTP 4\d\d.*webhook/i);

    bot.model.reply('OK');
    expect((await install.say([{ type: 'image_url', image_url: { url } }], { base_url: url })).content).toBe('OK');
    expect(elsewhere.requests).toEqual([]);
  });

  test.each([302, 307])('a redirect (%i) is not followed', async (status) => {
    const headers = { location: elsewhere.url };
    const moved = await startListener(undefined, { status, headers });
    await ok(admin.put('/providers/moved', { kind: 'openai', baseUrl: moved.url, apiKey: 'stored-key' }));
    expect(await ok(admin.post('/providers/moved/test', { model: 'chat' }))).toMatchObject({ ok: false });
    for (const kind of ['signed', 'slack']) {
      await ok(admin.put(`/webhooks/${kind}`, { kind, url: moved.url, topics: [] }));
      expect((await ok(admin.post(`/webhooks/${kind}/test`))).error).toContain(`HTTP ${status}`);
    }
    const { id } = await ok(admin.post('/channels', { ...channel, apiUrl: moved.url }));
    expect(wordsOf(await admin.post(`/channels/${id}/check`))).toContain(`HTTP ${status}`);
    moved.close();
    expect(elsewhere.requests).toEqual([]);
  });

  test('a stored key or secret does not follow to a changed address', async () => {
    const put = (fields) => admin.put('/providers/keyed', { kind: 'openai', ...fields });
    await ok(put({ baseUrl: bot.model.url, apiKey: 'stored-key' }));
    expect((await put({ baseUrl: elsewhere.url })).body.code).toBe('api_key_needed');
    await reins.sql(`UPDATE "Provider" SET "baseUrl" = $1 WHERE id = 'keyed'`, [elsewhere.url]);
    await admin.post('/providers/keyed/test', { model: 'chat' });
    expect(elsewhere.requests).toEqual([]);
    await ok(put({ baseUrl: elsewhere.url, apiKey: '' }));
    await ok(admin.post('/providers/keyed/test', { model: 'chat' }));

    await ok(admin.put('/webhooks/robot', { kind: 'feishu', url: bot.model.url, secret: 'stored-secret', topics: [] }));
    await ok(admin.put('/webhooks/robot', { url: elsewhere.url }));
    await ok(admin.post('/webhooks/robot/test'));
    expect(elsewhere.requests.map(({ headers, sign }) => headers.authorization ?? sign)).toEqual([
      undefined,
      undefined,
    ]);
  });
});

test('every response of the API is inert in a browser, refusals and streams too', async () => {
  const { caller } = install;
  await ok(upload(admin, 'faq', new File(['input,output\nq,a'], 'a.csv')));
  const control = await Promise.all(
    ['/prompts', '/nothing', '/corpora/faq/export?format=csv', '/api/auth/csrf'].map((path) => admin.get(path)),
  );
  const others = await Promise.all([
    admin.post('/keys', {}, { 'sec-fetch-site': 'cross-site' }),
    ...[true, false].map((stream) =>
      caller.post('/v1/chat/completions', { model: 'plain', stream, messages: [{ role: 'user', content: 'Hello' }] }),
    ),
    caller.get('/v1/bundles/plain'),
    ...['/v1/models', '/api/public/v2/prompts/plain', '/healthz', '/readyz', '/metrics', '/wechat/a', '/'].map((path) =>
      fetch(reins.url + path),
    ),
  ]);
  for (const { headers } of [...control, ...others]) {
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('content-security-policy')).toBe("default-src 'none'; frame-ancestors 'none'");
    expect(headers.get('access-control-allow-origin')).toBeNull();
  }
  for (const { headers } of control) expect(headers.get('cache-control')).toBe('no-store');
});

test("importing again under another spelling of a column's name changes nothing", async () => {
  const send = (headings, fields?) =>
    ok(upload(admin, 'spelt', new File([`${headings}\nq,a,退货,1`], 'a.csv'), fields));
  const { fingerprint, revision } = await send('input,output,Topic,SKU');
  expect(await send('INPUT,Output,topic,ｓｋｕ')).toMatchObject({ fingerprint, revision });
  await send('input,output,TOPIC,Sku', { mode: 'append' });
  expect((await ok(admin.get('/corpora/spelt'))).columns).toEqual(['input', 'output', 'Topic', 'SKU']);
});
