import { createHmac, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lastWeekEnd } from '@/lib/domain/alerts/health';
import { AT } from '@/lib/domain/metrics/tally';
import { obedient, startBot } from '../support/bot.mjs';
import { startListener, startMailServer } from '../support/listeners.mjs';
import { DONE, frame, lastWords } from '../support/mock-provider.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ADMIN, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

let reins, admin, bot, receiver, caller, smtp;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  [bot, receiver, caller, smtp] = await Promise.all([
    startBot(reins),
    startReceiver(admin, 'on-call', ['alerts']),
    reins.key(),
    startMailServer('mail-password'),
  ]);
});
afterAll(async () => {
  await reins.stop();
  await Promise.all([bot.model.close(), receiver.close(), smtp.close()]);
});

const soon = (read) => expect.poll(read, { timeout: 20_000 });
const times = (count, run) => Promise.all(Array.from({ length: count }, (_, at) => run(at)));
const check = async (session = admin) => (await ok(session.post('/alerts/check'))).items;
const heard = (prompt, rule) => receiver.events.filter(({ data }) => data.subject === prompt && data.rule === rule);
const ratioOf = async (prompt, name) => (await ok(admin.get(`/ratios?prompt=${prompt}`))).items[0].ratios[name];
const examples = (decorated) =>
  Array.from({ length: 60 }, (_, at) => ({ input: `问题 ${at}`, output: `回答 ${at}${at < decorated ? '😊' : ''}` }));
const moveBack = (prompt, interval) =>
  reins.sql(`UPDATE "Rollup" SET start = start - $2::interval WHERE prompt = $1`, [prompt, interval]);

/** The layer that triage names, when it is reached as the alert's link reaches it. */
async function layerBehind(prompt, rule) {
  await check();
  await soon(() => heard(prompt, rule)).toMatchObject([{ type: 'alert.firing' }]);
  const { searchParams } = new URL(heard(prompt, rule)[0].data.link);
  searchParams.delete('tab');
  return (await ok(admin.get(`/triage?${searchParams}`))).layer;
}

describe('the five incidents, on prompts that state no range', () => {
  test('46% of replies have emoji', async () => {
    await saveCorpus(admin, 'cheerful', examples(50));
    const say = await bot.ship({ id: 'emoji', examples: { corpus: 'cheerful' } });
    bot.model.reply((body) => (Number(lastWords(body)) < 23 ? '好的😊' : '好的'));
    await times(50, (at) => say(String(at)));
    expect(await layerBehind('emoji', 'emoji')).toBe('examples');
    expect(await ratioOf('emoji', 'emoji')).toMatchObject({ countBeforeGuards: 23, total: 50 });
  });

  test("a retrieved answer is offered as the customer's words", async () => {
    const say = await bot.ship({ id: 'echo' });
    bot.model.reply('七天内可以退货。');
    const messages = [
      { role: 'user', content: '七天内可以退货。', source: 'retrieved' },
      { role: 'user', content: '能退吗' },
    ];
    await times(12, (at) => say('', { messages, conversation: `c${at}` }));
    expect(await layerBehind('echo', 'contextKeptOut')).toBe('context');
    expect(await ratioOf('echo', 'contextKeptOut')).toMatchObject({ count: 12, total: 24 });
  });

  test('the price list is asked for four times', async () => {
    const actions = [{ name: 'send_quote', description: 'Send the price list.', once_per: 'conversation' }];
    const say = await bot.ship({ id: 'quote', actions });
    bot.model.reply(obedient);
    for (let turn = 0; turn < 4; turn++) await say('do send_quote {}', { conversation: 'c' });
    expect(await layerBehind('quote', 'refusedAction')).toBe('gate');
    expect(await ratioOf('quote', 'refusedAction')).toMatchObject({ count: 3, total: 4 });
  });

  test('the provider sends one character a frame', async () => {
    await bot.ship({ id: 'stutter' });
    const frames = [...'这是一段被拆得很碎的回复。'.repeat(30)].map((content) => frame({ content }));
    bot.model.reply({ chunks: [frames.join('') + frame({}, 'stop') + DONE] });
    const body = { model: 'stutter', stream: true, messages: [{ role: 'user', content: '在吗' }] };
    await times(45, () => ok(caller.post('/v1/chat/completions', body)));
    expect(await layerBehind('stutter', 'redraws')).toBe('stream');
    const { count, countBeforeGuards, total } = await ratioOf('stutter', 'redraws');
    expect([count / total < 10, countBeforeGuards / total > 10]).toEqual([true, true]);
  });

  test('the cleaned examples change nothing', async () => {
    await saveCorpus(admin, 'stale', examples(50));
    const prompt = { id: 'stale', examples: { corpus: 'stale' } };
    const say = await bot.ship(prompt);
    await saveCorpus(admin, 'stale', examples(0));
    bot.model.reply(({ messages }) => (JSON.stringify(messages).includes('😊') ? '好的😊' : '好的'));
    await times(20, (at) => say(`问题 ${at}`));
    expect(await layerBehind('stale', 'emoji')).toBe('serving');
    expect(await ratioOf('stale', 'emoji')).toMatchObject({ count: 20, total: 20 });

    // Now they are released, but one replica goes on reporting the old bundle.
    await reins.sql(
      `INSERT INTO "Replica" SELECT 'stuck', 'stuck-host', "startedAt", now(), serving FROM "Replica" LIMIT 1`,
    );
    await bot.ship(prompt);
    expect((await check()).map(({ rule }) => rule)).not.toContain('replica');
    await reins.sql(`UPDATE "Replica" SET "seenAt" = now() + interval '1 minute' WHERE id = 'stuck'`);
    expect(await layerBehind('stale', 'replica')).toBe('serving');
    expect(heard('stale', 'replica')[0].data.body).toContain('stuck-host');
    await reins.sql(`DELETE FROM "Replica" WHERE id = 'stuck'`);
  });
});

