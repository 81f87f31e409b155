// Only that a real server takes the judge's call, and that its answer is read. The model is too small to judge.
import { expect, onTestFinished, test, vi } from 'vitest';
import { ok } from '../support/session.mjs';
import { ship } from '../support/ship.mjs';
import { serveChat } from './llama.mjs';
import { shopPrompt, startShop } from './shop.mjs';

test('a real model gives a verdict for each sentence in one call', async () => {
  const [shop, server] = await Promise.all([
    startShop(),
    serveChat({ longestReply: 300, parameters: ['--temp', '0'] }),
  ]);
  onTestFinished(() => Promise.all([shop.stop(), server.stop()]));
  const { admin } = shop.reins;
  await shop.addProvider('chat', `${server.url}/v1`);
  const { bundle } = await ship(admin, shopPrompt('judged', 'chat/model'));
  const sentences = { refund: 'The reply promises a refund.', sorry: 'The reply apologises.' };
  for (const [id, judge] of Object.entries(sentences)) await ok(admin.put(`/ratio-definitions/${id}`, { judge }));

  const messages = [{ role: 'user', content: 'My kettle leaks.' }];
  const turn = { prompt: 'judged', bundle, messages, reply: 'We will refund you.', latencyMs: 0 };
  const { requestId } = await ok((await shop.reins.key()).post('/v1/turns', turn));
  const verdict = { judged: expect.any(Boolean), reason: expect.any(String) };
  await vi.waitFor(
    async () => expect((await ok(admin.get(`/judge/turns/${requestId}`))).items).toMatchObject([verdict, verdict]),
    { timeout: 120_000, interval: 500 },
  );
  expect((await ok(admin.get('/judge'))).usedToday).toBe(1);
});
