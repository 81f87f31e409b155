import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { obedient, startBot } from '../support/bot.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let bot;
let shop;
let desk;
beforeAll(async () => {
  reins = await startReins();
  bot = await startBot(reins);
  shop = await startReceiver(reins.admin, 'shop');
  desk = await startReceiver(reins.admin, '客服/台', ['inbox', 'replies']);
});
beforeEach(() => {
  bot.model.reply(obedient);
  shop.answer();
});
afterAll(() => Promise.all([reins.stop(), bot.model.close(), shop.close(), desk.close()]));

const withAction = (action) => bot.ship({ actions: [action] });
const outcomeOf = ({ tool_calls, content }) =>
  tool_calls ? 'handed' : (JSON.parse(content).reason ?? JSON.parse(content).status);
function tally(replies) {
  const counts = {};
  for (const outcome of replies.map(outcomeOf)) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const latest = async (name) => (await ok(reins.admin.get(`/actions?name=${name}`))).items[0];
const decide = (action, decision, person = reins.admin) =>
  person.post(`/actions/${action.id}/decision`, { decision, tries: action.tries });
const never = () => new Promise(() => {});

test('the gate checks the allow-list, the arguments, the facts and the scope, and says why', async () => {
  const parameters = { type: 'object', required: ['order'], properties: { amount: { type: 'number' } } };
  const say = await withAction({
    name: 'refund',
    parameters,
    when: ['facts.paid', 'args.amount <= 500'],
    once_per: 'args.order',
  });
  const paid = { facts: { paid: true } };
  for (const [text, options, outcome] of [
    ['do wipe', paid, 'unknown_action'],
    ['do wipe', { tools: [{ type: 'function', function: { name: 'wipe' } }] }, 'handed'],
    ['do refund {"order":', paid, 'bad_arguments'],
    ['do refund {"order":7,"amount":"all"}', paid, 'bad_arguments'],
    ['do refund {"order":6120270102000314159,"amount":9}', paid, 'bad_arguments'],
    [`do refund {"order":${'['.repeat(40)}${']'.repeat(40)}}`, paid, 'bad_arguments'],
    ['do refund {"order":7,"amount":9}', {}, 'facts'],
    ['do refund {"order":7,"amount":9}', { tools: [{ type: 'function', function: { name: 'refund' } }] }, 'facts'],
    ['do refund {"order":7,"amount":900}', paid, 'facts'],
    ['do refund {"order":null,"amount":9}', paid, 'missing_value'],
    ['do refund {"order":7,"amount":9}', paid, 'handed'],
    ['do refund {"amount":8,"order":"7"}', { ...paid, user: 'other' }, 'already_done'],
    ['do refund {"order":8,"amount":9}', paid, 'handed'],
  ])
    expect([text, outcomeOf(await say(text, options))]).toEqual([text, outcome]);
});

test('once per conversation needs a conversation or a user', async () => {
  const say = await withAction({ name: 'quote', once_per: 'conversation' });
  const outcomes = [];
  for (const options of [{}, { user: 'u' }, { user: 'u' }, { user: 'u', conversation: 'c' }])
    outcomes.push(outcomeOf(await say('do quote', options)));
  expect(outcomes).toEqual(['no_conversation', 'handed', 'already_done', 'handed']);
});

test('limits hold under a race, slide with time, and raise alerts', async () => {
  const say = await withAction({
    name: 'coupon',
    once_per: 'turn',
    limits: { per_day: 3, total_per_day: 5, alert_at: 2 },
  });
  expect(tally(await times(10, (index) => say('do coupon', { user: 'ann', conversation: `c${index}` })))).toEqual({
    handed: 3,
    daily_limit: 7,
  });
  expect(tally(await times(10, (index) => say('do coupon', { user: `u${index}` })))).toEqual({
    handed: 2,
    total_limit: 8,
  });
  const alerts = (await ok(reins.admin.get('/inbox/alerts'))).items;
  expect(alerts.map(({ kind }) => kind)).toEqual(['alert_at', 'total_limit']);
  await ok(reins.admin.post(`/inbox/alerts/${alerts[0].id}/acknowledge`));
  expect((await ok(reins.admin.get('/inbox'))).alerts).toBe(1);

  await reins.sql(`UPDATE "Action" SET "createdAt" = now() - interval '25 hours' WHERE name = 'coupon'`);
  expect(outcomeOf(await say('do coupon', { user: 'ann' }))).toBe('handed');
  const throttled = await withAction({ name: 'sms', once_per: 'turn', limits: { every: '10m' } });
  expect(tally(await times(5, () => throttled('do sms', { user: 'ann' })))).toEqual({ handed: 1, throttled: 4 });
});

test('a webhook gets a signed call and the model its result, once, even if the turn fails and is retried', async () => {
  const say = await withAction({ name: 'track', webhook: 'shop' });
  shop.answer(() => ({ body: { place: '宁波' } }));
  expect(JSON.parse((await say('do track {"order":"7"}', { user: 'ann' })).content)).toMatchObject({
    status: 'done',
    result: { place: '宁波' },
  });
  expect(shop.events).toMatchObject([
    { type: 'action.run', data: { action: 'track', args: { order: '7' }, user: 'ann' } },
  ]);

  shop.answer();
  bot.model.reply((body) => (body.messages.at(-1).role === 'tool' ? { status: 500 } : obedient(body)));
  await expect(say('do track', { idempotencyKey: 'k' })).rejects.toThrow();
  bot.model.reply(obedient);
  expect(outcomeOf(await say('do track', { idempotencyKey: 'k' }))).toBe('already_done');
  expect(shop.events).toHaveLength(1);
});

test('only an idempotent action is retried, under one id', async () => {
  const actions = [
    { name: 'pay', webhook: 'shop', timeout: '2s' },
    { name: 'tag', webhook: 'shop', idempotent: true },
  ];
  const say = await bot.ship({ actions });
  for (const [status, outcome] of [
    [500, 'unknown'],
    [302, 'unknown'],
    [429, 'failed'],
    [400, 'failed'],
  ]) {
    shop.answer(() => ({ status, headers: { location: shop.url } }));
    expect([outcomeOf(await say('do pay')), shop.events.length]).toEqual([outcome, 1]);
  }
  shop.answer(() => ({ status: shop.events.length < 2 ? 503 : 200 }));
  expect(outcomeOf(await say('do tag'))).toBe('done');
  expect(shop.events.map(({ id }) => id)).toEqual([shop.events[0].id, shop.events[0].id]);
});

test('a person confirms once; a key or a viewer cannot; a rejection frees the claim', async () => {
  const say = await withAction({ name: 'cancel', webhook: 'shop', confirm: true, once_per: 'user' });
  const ask = async () => outcomeOf(await say('do cancel', { user: 'ann', conversation: 'c' }));
  expect([await ask(), await ask()]).toEqual(['waiting', 'already_waiting']);
  await ok(decide(await latest('cancel'), 'reject'));
  expect([await ask(), shop.events.length]).toEqual(['waiting', 0]);

  const action = await latest('cancel');
  for (const outsider of [await reins.key({ scope: 'deploy' }), await reins.as('viewer')])
    expect((await decide(action, 'confirm', outsider)).status).toBe(403);
  const answers = await times(5, () => decide(action, 'confirm'));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409]);
  expect([(await latest('cancel')).state, shop.events.length, await ask()]).toEqual(['done', 1, 'already_done']);
  expect(
    bot.model.requests
      .at(-1)
      .messages.map(({ content }) => content)
      .join(),
  ).toMatch(/Staff have since.*cancel.*done.*cancel.*rejected/);
  await expect
    .poll(() => desk.events.map(({ type, data }) => `${type} ${data.id}`))
    .toContain(`action.waiting ${action.id}`);
});

