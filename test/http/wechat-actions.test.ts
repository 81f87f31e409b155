import { afterAll, beforeAll, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
import { ACCOUNT, KEYS, startMockWechat } from '../support/mock-wechat.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins, wechat, bot, payments;
beforeAll(async () => {
  [reins, wechat] = await Promise.all([startReins(), startMockWechat()]);
  [bot, payments] = await Promise.all([startBot(reins), startReceiver(reins.admin, 'payments')]);
});
afterAll(() => Promise.all([reins.stop(), bot.model.close(), wechat.close(), payments.close()]));

test('on WeChat, a refund that ran before the model failed is in the history, and is not paid again', async () => {
  await bot.ship({ id: 'shop', actions: [{ name: 'refund', description: '退款', webhook: 'payments' }] });
  const settings = { name: '售后', environment: 'staging', prompt: 'shop', apiUrl: wechat.url };
  const channel = await ok(reins.admin.post('/channels', { ...KEYS, ...settings }));
  await ok(reins.admin.patch(`/channels/${channel.id}`, { account: ACCOUNT, staffed: false }));
  async function askForRefund(replies) {
    wechat.write('ann', 'do refund {"order":"7"}');
    await wechat.callBack(channel.callbackUrl);
    await expect.poll(() => wechat.customer('ann').got, { timeout: 30_000 }).toHaveLength(replies);
  }

  bot.model.reply((body) => (body.messages.at(-1).role === 'tool' ? { status: 500 } : obedient(body)));
  await askForRefund(1);
  bot.model.reply(obedient);
  await askForRefund(2);

  expect(payments.events).toHaveLength(1);
  const results = bot.model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => JSON.parse(content).status)).toEqual(['done', 'refused']);
});
