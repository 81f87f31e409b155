import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { obedient } from '../support/bot.mjs';
import { PAST, STATED, startCapped } from '../support/limits.mjs';
import { startListener } from '../support/listeners.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { KEYS } from '../support/mock-wechat.mjs';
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

/** Where the code states the limits that refuse no request, or that take long to reach. `#` is the figure. */
const IN_CODE = {
  'HTTP: Silence of a client in the middle of a request': ['api/slow-clients', 'SILENCE_MS = #000'],
  'Runtime: History loaded for a turn': ['adapters/conversations/read', 'RECENT = { turns: #'],
  'Runtime: Size of that history': ['adapters/conversations/read', 'bytes: #'],
  "Runtime: A user's archive, from their last 100 conversations": [
    'adapters/conversations/read',
    'ARCHIVE = { turns: #',
  ],
  'Runtime: Size of that archive': ['adapters/conversations/read', 'bytes: #'],
  'Runtime: An inline image or file in a trace': ['runtime/stages/record', 'LARGEST_KEPT = #'],
  'Runtime: Text searched in a cell or a message': ['domain/retrieval/words', 'MOST_READ = #'],
  'Runtime: Text embedded of a cell or a message': ['domain/retrieval/entries', 'MOST_EMBEDDED = #'],
  'Control API: Bodies above 8 MB, or of unstated size, at once in one process': [
    'api/control/input',
    'LARGE_AT_ONCE = #',
  ],
  'Control API: Heap of a thread that imports or checks': ['bin/workers', 'HEAP_MEGABYTES = #'],
  'Control API: Failed sign-ins in 15 minutes, for one email or from one IP address': [
    'control/access/login',
    'address: #, email: #',
  ],
  'Control API: Pushed context: entries in an environment': ['control/serving/context-operations', 'MOST_ENTRIES = #'],
  'Import: Prompts': ['adapters/formats/upload', 'prompts: #'],
  'Import: Revisions': ['adapters/formats/upload', 'revisions: #'],
  'Import: A line of an exported project': ['control/export/arrival', 'bytes: # << 20'],
  'Prompt: Prompts in a bundle, and so the depth of fragments and routes': [
    'domain/prompt/limits',
    'promptsPerBundle: #',
  ],
  'Prompt: Loop steps of a condition': ['domain/prompt/limits', 'conditionSteps: #'],
  'Action: Actions asked for in one reply': ['runtime/stages/gate-actions', 'MOST_CALLS = #'],
  'Action: Arguments': ['runtime/actions/check', 'LONGEST_ARGUMENTS = #'],
  'Action: Nesting of arguments': ['runtime/actions/check', 'DEEPEST_ARGUMENTS = #'],
  'Action: Rounds of actions in a turn': ['runtime/stages/rounds', 'MOST_ROUNDS = #'],
  "Action: A webhook's answer": ['adapters/webhooks/deliver', 'LARGEST_ANSWER = # * 1024'],
  'Plugin: `timeout_ms` of a run, without waits for webhooks': ['runtime/ports/plugins', 'max(#).default(250)'],
  'Plugin: `memory_mb`, the interpreter included': ['runtime/ports/plugins', 'min(16).max(#).default(32)'],
  'Plugin: Returned value': ['adapters/plugins/isolate', 'LONGEST_OUTPUT = #'],
  'Plugin: Webhook calls in one call, of 5 s each': ['control/plugins/port', 'MOST_CALLS = #'],
  'Plugin: Calls that wait for one of the 2 threads': ['adapters/plugins/threads', 'LONGEST_QUEUE = #'],
  "WeChat: An answer of WeChat's API": ['adapters/channels/wechat/client', 'maxResponseSize: # << 20'],
  'WeChat: Messages that share a turn': ['control/channels/begin', 'MOST_IN_ONE_TURN = #'],
  'WeChat: Turns for one message, between files': ['control/channels/ask', 'MOST_ROUNDS = #'],
  'WeChat: Customers answered at once by one process': ['control/channels/worker', 'MOST_AT_ONCE = #'],
};

/** Its words, with each number in brackets and without separators, so that 100 is not found in 1,000. */
const marked = (text) => text.replace(/\d+([,_]\d{3})*/g, (number) => `<${number.replace(/\D/g, '')}>`);
const wordsOf = ({ body }) => (Buffer.isBuffer(body) ? String(body) : JSON.stringify(body));

describe('docs/limits.md', () => {
  test('every figure is either tried or found in the code', () => {
    const stated = STATED.filter(({ figure }) => figure).map(({ what }) => what);
    expect(stated.toSorted()).toEqual(Object.keys({ ...PAST, ...IN_CODE }).sort());
    for (const { what, figure } of STATED.filter(({ what }) => what in IN_CODE)) {
      const [file, code] = IN_CODE[what];
      const source = fs.readFileSync(new URL(`../../lib/${file}.ts`, import.meta.url), 'utf8');
      expect(marked(source).includes(marked(code.replaceAll('#', figure))), what).toBe(true);
    }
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

  test.each([
    ['256 KB', 'x'.repeat(256 * 1024)],
    ['64 levels', JSON.parse('['.repeat(65) + ']'.repeat(65))],
  ])("an action is done, though its webhook's answer is past %s", async (limit, body) => {
    const say = await bot.ship({ actions: [{ name: 'note', description: 'Note.', webhook: 'shop' }] });
    bot.model.reply(obedient);
    shop.answer(() => ({ body }));
    expect((await say('do note {}', { conversation: limit })).content).toMatch(RegExp(`done.*${limit}`));
  });

  test('afterwards the same process answers, and nothing was saved', async () => {
    expect((await install.say('Hello')).content).toBe('re: Hello');
    for (const path of ['/corpora/large', '/prompts/large']) expect((await admin.get(path)).status).toBe(404);
    expect(reins.output()).not.toMatch(/"level":[56]0/);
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
