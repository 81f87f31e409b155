import OpenAI from 'openai';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startBot } from '../support/bot.mjs';
import { KEYS } from '../support/mock-wechat.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

const PROMPT = {
  id: 'shop',
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content: 'Never use emoji.' }],
  examples: { corpus: 'faq' },
};
const plugin = (
  description,
) => `export const manifest = { description: '${description}', permissions: ['reply:write'] };
export const commands = { hi: () => ({ reply: 'hi' }) };`;

let reins, admin, ids;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  await Promise.all([reins.as('engineer', 'Omar'), reins.as('business', 'Mei')]);
  await saveCorpus(admin, 'faq', [
    { input: '怎么付款', output: '支持✅微信 ❌支付宝😊' },
    { input: '有赠品吗', output: '下单送🎁' },
  ]);
  await savePrompt(admin, PROMPT);
  const members = (await ok(admin.get('/members'))).items;
  const channel = { name: 'a', prompt: 'shop', environment: 'staging', ...KEYS, apiUrl: reins.url };
  ids = {
    ...Object.fromEntries(members.map(({ id, name }) => [name, id])),
    release: (await ok(admin.post('/releases', { prompt: 'shop', environment: 'production' }))).id,
    meeting: (await ok(admin.post('/meetings'))).id,
    channel: (await ok(admin.post('/channels', channel))).id,
  };
});
afterAll(() => reins.stop());

const field = (name, values, rest = {}) => values.map((value) => ({ ...rest, [name]: value }));
const addresses = () => ['a', 'b', 'c'].map((path) => `${reins.url}/${path}`);

// Each has the state that two people start from, and what each then saves.
const FORMS = {
  policy: () => ['PATCH', '/environments/staging', field('idleHours', [1, 2, 3])],
  provider: () => ['PUT', '/providers/p', field('baseUrl', addresses(), { kind: 'openai' })],
  price: () => ['PATCH', '/models/p%2Fm', [1, 2, 3].map((input) => ({ price: { input, output: 1 } }))],
  webhook: () => ['PUT', '/webhooks/w', field('url', addresses(), { topics: [] })],
  channel: () => ['PATCH', `/channels/${ids.channel}`, field('name', ['x', 'y', 'z'])],
  'alert rule': () => ['PATCH', '/alerts/rules/emoji', field('threshold', [0.1, 0.2, 0.3])],
  judge: () => ['PUT', '/judge', field('perDay', [1, 2, 3])],
  retention: () => ['PUT', '/privacy', field('textDays', [10, 20, 30], { figureDays: 400 })],
  roles: () => ['PATCH', `/members/${ids.Mei}`, field('roles', [['viewer'], ['legal'], ['business']])],
  owners: () => ['PUT', '/prompts/shop/owners', field('owners', [[ids.Mei], [ids.Omar], [ids.Mei, ids.Omar]])],
  seats: () => ['PUT', '/committee', field('quorum', [1, 2, 3], { seats: {} })],
  meeting: () => ['PATCH', `/meetings/${ids.meeting}`, field('notes', ['a', 'b', 'c'])],
  plan: () => ['PUT', `/releases/${ids.release}/plan`, field('percent', [10, 20, 30], { kind: 'ab' })],
  'test accounts': () => ['PUT', `/releases/${ids.release}/testers`, field('users', [['a'], ['b'], ['c']])],
};

test.each(Object.keys(FORMS))('of two saves of the %s from one state, the second is refused', async (name) => {
  const [method, path, [base, ...saves]] = FORMS[name]();
  await ok(admin.call(method, path, base));
  const replies = await Promise.all(saves.map((save) => admin.call(method, path, { ...save, base })));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  const loser = replies.findIndex(({ status }) => status === 409);
  const { code, values } = replies[loser].body;
  expect(code).toBe('stale_base');
  await ok(admin.call(method, path, { ...saves[loser], base: values.current }));
});

test('a save does not replace a namesake, bring back what was removed, or compare a secret', async () => {
  const provider = { kind: 'openai', baseUrl: reins.url, apiKey: 'sk-secret' };
  const save = async (base) => (await admin.put('/providers/twice', { ...provider, base })).body;
  const { updatedAt } = await save(null);
  expect((await save(null)).code).toBe('already_exists');
  expect((await save({ sealedKey: null })).cause).toContain('"sealedKey"');
  expect((await save({ updatedAt })).id).toBe('twice');
  expect((await save({ updatedAt })).code).toBe('stale_base');
  await ok(admin.delete('/providers/twice'));
  expect((await save({ updatedAt })).code).toBe('removed');
});

test('a plugin is not installed over a version that its editor has not seen', async () => {
  const { fingerprint } = await ok(admin.put('/plugins/p', { source: plugin('a'), base: null }));
  await ok(admin.put('/plugins/p', { source: plugin('b'), base: { fingerprint } }));
  expect((await admin.put('/plugins/p', { source: plugin('c'), base: { fingerprint } })).body.code).toBe('stale_base');
});

test('"Remove the emoji" keeps the meaning, and leaves to a person what it cannot say in words', async () => {
  const edits = await ok(admin.post('/corpora/faq/quality/fix', { check: 'emoji' }));
  expect(edits.update.map(({ cells }) => cells)).toEqual([{ output: '支持✓微信 ✗支付宝' }]);
  const { findings } = await ok(admin.post('/corpora/faq/quality', { edits }));
  const left = findings.find(({ check }) => check === 'emoji');
  expect(left.samples).toMatchObject([{ output: '下单送🎁', note: expect.stringContaining('rewrite') }]);
  expect(left.fix).toBeUndefined();
});

test("the runtime's guard keeps the meaning, whole and streamed", async () => {
  const bot = await startBot(reins);
  const say = await bot.ship({ id: 'plain', style: { emoji_share: 0 } });
  bot.model.reply({ deltas: [...'支持✅微信 ❌支付宝，🈚货，满1️⃣0️⃣0️⃣减🔟，点击[红包]领取😊'] });
  const client = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: (await reins.key()).key });
  const messages = [{ role: 'user' as const, content: '你好' }];
  const streamed = await client.chat.completions.stream({ model: 'plain', messages }).finalContent();
  const { content } = await say('你好');
  await bot.model.close();
  expect([content, streamed]).toEqual(Array(2).fill('支持✓微信 ✗支付宝，无货，满100减10，点击红包领取'));
});

test('the playground answers from unsaved rows, and says which rows it used', async () => {
  const corpora = { faq: { base: 1, edits: { add: [{ _id: 'new', cells: { input: '几点开门', output: '九点' } }] } } };
  const messages = [{ role: 'user', content: '几点开门' }];
  const answer = await ok(admin.post('/playground/turns', { of: { source: stringify(PROMPT), corpora }, messages }));
  expect(answer.text).toBe('九点');
  expect(answer.rows[0]).toMatchObject({ corpus: 'faq', input: '几点开门', output: '九点' });
});
