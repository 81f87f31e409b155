import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins, admin, bot, receiver;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  [bot, receiver] = await Promise.all([
    startBot(reins),
    startReceiver(admin, 'on-call', ['alerts', 'releases', 'inbox']),
  ]);
});
afterAll(() => Promise.all([reins.stop(), bot.model.close(), receiver.close()]));

const times = (count, run) => Promise.all(Array.from({ length: count }, run));
const check = () => ok(admin.post('/alerts/check'));
const tune = (rule, change) => ok(admin.patch(`/alerts/rules/${rule}`, change));
/** The notices that name something, each in both languages. */
async function noticesOn(name) {
  const found = await reins.sql(`SELECT kind, content FROM "Notice" WHERE content LIKE $1 ORDER BY position`, [
    `%${name}%`,
  ]);
  return found.map(({ kind, content }) => ({ kind, ...JSON.parse(content) }));
}

describe('an alert says how it ended', () => {
  const statesOf = async (id) =>
    (await ok(admin.get('/alerts'))).items
      .filter(({ subject, rule }) => subject === id && rule === 'emoji')
      .map(({ state }) => state);
  const talk = (say, reply, count) => {
    bot.model.reply(reply);
    return times(count, () => say('hi'));
  };
  async function fire(id, fields = {}) {
    const say = await bot.ship({ id, ...fields });
    await talk(say, '好的😊', 12);
    await talk(say, '好的', 12);
    await check();
    expect(await statesOf(id)).toEqual(['firing']);
    return say;
  }

  test.each([
    ['good turns', {}, (say) => talk(say, '好的', 30), 'recovered', 'alert.recovered', '已恢复'],
    [
      'no turns',
      {},
      (_, id) => reins.sql(`UPDATE "Rollup" SET start = start - interval '12 hours' WHERE prompt = $1`, [id]),
      'quiet',
      'alert.recovered',
      '流量不足',
    ],
    [
      'a wider range',
      { ratios: { emoji: { max: 0.1 } } },
      (_, id) => bot.ship({ id, ratios: { emoji: { max: 0.9 } } }),
      'limit_changed',
      'alert.closed',
      '界限已变更',
    ],
    ['a higher threshold', {}, () => tune('emoji', { threshold: 0.9 }), 'limit_changed', 'alert.closed', '界限已变更'],
  ])('after %s', async (name, fields, act, state, kind, title) => {
    const id = name.replaceAll(' ', '-');
    await tune('emoji', { threshold: 0.05 });
    await act(await fire(id, fields), id);
    await check();
    await reins.sql(`UPDATE "Alert" SET "lastSeenAt" = now() - interval '3 minutes' WHERE subject = $1`, [id]);
    await check();
    expect(await statesOf(id)).toEqual([state]);
    const told = (await noticesOn(id)).filter(({ data }) => data.rule === 'emoji');
    expect(told).toMatchObject([{ kind: 'alert.firing' }, { kind, title: { zh: expect.stringContaining(title) } }]);
  });

  test('switching its rule off ends it at once, and switching it on brings it back', async () => {
    await tune('emoji', { threshold: 0.05 });
    await fire('silenced');
    await tune('emoji', { enabled: false });
    const [{ id }] = (await ok(admin.get('/alerts?state=switched_off'))).items.filter(
      ({ subject }) => subject === 'silenced',
    );
    expect((await ok(admin.get('/alerts?state=recovered'))).items.map(({ id }) => id)).not.toContain(id);
    expect((await ok(admin.get(`/write-up-draft?alert=${id}`))).result).toMatch(/^Switched off/);
    await tune('emoji', { enabled: true });
    await check();
    expect(await statesOf('silenced')).toEqual(['firing', 'switched_off']);
  });
});

