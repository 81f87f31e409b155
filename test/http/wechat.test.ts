import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
import { ACCOUNT, KEYS, startMockWechat } from '../support/mock-wechat.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

const LONG = Array.from({ length: 700 }, (_, index) => `第${index}条说明在这里。`).join('');
const PRICES = { name: '报价单 2027.csv', content: '型号,价格\nA1,88' };

let reins;
let bot;
let wechat;
let onCall;
let channel;
let path;

const until = (read) => expect.poll(read, { timeout: 30_000, interval: 25 });
const got = (user) => wechat.customer(user).got;
const state = () => ok(reins.admin.get(path));
const rowsOf = async (user) =>
  (await ok(reins.admin.get(`${path}/messages`))).items.filter((row) => row.user === user).reverse();

/** Makes the callback, and waits until all that it announced is dealt with. */
async function settle(url = channel.callbackUrl) {
  expect((await wechat.callBack(url)).status).toBe(200);
  const progress = `SELECT cursor, (SELECT count(*)::int FROM "ChannelMessage" WHERE state = 'waiting') AS waiting FROM "Channel"`;
  await until(() => reins.sql(progress)).toEqual([{ cursor: String(wechat.log.length), waiting: 0 }]);
}
const say = (user, content) => wechat.write(user, content) && settle();

function interceptOnce(wanted, fault, matches = () => true) {
  wechat.intercept = (called, body) => {
    if (called !== wanted || !matches(body)) return;
    wechat.intercept = undefined;
    return typeof fault === 'function' ? fault() : fault;
  };
}

function model(body) {
  const { role, content } = body.messages.at(-1);
  if (role === 'tool') return `result: ${JSON.parse(content).status}`;
  if (content === 'break') return { status: 500 };
  return content === 'long' ? LONG : obedient(body);
}

beforeAll(async () => {
  [reins, wechat] = await Promise.all([startReins(), startMockWechat()]);
  bot = await startBot(reins);
  bot.model.reply(model);
  onCall = await startReceiver(reins.admin, 'on-call', ['alerts']);
  await bot.ship({
    id: '售前/接待',
    on_repeat: 'count',
    actions: [{ name: 'send_quote', once_per: 'conversation', when: ['facts.may_see_prices'] }],
    output_contract: { banned_phrases: ['包治百病'], on_failure: 'review' },
  });
  wechat.write('early', '三天前的问题', { send_time: Math.floor(Date.now() / 1000) - 60 });
  const settings = { name: '售前', environment: 'staging', prompt: '售前/接待', facts: { may_see_prices: true } };
  channel = await ok(reins.admin.post('/channels', { ...KEYS, ...settings, apiUrl: wechat.url }));
  path = `/channels/${channel.id}`;
});
afterEach(() => {
  wechat.intercept = undefined;
  // Only a repeated id, a stale token and stale media may be refused: never a limit.
  expect(wechat.refused.splice(0).filter((code) => ![95033, 42001, 40007].includes(code))).toEqual([]);
});
afterAll(() => Promise.all([reins.stop(), bot.model.close(), wechat.close(), onCall.close()]));

test('connecting: verifies the callback, lists the accounts, and leaves the backlog alone', async () => {
  expect(await (await wechat.verify(channel.callbackUrl, '12345')).text()).toBe('12345');
  const wrong = { ...KEYS, token: 'other' };
  expect((await wechat.verify(channel.callbackUrl, '12345', wrong)).status).toBe(403);
  expect((await wechat.callBack(channel.callbackUrl, wrong)).status).toBe(403);
  expect((await fetch(`${channel.callbackUrl}?a`, { method: 'POST', body: 'x'.repeat(70_000) })).status).toBe(413);

  interceptOnce('kf/account/list', {
    errcode: 60020,
    errmsg: 'not allow to access from your ip, from ip: 203.0.113.9',
  });
  const refused = await ok(reins.admin.post(`${path}/check`, {}, { 'accept-language': 'zh' }));
  expect(refused).toMatchObject({ ok: false, error: expect.stringMatching(/企业可信 IP.*203\.0\.113\.9/) });
  expect(await ok(reins.admin.post(`${path}/check`))).toEqual({
    ok: true,
    accounts: [{ id: ACCOUNT, name: '小店客服' }],
  });

  await ok(reins.admin.patch(path, { account: ACCOUNT }));
  await say('ann', '在吗');
  expect([got('early'), got('ann')]).toEqual([[], ['re: 在吗']]);
  const [{ requestId }] = await rowsOf('ann');
  await until(async () => (await reins.admin.get(`/turns/${requestId}`)).body).toMatchObject({
    channel: 'wechat',
    user: 'ann',
  });
  expect(wechat.calls.filter((call) => call === 'gettoken')).toHaveLength(1);
});