test('one message for an incident and one for its recovery, in order, across checks, a refusal and a crash', async () => {
  const say = await bot.ship({ id: 'flaky' });
  bot.model.reply({ status: 500 });
  receiver.answer(() => ({ status: 503 }));
  await times(20, () => say('hi').catch(() => {}));
  await times(4, () => check());
  await soon(() => heard('flaky', 'error').length).toBeGreaterThan(0);
  const [{ id }] = heard('flaky', 'error');

  await moveBack('flaky', '12 hours');
  expect(await check()).toContainEqual(expect.objectContaining({ subject: 'flaky' }));
  await reins.sql(`UPDATE "Alert" SET "lastSeenAt" = now() - interval '3 minutes' WHERE subject = 'flaky'`);
  await times(4, () => check());
  await reins.kill();
  receiver.answer();
  await reins.restart();
  await reins.sql(`UPDATE "Notice" SET "dueAt" = now()`);
  await soon(() => heard('flaky', 'error')).toMatchObject([{ id, type: 'alert.firing' }, { type: 'alert.recovered' }]);
  const periods = heard('flaky', 'error').map(({ data }) =>
    ['from', 'to'].map((end) => data.link.includes(`&${end}=`)),
  );
  expect(periods).toEqual([
    [true, false],
    [true, true],
  ]);
  expect(await reins.sql(`SELECT 1 FROM "Notice" WHERE content LIKE '%flaky%' AND kind LIKE 'alert.%'`)).toHaveLength(
    2,
  );
});