test('a promoted release that gets worse is said to wait for a person', async () => {
  await bot.ship({ id: 'worse' });
  const say = await bot.ship({ id: 'worse', ratios: { error: { max: 0.05 } } });
  bot.model.reply({ status: 500 });
  await times(10, () => say('hi').catch(() => {}));
  await reins.sql(`UPDATE "Release" SET "nextLookAt" = now() WHERE prompt = 'worse' AND state = 'live'`);
  const last = async () => (await noticesOn('worse')).at(-1);
  await expect.poll(last, { timeout: 20_000 }).toMatchObject({ kind: 'release.alarmed' });
  const { body, data } = await last();
  expect(body).toEqual({
    en: expect.stringMatching(/^It is still live, and waits for a person/),
    zh: expect.stringMatching(/^它仍在线上.*等待人工/),
  });
  await ok(admin.post(`/releases/${data.id}/keep`, { reason: 'The provider was down' }));
  await expect.poll(last, { timeout: 20_000 }).toMatchObject({ kind: 'release.kept' });
});

describe('a held reply with two webhooks', () => {
  let app, crm, say;
  beforeAll(async () => {
    [app, crm] = [await startReceiver(admin, 'app', ['replies']), await startReceiver(admin, 'crm', ['replies'])];
    say = await bot.ship({ id: 'careful', output_contract: { banned_phrases: ['包治百病'], on_failure: 'review' } });
  });
  afterAll(() => Promise.all([app.close(), crm.close()]));

  const waiting = async () => (await ok(admin.get('/inbox/replies?waiting=true'))).items;
  async function hold(conversation) {
    bot.model.reply(obedient);
    await say('包治百病吗', { conversation });
    const { id } = (await waiting()).at(-1);
    return (decision, reply = undefined) => admin.post(`/inbox/replies/${id}/decision`, { decision, reply });
  }
  const replies = ({ events }) => events.map(({ data }) => data.reply);

  test.each(['app', 'crm'])('is sent once, and stays sent, when %s refuses it', async (name) => {
    const [refusing, accepting] = name === 'app' ? [app, crm] : [crm, app];
    refusing.answer(() => ({ status: 400 }));
    accepting.answer();
    const decide = await hold(name);
    expect((await noticesOn('careful')).at(-1)).toMatchObject({ kind: 'reply.held', link: '/inbox?tab=replies' });
    expect(await ok(decide('send', '请遵医嘱'))).toMatchObject({ state: 'sent', unreached: [name] });
    expect([(await decide('send')).status, (await ok(admin.get('/inbox'))).replies]).toEqual([502, 1]);
    expect(await ok(decide('discard'))).toMatchObject({ state: 'sent', reply: '请遵医嘱', unreached: [] });
    expect([replies(accepting), await waiting(), (await decide('send')).status]).toEqual([['请遵医嘱'], [], 409]);
  });

  test('reaches the other one later, in the same words, and joins the history once', async () => {
    app.answer();
    crm.answer(() => ({ status: 503 }));
    const decide = await hold('late');
    await ok(decide('send', '请遵医嘱'));
    crm.answer();
    await ok(decide('send', '别的话'));
    expect([replies(app), replies(crm), await waiting()]).toEqual([['请遵医嘱'], ['请遵医嘱'], []]);
    await say('好的', { conversation: 'late' });
    expect(bot.model.requests.at(-1).messages.filter(({ content }) => content === '请遵医嘱')).toHaveLength(1);
  });

  test('still waits when both refuse, and may have arrived when one breaks', async () => {
    app.answer(() => ({ status: 400 }));
    crm.answer(() => ({ status: 500 }));
    const decide = await hold('none');
    expect(JSON.stringify((await decide('send')).body)).toContain('may have reached the customer');
    expect(await ok(decide('discard'))).toMatchObject({ state: 'discarded' });
  });
});

test('a receiver whose secret no longer opens says so, and takes a new one', async () => {
  const mail = { kind: 'email', url: 'smtp://mail.invalid:587', topics: [], mail: { from: 'reins@example.com' } };
  await ok(admin.put('/webhooks/mail', { ...mail, secret: 'old' }));
  await reins.sql(
    `UPDATE "Webhook" SET secret = (SELECT secret FROM "Webhook" WHERE id = 'on-call') WHERE id = 'mail'`,
  );
  const needsKey = async () => (await ok(admin.get('/webhooks?kind=email'))).items[0].needsKey;
  expect(await needsKey()).toBe(true);
  await ok(admin.put('/webhooks/mail', { ...mail, secret: 'new' }));
  expect(await needsKey()).toBe(false);
});