test('secrets are never shown or stored in the clear, and do not follow a new address', async () => {
  const seen = JSON.stringify([
    await state(),
    await reins.sql('SELECT * FROM "Channel"'),
    await ok(reins.admin.get('/audit')),
  ]);
  for (const secret of [KEYS.secret, KEYS.token, KEYS.aesKey]) expect(seen + reins.output()).not.toContain(secret);
  expect((await reins.admin.patch(path, { apiUrl: `${wechat.url}/elsewhere` })).body.code).toBe('secret_required');
  const twin = { ...KEYS, name: 'Twin', environment: 'staging', prompt: 'p', apiUrl: wechat.url, account: ACCOUNT };
  expect((await reins.admin.post('/channels', twin)).body.code).toBe('account_in_use');
});

test('each message is answered once and in order, whichever replicas are called back and however often', async () => {
  const replica = await reins.replica();
  const urls = [channel.callbackUrl, `${replica.url}/wechat/${channel.id}`];
  const users = ['u1', 'u2', 'u3'];
  for (const text of ['1', '2', '3', '4']) {
    for (const user of users) wechat.log.push(wechat.write(user, `${user}-${text}`));
    await Promise.all([...urls, ...urls].map((url) => wechat.callBack(url)));
  }
  await settle();
  await replica.kill('SIGTERM');
  await reins.sql(`UPDATE "Channel" SET cursor = ''`);
  await settle();
  for (const user of users) {
    const turns = (await rowsOf(user)).map(({ said }) => said);
    expect(turns.flat()).toEqual(['1', '2', '3', '4'].map((text) => `${user}-${text}`));
    expect(got(user)).toEqual(turns.map((said) => `re: ${said.join('\n\n')}`));
  }
});

test('a lost callback is caught up with, and a revoked token is renewed', async () => {
  wechat.revokeToken();
  wechat.write('bo', '有人吗');
  await reins.sql(`UPDATE "Channel" SET "syncDueAt" = "syncDueAt" - interval '1 minute'`);
  await until(() => got('bo')).toEqual(['re: 有人吗']);
});

test("a quiet account stays within WeChat's limit on reads without a token, and meeting it is no fault", async () => {
  const idle = `SELECT holder IS NULL AND "syncDueAt" > now() AS idle FROM "Channel"`;
  async function pass(minutes) {
    for (let minute = 0; minute < minutes; minute++) {
      wechat.age(60);
      await reins.sql(
        `UPDATE "Channel" SET "syncDueAt" = "syncDueAt" - interval '1 minute', "calledAt" = "calledAt" - interval '1 minute'`,
      );
      await until(() => reins.sql(idle)).toEqual([{ idle: true }]);
    }
  }
  await reins.sql(`UPDATE "Channel" SET "calledAt" = now() - interval '8 minutes'`);
  await pass(2);
  wechat.write('al', '有人吗');
  await pass(10);
  await until(() => got('al')).toEqual(['re: 有人吗']);

  let refusals = 0;
  wechat.intercept = (called, { token }) => called === 'kf/sync_msg' && !token && ++refusals && { errcode: 45009 };
  await pass(15);
  expect([refusals, (await state()).error]).toEqual([1, null]);
  expect((await ok(reins.admin.post(`${path}/check`))).ok).toBe(true);
  await say('al', '还在吗');
  expect(got('al')).toHaveLength(2);
});

test('what was written while Reins was down is read as it starts', async () => {
  await reins.sql(`UPDATE "Channel" SET "syncDueAt" = now() + interval '5 minutes'`);
  wechat.write('am', '你好');
  await reins.restart('SIGTERM');
  await until(() => got('am')).toEqual(['re: 你好']);
});

test('a send that WeChat is too busy for, or whose answer is lost, arrives once and before the next', async () => {
  const faults = new Map([
    ['pa', { errcode: -1 }],
    ['qi', 'lost'],
  ]);
  wechat.intercept = (_, { touser }) => {
    const fault = faults.get(touser);
    faults.delete(touser);
    return fault;
  };
  for (const user of ['pa', 'qi']) wechat.write(user, '先');
  await wechat.callBack(channel.callbackUrl);
  await until(() => faults.size).toBe(0);
  for (const user of ['pa', 'qi']) wechat.write(user, '后');
  await settle();
  for (const user of ['pa', 'qi']) expect(got(user)).toEqual(['re: 先', 're: 后']);
});

