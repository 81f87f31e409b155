import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { obedient } from '../support/bot.mjs';
import { startDatabaseProxy } from '../support/database-proxy.mjs';
import { placesHolding } from '../support/leftovers.mjs';
import { ADMIN } from '../support/reins.mjs';
import { assistant, startRuntime, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

let rt;
let proxy;
let replica;

/** A folder of its own, or the main server would deliver its spool. */
const inData = (name = '') => path.join(rt.reins.data, 'replica', name);
const start = async (env = {}, flags = ['--runtime']) => {
  replica = await rt.reins.replica(flags, { DATABASE_URL: proxy.url, REINS_DATA: inData(), ...env });
};
const at = (key = rt.app.key) => createSession(() => replica.url, { authorization: `Bearer ${key}` });
const readiness = async () => (await fetch(`${replica.url}/readyz`)).json();
const becomes = (status: string) => expect.poll(async () => (await readiness()).status).toBe(status);
const isDelivered = () => expect.poll(readiness).toMatchObject({ status: 'ready', spool: { records: 0 } });
const count = async (from: string) => (await rt.reins.sql(`SELECT count(*)::int FROM ${from}`))[0].count;
const heard = () => rt.sent().flatMap(({ role, content }) => (role === 'user' ? content : []));
const filesIn = (folder: string) =>
  fs
    .readdirSync(inData(folder), { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? path.join(entry.parentPath, entry.name) : []));

async function say(said: string | object[], conversation?: string, headers = {}, model = 'shop') {
  const messages = typeof said === 'string' ? [user(said)] : said;
  const reply = await at().post('/v1/chat/completions', { model, messages, reins: { conversation } }, headers);
  expect(reply.status, JSON.stringify(reply.body)).toBe(200);
  return { ...reply.body.choices[0].message, headers: reply.headers, id: reply.headers.get('x-request-id') };
}

async function cut() {
  proxy.refuse();
  await becomes('degraded');
}

beforeAll(async () => {
  rt = await startRuntime();
  rt.mock.reply(obedient);
  await ok(rt.reins.admin.put('/providers/main', { kind: 'openai', baseUrl: rt.mock.url, apiKey: 'sk-secret-1' }));
  await saveCorpus(rt.reins.admin, 'faq', [{ input: '退货运费', output: '由小店承担' }], 'knowledge');
  const source =
    'export const manifest = { timeout_ms: 2000, permissions: ["reply:write"] }; export const afterModel = ({ reply }) => ({ reply: reply + "!" })';
  await ok(rt.reins.admin.put('/plugins/mark', { source }));
  await rt.release('shop', { actions: [{ name: 'ping' }] });
  await rt.release('full', { knowledge: { corpus: 'faq', top: 1 }, plugins: ['mark'] });
  fs.cpSync(path.join(rt.reins.data, 'secret'), inData('secret'));
  proxy = await startDatabaseProxy(rt.reins.databaseUrl);
  await start();
});
afterEach(() => proxy.restore());
afterAll(async () => {
  proxy.close();
  await rt.stop();
});

test('replies go on and say so, actions are refused, and every record arrives once', async () => {
  await becomes('ready');
  const before = await say('one', 'a');
  expect(before.headers.has('x-reins-degraded')).toBe(false);
  await cut();

  const during = await say('two', 'a', { 'idempotency-key': 'k' });
  expect([during.headers.get('x-reins-degraded'), during.headers.get('x-reins-status')]).toEqual(['true', 'degraded']);
  expect(heard()).toEqual(['one', 'two']);
  expect((await say('two', 'a', { 'idempotency-key': 'k' })).id).toBe(during.id);
  await say([user('earlier'), assistant('elsewhere'), user('moved here')], 'b');
  expect(heard()).toEqual(['earlier', 'moved here']);
  const refused = await say('do ping');
  expect([refused.tool_calls, refused.content]).toEqual([undefined, expect.stringContaining('no_database')]);
  expect(await ok(at().post('/v1/feedback', { requestId: during.id, rating: 5 }))).toMatchObject({ queued: true });

  await proxy.restore();
  await isDelivered();
  expect((await rt.chat('shop', 'two', { reins: { conversation: 'a' } }, { 'idempotency-key': 'k' })).text).toBe(
    're: two',
  );
  await rt.chat('shop', 'three', { reins: { conversation: 'a' } });
  expect(heard()).toEqual(['one', 'two', 'three']);
  expect((await ok(rt.reins.admin.get('/ratios?prompt=shop&environment=staging'))).items[0].turns).toBe(5);
  expect(await rt.reins.sql('SELECT "requestId", rating FROM "Feedback"')).toEqual([
    { requestId: during.id, rating: 5 },
  ]);
  const calls = async () => (await rt.reins.sql('SELECT sum(calls)::int FROM "ModelUsage"'))[0].sum;
  await expect.poll(calls).toBe(rt.mock.requests.length);
  expect((await say('do ping')).tool_calls).toHaveLength(1);
});

test('a write that hangs, and commits after all, is not written again; the replica catches up', async () => {
  rt.mock.reply((request: object) => {
    proxy.silence();
    return obedient(request);
  });
  expect((await say('in doubt', 'c')).headers.get('x-reins-degraded')).toBe('true');
  rt.mock.reply(obedient);
  await say('next', 'c');
  const { bundle } = await rt.release('shop', { name: 'second', actions: [{ name: 'ping' }] });
  const behind = async () => (await ok(rt.reins.admin.get('/replicas'))).items.map((item) => item.behind);
  await expect.poll(behind).toEqual([false, true]);

  await proxy.restore();
  await isDelivered();
  await expect.poll(behind).toEqual([false, false]);
  expect((await say('last', 'c')).headers.get('x-reins-bundle')).toBe(bundle);
  expect(heard()).toEqual(['in doubt', 'next', 'last']);
  await expect.poll(() => count(`"Turn" WHERE conversation = 'c'`)).toBe(3);
});

test('a full server restarts from the snapshot, and delivers what a killed replica spooled, once', async () => {
  const [revoked, deploy] = [await rt.reins.key(), await rt.reins.key({ scope: 'deploy' })];
  await expect.poll(async () => (await at(revoked.key).get('/v1/models')).status).toBe(200);
  await ok(rt.reins.admin.delete(`/keys/${revoked.id}`));
  await expect.poll(async () => (await at(revoked.key).get('/v1/models')).status).toBe(401);
  await cut();
  await say('before the crash', 'd');
  await expect.poll(() => filesIn('spool').some((file) => /turns.\d/.test(file))).toBe(true);
  await replica.kill();
  // As if a delivery had committed, and its process had died before it removed the files.
  for (const file of filesIn('spool')) fs.copyFileSync(file, file.replace(/(\d+)_/, '$1_again-'));

  await start({}, ['--no-panel']);
  expect((await say('退货运费', undefined, {}, 'full')).content).toMatch(/!$/);
  expect(JSON.stringify(rt.sent())).toContain('由小店承担');
  expect(rt.mock.requests.at(-1).headers.authorization).toBe('Bearer sk-secret-1');
  expect((await at(revoked.key).get('/v1/models')).status).toBe(401);
  expect((await ok(at().get('/v1/bundles/full'))).corpora.faq.rows).toHaveLength(1);
  expect(await at(deploy.key).get('/prompts')).toMatchObject({ status: 503, body: { code: 'database_unavailable' } });
  const metrics = await fetch(`${replica.url}/metrics`, { headers: { authorization: `Bearer ${deploy.key}` } });
  expect(await metrics.text()).toMatch(/^reins_degraded 1$.*^reins_spool_bytes [1-9]/ms);
  for (const file of [...filesIn('snapshot'), ...filesIn('spool')].filter((name) => !name.includes('.draft'))) {
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect(fs.readFileSync(file, 'latin1')).not.toContain('sk-secret-1');
  }

  await proxy.restore();
  await isDelivered();
  await ok(createSession(() => replica.url).logIn(ADMIN));
  await ok(at(deploy.key).get('/prompts'));
  await say('after', 'd');
  expect(heard()).toEqual(['before the crash', 'after']);
  await expect.poll(() => count(`"Turn" WHERE conversation = 'd'`)).toBe(2);
});

test("an erasure is refused until another replica's spool has arrived, and then takes all of it", async () => {
  const erase = () => rt.reins.admin.post('/privacy/erase', { conversation: 'e' });
  await rt.reins.sql(`ALTER TABLE "ConversationEvent" ADD CONSTRAINT stuck CHECK (body NOT LIKE '%forget me%')`);
  await cut();
  await say('forget me', 'e');
  await proxy.restore();
  await expect.poll(() => count('"Replica" WHERE backlog > 0')).toBe(1);
  expect((await erase()).body.code).toBe('records_arriving');

  await rt.reins.sql('ALTER TABLE "ConversationEvent" DROP CONSTRAINT stuck');
  await isDelivered();
  expect((await ok(erase())).erased).toMatchObject({ turns: 1, conversations: 1 });
});

test('an erasure while a replica is cut off is applied to its spool, its snapshot and what it serves', async () => {
  const { admin } = rt.reins;
  const { id: requestId } = await say('gone-before', 'gone-chat');
  await expect.poll(() => count(`"Turn" WHERE conversation = 'gone-chat'`)).toBe(1);
  await saveCorpus(admin, 'taught', [{ input: '发票', output: '可以' }]);
  await ok(
    admin.patch('/corpora/taught/rows', { add: [{ cells: { input: '发票 gone-row', output: '好' }, requestId }] }),
  );
  await rt.release('taught', { examples: { corpus: 'taught' } });
  await expect
    .poll(() => placesHolding(rt.reins, 'gone-row'))
    .toContainEqual(expect.stringMatching(/^replica.snapshot/));
  rt.mock.reply('Noted.');
  await cut();
  const during = await say('gone-during', 'gone-chat', { 'idempotency-key': 'gone' });
  await ok(at().post('/v1/feedback', { requestId: during.id, rating: 1, comment: 'gone-comment' }));
  await say('发票 kept-words', 'kept', {}, 'taught');
  expect(JSON.stringify(rt.sent())).toContain('gone-row');
  await ok(admin.post('/privacy/erase', { conversation: 'gone-chat' }));
  await say('hello again', 'gone-chat');

  await proxy.restore();
  await isDelivered();
  await say('发票', undefined, {}, 'taught');
  expect(JSON.stringify(rt.sent())).not.toContain('gone-row');
  rt.mock.reply(obedient);
  await expect.poll(() => placesHolding(rt.reins, 'gone-(before|during|comment|row)')).toEqual([]);
  expect(await placesHolding(rt.reins, 'kept-words')).toEqual(['ConversationEvent', 'Turn']);
  expect(await count(`"Turn" WHERE "requestId" = '${during.id}' AND conversation IS NULL`)).toBe(1);
});

test('past its limit the spool loses records aloud, replies go on, and SIGTERM keeps the rest', async () => {
  await replica.kill('SIGTERM');
  proxy.refuse();
  await start({ REINS_SPOOL_MB: '0.03' });
  const turns = 12;
  for (let turn = 0; turn < turns; turn++) await say(`full ${turn} ${'x'.repeat(1000)}`);
  await expect.poll(async () => (await readiness()).spool.lost).toBeGreaterThan(0);
  expect((await readiness()).spool.bytes).toBeLessThan(0.04 * 2 ** 20);
  expect(replica.output).toContain('the spool has reached REINS_SPOOL_MB');
  await replica.kill('SIGTERM');

  const kept = filesIn('spool').flatMap((file) =>
    /turns/.test(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : [],
  );
  expect(kept.length).toBeGreaterThan(0);
  // With no snapshot of its own, another database is refused, though the folder has this one's.
  await expect(start({ DATABASE_URL: `${proxy.url}-other` })).rejects.toThrow('could not start');
  await proxy.restore();
  await start();
  await expect.poll(() => count(`"Turn" WHERE question LIKE 'full %'`)).toBe(kept.length);
  await isDelivered();
});
