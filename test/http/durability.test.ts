import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins;
let provider;
beforeAll(async () => {
  [reins, provider] = await Promise.all([startReins(), startMockProvider()]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'sk-test' }));
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

const prompt = (id, more) => ({
  id,
  model: { use: 'main/mock' },
  messages: [{ role: 'system', content: id }],
  ...more,
});

test('kill -9 amid writes loses no save, signature or claim that was acknowledged', async () => {
  const { admin } = reins;
  const [engineer, app] = [await reins.as('engineer'), await reins.key()];
  await ok(admin.patch('/environments/production', { policy: { sandbox: 'optional' } }));
  await ship(admin, prompt('shop', { actions: [{ name: 'send_quote', once_per: 'conversation' }] }));
  provider.reply(({ messages }) =>
    messages.at(-1).role === 'user' ? { toolCalls: [{ name: 'send_quote' }] } : 'Sent already.',
  );
  const quote = async (conversation) =>
    (
      await ok(
        app.post('/v1/chat/completions', {
          model: 'shop',
          messages: [{ role: 'user', content: 'A quote' }],
          reins: { conversation },
        }),
      )
    ).choices[0].message.tool_calls;

  // Each writes once, and returns the check that the write is still there.
  const writers = {
    async prompt(id) {
      const { fingerprint } = await savePrompt(admin, prompt(id));
      return async () => expect((await admin.get(`/prompts/${id}`)).body.fingerprint).toBe(fingerprint);
    },
    async corpus(id) {
      await saveCorpus(admin, id, [{ input: id, output: 'kept' }]);
      return async () => expect((await admin.get(`/corpora/${id}/rows`)).body.items).toMatchObject([{ input: id }]);
    },
    async signature(id) {
      await savePrompt(admin, prompt(id));
      const release = await ok(admin.post('/releases', { prompt: id, environment: 'production' }));
      const { signatures } = await ok(
        engineer.post(`/releases/${release.id}/signatures`, { as: 'engineer', digest: release.digest }),
      );
      expect(JSON.stringify(signatures)).toContain(engineer.id);
      return async () => expect((await engineer.get(`/releases/${release.id}`)).body.signatures).toEqual(signatures);
    },
    async claim(id) {
      expect(await quote(id)).toHaveLength(1);
      return async () => expect(await quote(id)).toBeUndefined();
    },
  };

  const checks = Object.keys(writers).map(() => []);
  const writing = Object.entries(writers).map(async ([kind, write], index) => {
    for (let n = 0; n < 2000; n++) checks[index].push(await write(`${kind}-${n}`));
  });
  const ended = Promise.allSettled(writing);
  await expect.poll(() => Math.min(...checks.map(({ length }) => length)), { timeout: 60_000 }).toBeGreaterThan(2);
  await reins.restart('SIGKILL');
  for (const { reason } of await ended) expect(reason.code).toMatch(/^(ECONNRE|EPIPE|UND_ERR_SOCKET)/);
  for (const check of checks.flat()) await check();
});

test('a clean stop first writes the turns that are still queued', async () => {
  const app = await reins.key();
  await ship(reins.admin, prompt('drained'));
  provider.reply('OK');
  await Promise.all(
    Array.from({ length: 30 }, () =>
      ok(app.post('/v1/chat/completions', { model: 'drained', messages: [{ role: 'user', content: 'Hi' }] })),
    ),
  );
  await reins.restart('SIGTERM');
  expect((await ok(reins.admin.get('/ratios?prompt=drained'))).items).toMatchObject([{ turns: 30 }]);
});