test('a picture gets a request for words, and beside text the model is told of it', async () => {
  const asked = bot.model.requests.length;
  await say('cy', { msgtype: 'image', image: { media_id: 'm' } });
  expect([got('cy'), bot.model.requests.length]).toEqual([[expect.stringContaining('文字描述')], asked]);
  wechat.write('cy', { msgtype: 'voice' });
  wechat.write('cy', '这个\0多少钱');
  await settle();
  expect(got('cy').at(-1)).toBe('re: 这个\0多少钱');
  expect(JSON.stringify(bot.model.requests.at(-1).messages)).toContain('cannot open');
});

test('a reply too long for five messages says so, and the rest comes when asked for', async () => {
  await say('di', 'long');
  expect(got('di')).toHaveLength(5);
  expect(got('di')[4]).toContain('回复“继续”');
  expect(await rowsOf('di')).toMatchObject([{ state: 'partial' }]);
  wechat.write('di', '继续', { send_time: Math.floor(Date.now() / 1000) + 1 });
  await settle();
  expect(
    got('di')
      .join('')
      .replace(/\n\n（.*?）/, ''),
  ).toBe(LONG);
});

test('the price list goes once, and only when there is one', async () => {
  await say('ed', 'do send_quote');
  expect(got('ed')).toEqual(['result: refused']);
  expect((await state()).error).toContain('send_quote, which has no file');

  const form = new FormData();
  form.set('file', new File([PRICES.content], PRICES.name));
  await ok((await reins.as('business')).put(`${path}/files/send_quote`, form));
  const replace = (base) => reins.admin.put(`${path}/files/send_quote?base=${base}`, form);
  expect((await replace('none')).body.code).toBe('file_replaced');
  const { items } = await ok(reins.admin.get(`${path}/files`));
  await ok(replace(items.find(({ file }) => file).file.uploadedAt));
  await say('ed', 'do send_quote');
  await say('ed', 'do send_quote');
  expect(got('ed').slice(1)).toEqual([PRICES, 'result: done', 'result: refused']);

  wechat.forgetMedia();
  interceptOnce('kf/send_msg', 'lost', () => wechat.calls.at(-2) === 'media/upload');
  await say('fay', 'do send_quote');
  expect(got('fay')).toEqual([PRICES, expect.stringContaining('转接人工')]);
  expect(await rowsOf('fay')).toMatchObject([{ error: expect.stringContaining('not sent again') }]);
});

test('after a hand-over the bot is silent until it is handed back, and staff are never the customer', async () => {
  await say('gu', 'do hand_over');
  expect([wechat.customer('gu').state, got('gu').length]).toEqual([2, 1]);
  const [{ requestId }] = await rowsOf('gu');
  expect(await reins.sql('SELECT escalated FROM "Feedback" WHERE "requestId" = $1', [requestId])).toEqual([
    { escalated: true },
  ]);
  await say('gu', '还在吗');
  expect((await reins.admin.post(`${path}/hand-back`, { user: 'gu' })).body.code).toBe('still_queued');
  wechat.staffWrite('gu', '您发报价单过来我帮您看看');
  await settle();
  await ok(reins.admin.post(`${path}/hand-back`, { user: 'gu' }));
  await say('gu', '谢谢');
  expect(got('gu').slice(1)).toEqual(['re: 谢谢']);
  expect((await rowsOf('gu')).map((row) => row.state)).toEqual(['handed_over', 'with_person', 'answered']);
  expect(JSON.stringify(bot.model.requests)).not.toContain('我帮您看看');
});

test('staff who take or end a conversation just before Reins does cause no failure', async () => {
  const staffGetThereFirst = (user, called, next) =>
    interceptOnce(called, () => void Object.assign(wechat.customer(user), { state: next }));
  for (const [user, called, next, text] of [
    ['ra', 'kf/service_state/trans', 4, 'do hand_over'],
    ['rb', 'kf/service_state/trans', 3, 'do hand_over'],
    ['rc', 'kf/send_msg', 3, '你好'],
  ]) {
    staffGetThereFirst(user, called, next);
    await say(user, text);
    expect([got(user), (await rowsOf(user)).map(({ error }) => error)]).toEqual([[], [undefined]]);
  }
  staffGetThereFirst('rb', 'kf/service_state/trans', 4);
  await ok(reins.admin.post(`${path}/hand-back`, { user: 'rb' }));
  expect(wechat.refused.splice(0)).toEqual([95013, 95016, 95018, 95013]);
});