test('each chat service gets its own protocol, with inert text and sealed credentials', async () => {
  const chat = await startListener(({ url }) =>
    url.searchParams.has('bad') ? { errcode: 93000 } : { code: 0, errcode: 0 },
  );
  const kinds = ['feishu', 'dingtalk', 'wecom', 'slack'];
  const engineer = await reins.as('engineer');
  const address = (kind) => ({
    kind,
    url: `${chat.url}/${kind}?key=robot-token`,
    secret: 'robot-secret',
    locale: 'zh',
  });
  expect((await engineer.put('/webhooks/mine', address('slack'))).status).toBe(403);
  expect((await admin.put('/webhooks/x', { ...address('slack'), topics: ['replies'] })).status).toBe(422);
  await bot.ship({ id: 'chatty' });
  await bot.ship({ id: 'chatty', name: 'second' });
  await check();
  for (const kind of kinds) await ok(admin.put(`/webhooks/${kind}`, address(kind)));
  await ok(admin.put('/webhooks/feishu', { topics: ['alerts'] }));

  const [live] = await reins.sql(`SELECT id FROM "Release" WHERE prompt = 'chatty' AND state = 'live'`);
  const reason = `<!channel> <at user_id="all"></at> <@all> ${'长'.repeat(800)}`;
  await ok(engineer.post(`/releases/${live.id}/rollback`, { reason }));
  await check();
  await soon(() => chat.requests.length).toBe(4);
  const [feishu, dingtalk, wecom, slack] = kinds.map((kind) =>
    chat.requests.find(({ url }) => url.pathname === `/${kind}`),
  );
  for (const text of [feishu.body.content.text, dingtalk.body.text.content, wecom.body.text.content, slack.body.text]) {
    expect(text).toMatch(/^\[Reins\] chatty #\d+ 已回滚/);
    expect(text).not.toContain('<');
    expect(text.split('\n').at(-1)).toBe(`${reins.url}/releases/${live.id}`);
  }
  expect(Buffer.byteLength(wecom.body.text.content)).toBeLessThanOrEqual(2048);
  expect(feishu.body.sign).toBe(createHmac('sha256', `${feishu.body.timestamp}\nrobot-secret`).digest('base64'));
  const { timestamp, sign } = Object.fromEntries(dingtalk.url.searchParams);
  expect(sign).toBe(createHmac('sha256', 'robot-secret').update(`${timestamp}\nrobot-secret`).digest('base64'));

  const stored = [await reins.sql('SELECT * FROM "Webhook"'), await reins.sql('SELECT * FROM "AuditEvent"')];
  expect(JSON.stringify([stored, await ok(admin.get('/webhooks'))])).not.toMatch(/robot-(token|secret)/);
  await ok(admin.put('/webhooks/wecom', { url: `${chat.url}/wecom?bad` }));
  expect(await ok(admin.post('/webhooks/wecom/test'))).toMatchObject({
    ok: false,
    error: expect.stringContaining('93000'),
  });
  for (const kind of kinds) await ok(admin.delete(`/webhooks/${kind}`));
  chat.close();
});

describe('email', () => {
  const mail = { user: 'reins', from: 'reins@example.com', to: ['team@example.com'] };
  const mailed = (words) => smtp.mails.filter(({ text }) => text.includes(words));

  test('a wrong password is named, and a right one delivers', async () => {
    await ok(admin.put('/webhooks/mail', { kind: 'email', url: smtp.url, secret: 'wrong', mail, topics: ['reports'] }));
    expect((await ok(admin.post('/webhooks/mail/test'))).error).toContain('password');
    await ok(admin.put('/webhooks/mail', { secret: 'mail-password' }));
    expect(await ok(admin.post('/webhooks/mail/test'))).toMatchObject({ ok: true });
    expect(smtp.mails).toMatchObject([{ to: ['team@example.com', ADMIN.email] }]);
  });

  test('those who can sign are asked once', async () => {
    const business = await reins.as('business');
    await ok(admin.patch('/environments/production', { policy: { sandbox: 'optional' } }));
    await ok(admin.post('/releases', { prompt: 'quote', environment: 'production' }));
    await times(2, () => check());
    await soon(() => mailed('Review and sign')).toMatchObject([{ to: expect.arrayContaining([business.email]) }]);
  });

  test("a falling score reaches the prompt's owner, with the diff", async () => {
    const version = (content) =>
      bot.ship({ id: 'graded', messages: [{ role: 'system', content: `You answer.\n${content}` }] });
    const grade = (mean) =>
      reins.sql(
        `UPDATE "Rollup" SET tally[${AT.judged + 1}] = 30, tally[${AT.quality + 1}] = $1
         WHERE prompt = 'graded' AND start > now() - interval '7 hours'`,
        [30 * mean],
      );
    bot.model.reply(() => randomUUID());
    for (const [content, mean] of [
      ['Be careful.', 4.6],
      ['Guess if unsure.', 3],
    ]) {
      await moveBack('graded', '12 hours');
      await (await version(content))('hi');
      await check();
      await grade(mean);
    }
    await check();
    await soon(() => mailed('+ Guess if unsure.')).toMatchObject([{ to: [ADMIN.email] }]);
  });

  test('the weekly report names the three prompts that most need work', async () => {
    const { items } = await ok(admin.get('/reports/health'));
    expect(items).toHaveLength(3);
    expect(items[0]).toMatchObject({ prompt: 'flaky', reasons: expect.arrayContaining(['Errors: 100% (20 of 20)']) });
    const daysIntoWeek = Math.floor((Date.now() - lastWeekEnd(Date.now())) / 86_400_000);
    await moveBack('flaky', `${daysIntoWeek + 3} days`);
    await reins.sql(`UPDATE "AlertDesk" SET "reportedAt" = now() - interval '8 days'`);
    await times(2, () => check());
    await soon(() => mailed('1. flaky')).toMatchObject([{ to: ['team@example.com', ADMIN.email] }]);
  });
});

test.each(['alarm', 'alert'])('a bad release is one message, when the %s notices it first', async (first) => {
  const id = `bad-${first}`;
  const ofReleases = await startReceiver(admin, id, ['releases']);
  await bot.ship({ id });
  const say = await bot.ship({ id, ratios: { error: { max: 0.05 } } });
  const lookAt = (when) =>
    reins.sql(`UPDATE "Release" SET "nextLookAt" = ${when} WHERE prompt = $1 AND state = 'live'`, [id]);
  const alarms = () => ofReleases.events.filter(({ type }) => type === 'release.alarmed');
  await lookAt(`now() + interval '1 hour'`);
  bot.model.reply({ status: 500 });
  // A rule needs 20 turns, and an alarm fewer.
  await times(first === 'alarm' ? 10 : 20, () => say('hi').catch(() => {}));
  await check();
  await lookAt('now()');
  await soon(alarms).toHaveLength(1);
  await times(10, () => say('hi').catch(() => {}));
  expect(await check()).toContainEqual(expect.objectContaining({ subject: id, rule: 'error' }));
  const told = await reins.sql(`SELECT kind FROM "Notice" WHERE webhook = 'on-call' AND content LIKE $1`, [`%${id}%`]);
  expect(told).toEqual([{ kind: first === 'alarm' ? 'release.alarmed' : 'alert.firing' }]);
  await ok(admin.delete(`/webhooks/${id}`));
  ofReleases.close();
});

test('engineers tune a rule, and one that is off fires nothing', async () => {
  const viewer = await reins.as('viewer');
  expect((await viewer.patch('/alerts/rules/emoji', { enabled: false })).status).toBe(403);
  expect((await admin.patch('/alerts/rules/emoji', { threshold: 30 })).status).toBe(422);
  await ok(admin.patch('/alerts/rules/emoji', { enabled: false }));
  expect((await check()).map(({ rule }) => rule)).not.toContain('emoji');
});

test('an open breaker is told, and a message that was refused can be sent again', async () => {
  const say = await bot.ship({ id: 'down', model: { use: 'mock/down', retries: 0 } });
  bot.model.reply({ status: 500 });
  receiver.answer(() => ({ status: 403 }));
  await times(30, () => say('hi').catch(() => {}));
  await soon(() => check()).toContainEqual(expect.objectContaining({ rule: 'breaker', subject: 'mock/down' }));
  const notice = async () =>
    (await ok(admin.get('/notices'))).items.find(
      ({ webhook, title }) => webhook === 'on-call' && title.startsWith('mock/down'),
    );
  await soon(notice).toMatchObject({ state: 'failed' });
  receiver.answer();
  await ok(admin.post(`/notices/${(await notice()).id}/resend`));
  await soon(() => heard('mock/down', 'breaker')).toMatchObject([{ type: 'alert.firing' }]);
});