test('after kill -9 a run resumes without repeating a step, and an unknown outcome waits for a person', async () => {
  const steps = (idempotent) => [
    { name: 'reserve', webhook: 'shop' },
    { name: 'charge', webhook: 'shop', idempotent },
    { name: 'mail', webhook: 'shop' },
  ];
  const say = await bot.ship({
    actions: [
      { name: 'safe', steps: steps(true) },
      { name: 'risky', steps: steps(false) },
    ],
  });
  const calls = (name) => shop.events.filter(({ data }) => data.action === name).map(({ data }) => data.step);
  let crashed = false;
  shop.answer(({ data }) => (data.step === 'charge' && !crashed ? never() : { body: `${data.step} ok` }));
  const turns = Promise.allSettled([say('do safe'), say('do risky', { idempotencyKey: 'crash' })]);
  await expect.poll(() => shop.events.length).toBe(4);
  crashed = true;
  await reins.restart();
  await turns;

  expect((await say('do risky', { idempotencyKey: 'crash' })).content).toContain('"refused"');
  await expect
    .poll(async () => [(await latest('safe')).state, (await latest('risky')).state])
    .toEqual(['done', 'unknown']);
  expect([calls('safe'), calls('risky')]).toEqual([
    ['reserve', 'charge', 'charge', 'mail'],
    ['reserve', 'charge'],
  ]);
  expect(shop.events.at(-1).data.results).toEqual({ reserve: 'reserve ok', charge: 'charge ok' });

  expect((await ok(decide(await latest('risky'), 'happened'))).state).toBe('done');
  expect(calls('risky')).toEqual(['reserve', 'charge', 'mail']);
});

test('a person can run a failed step again, but not on a stale view', async () => {
  const say = await withAction({ name: 'invoice', webhook: 'shop' });
  shop.answer(() => ({ status: 400 }));
  await say('do invoice');
  const seen = await latest('invoice');
  expect(seen.steps[0].error).toContain('HTTP 400');
  const again = await ok(decide(seen, 'retry'));
  expect([again.state, (await decide(seen, 'retry')).status]).toEqual(['failed', 409]);
  shop.answer();
  expect((await ok(decide(again, 'retry'))).state).toBe('done');
});

test('only an admin names an address, and its secret is shown once', async () => {
  const engineer = await reins.as('engineer');
  expect((await engineer.put('/webhooks/mine', { url: shop.url })).status).toBe(403);
  for (const url of ['ftp://127.0.0.1/', 'nonsense', shop.url.replace('//', '//a:b@')])
    expect((await reins.admin.put('/webhooks/bad', { url })).status).toBe(422);
  expect(await ok(reins.admin.put('/webhooks/shop', { url: shop.url }))).not.toHaveProperty('secret');
  expect(await ok(reins.admin.post('/webhooks/shop/test'))).toMatchObject({ ok: true });
  expect(
    JSON.stringify([await reins.sql('SELECT * FROM "Webhook"'), await ok(reins.admin.get('/webhooks'))]),
  ).not.toContain(shop.secret.slice(6));

  const prompt = {
    id: 'p',
    model: { use: 'mock/chat' },
    messages: [{ role: 'system', content: 'x' }],
    actions: [{ name: 'a', webhook: shop.url }],
  };
  expect((await engineer.put('/prompts/p', { source: stringify(prompt) })).body.errors[0].message).toContain(
    'An admin sets its address',
  );
  await expect(withAction({ name: 'a', webhook: 'missing' })).rejects.toThrow('unknown_webhook');
  await expect(bot.ship({ context: { user: { lookup: 'missing' } } })).rejects.toThrow('unknown_webhook');
});