test('an account whose chats begin with staff, or that may not send, says why the bot is silent', async () => {
  wechat.firstState = 3;
  await say('sa', '你好');
  wechat.firstState = 0;
  await say('sa', '还在吗');
  expect([got('sa'), wechat.customer('sa').state]).toEqual([[], 3]);
  expect((await rowsOf('sa')).map(({ error }) => error)).toEqual([
    expect.stringContaining('through the API'),
    undefined,
  ]);
  expect((await state()).error).toContain('gave a new customer to staff');

  interceptOnce('kf/send_msg', { errcode: 95018 });
  await say('sb', '你好');
  expect(await rowsOf('sb')).toMatchObject([{ state: 'handed_over', error: expect.stringContaining('is verified') }]);
});

test('a failed turn, a refused send and an undelivered one are shown, and the customer is told', async () => {
  await say('hu', 'break');
  interceptOnce('kf/send_msg', { errcode: 95001 });
  await say('io', '你好');
  await say('jo', '你好');
  wechat.event('jo', { event_type: 'msg_send_fail', fail_msgid: wechat.customer('jo').ids[0], fail_type: 6 });
  await settle();
  for (const user of ['hu', 'io', 'jo']) {
    expect([wechat.customer(user).state, got(user).at(-1)]).toEqual([2, expect.stringContaining('抱歉')]);
    expect(await rowsOf(user)).toMatchObject([{ error: expect.any(String) }]);
  }

  await until(() => onCall.events.filter(({ type }) => type === 'alert.channel_failed')).toHaveLength(1);

  await ok(reins.admin.patch(path, { staffed: false }));
  await say('ko', 'break');
  expect([wechat.customer('ko').state, got('ko')]).toEqual([0, [expect.stringContaining('稍后再试')]]);
});

test('a reply approved in the inbox reaches the customer', async () => {
  await say('lu', '包治百病吗');
  const [held] = (await ok(reins.admin.get('/inbox/replies'))).items;
  expect(held.viaChannel).toBe(true);
  await ok(reins.admin.post(`/inbox/replies/${held.id}/decision`, { decision: 'send', reply: '请遵医嘱。' }));
  await until(() => got('lu')).toEqual([expect.stringContaining('人工确认'), '请遵医嘱。']);
});

test('kill -9 while sending and while the model writes: each customer gets one answer', async () => {
  const [sending, writing] = [[], []];
  const hold = (list) => new Promise((resolve) => list.push(resolve));
  interceptOnce('kf/send_msg', () => hold(sending));
  bot.model.reply((body) =>
    body.messages.at(-1).content === '二' && !writing.length ? writing.push(1) && { end: 'hang' } : model(body),
  );
  wechat.write('mo', '一');
  wechat.write('ni', '二');
  await wechat.callBack(channel.callbackUrl);
  await until(() => sending.length + writing.length).toBe(2);
  await reins.restart();
  sending[0]();
  await reins.sql(`UPDATE "ChannelMessage" SET "leaseUntil" = now() WHERE state = 'waiting'`);
  await reins.sql(`UPDATE "StoredReply" SET "leaseUntil" = now()`);
  await settle();
  expect([got('mo'), got('ni')]).toEqual([['re: 一'], ['re: 二']]);
  expect(bot.model.requests.filter(({ messages }) => messages.at(-1).content === '一')).toHaveLength(1);
});

test('messages are exported, erased and expire, and an erased one is not answered again', async () => {
  expect(await ok(reins.admin.post('/privacy/export', { user: 'ann' }))).toMatchObject({
    channelMessages: [{ said: ['在吗'] }],
  });
  expect((await ok(reins.admin.post('/privacy/erase', { user: 'ann' }))).erased.channelMessages).toBe(1);
  await reins.sql(`UPDATE "Channel" SET cursor = ''`);
  await settle();
  expect(got('ann')).toHaveLength(1);
  expect(await reins.sql(`SELECT id FROM "ChannelMessage" WHERE "user" = 'ann' OR content LIKE '%"在吗"%'`)).toEqual(
    [],
  );

  await reins.sql(`UPDATE "ChannelMessage" SET "saidAt" = now() - interval '2 days 1 hour'`);
  await ok(reins.admin.put('/privacy', { textDays: 1, figureDays: 1 }));
  await until(() => reins.sql('SELECT DISTINCT "user", content FROM "ChannelMessage"')).toEqual([
    { user: null, content: '{"said":[],"steps":[]}' },
  ]);
});
