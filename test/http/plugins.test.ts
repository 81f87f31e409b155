import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE_PLUGIN_SOURCE } from '@/components/extras/plugins/example';
import { startBot } from '../support/bot.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let bot;
let shop;
beforeAll(async () => {
  reins = await startReins();
  bot = await startBot(reins);
  shop = await startReceiver(reins.admin, 'shop');
});
afterAll(() => Promise.all([reins.stop(), bot.model.close(), shop.close()]));

const put = (id, source, person = reins.admin) => person.put(`/plugins/${encodeURIComponent(id)}`, { source });
const install = (id, manifest, code) =>
  ok(put(id, `export const manifest = ${JSON.stringify({ timeout_ms: 2000, ...manifest })};\n${code}`));
async function using(id, manifest, code, fields = {}) {
  await install(id, manifest, code);
  return bot.ship({ plugins: [id], ...fields });
}

test('only an admin installs, and a faulty plugin is refused with its cause', async () => {
  expect((await put('p', EXAMPLE_PLUGIN_SOURCE, await reins.as('engineer'))).status).toBe(403);
  for (const [source, cause] of [
    ['\nexport const = 1', 'line 2'],
    ['import fs from "node:fs"; export const beforeModel = () => fs', 'node:fs'],
    ['export const x = 1', 'no hook'],
    ['export function beforemodel() {}', 'beforeModel'],
    ['export function beforeAction() {}', 'actions:gate'],
    ['export const manifest = { permissions: ["root"] }; export function beforeModel() {}', 'permissions'],
  ]) {
    const { status, body } = await put('p', source);
    expect([status, JSON.stringify(body)]).toEqual([422, expect.stringContaining(cause)]);
  }
  await expect(bot.ship({ plugins: ['p'] })).rejects.toThrow('unknown_plugin');
});

test('a bundle pins the version, and the trace names it', async () => {
  const id = '售后/签名';
  const { fingerprint } = await ok(put(id, EXAMPLE_PLUGIN_SOURCE));
  const prompt = { id: 'signed', plugins: [{ use: id, settings: { signature: '小店' } }] };
  const say = await bot.ship(prompt);
  const { content, requestId } = await say('hi');
  expect(content).toBe('re: hi\n小店');
  expect((await say('/unknown')).content).toContain('re: /unknown');
  await expect
    .poll(async () => JSON.stringify((await reins.admin.get(`/turns/${requestId}`)).body))
    .toContain(`${id}@${fingerprint.slice(0, 12)}`);

  await ok(put(id, EXAMPLE_PLUGIN_SOURCE.replace('21:00', '18:00')));
  expect((await say('/hours')).content).toBe('9:00 - 21:00');
  await bot.ship(prompt);
  await ok(reins.admin.delete(`/plugins/${encodeURIComponent(id)}`));
  expect((await say('／hours')).content).toBe('9:00 - 18:00');
});

test('a plugin has only what it declared, and remembers nothing', async () => {
  const code = `let calls = 0;
    export const commands = {
      look: (given) => ({ reply: JSON.stringify([Object.keys(given), ++calls, ['process', 'require', 'fetch', 'std', 'os'].filter((name) => name in globalThis)]) }),
      call: (_, reins) => reins.call('shop', {}),
    };
    export const beforeModel = () => ({ reply: 'mine' });`;
  const say = await using('bare', {}, code);
  for (const _ of [1, 2])
    expect(JSON.parse((await say('/look', { facts: { vip: true } })).content)).toEqual([
      ['text', 'settings', 'prompt', 'environment'],
      1,
      [],
    ]);
  await expect(say('/call')).rejects.toThrow('has not declared');
  await expect(say('hi')).rejects.toThrow('reply:write');
  expect(shop.events).toEqual([]);
});

test('time, memory and stack are limited, and the next call is unharmed', async () => {
  const code = `const deep = () => deep() + 1;
    export const commands = {
      spin() { for (;;) try { for (;;); } catch {} },
      stick() { 'a'.repeat(4e6).indexOf('a'.repeat(2e6) + 'b'); },
      grow() { const kept = []; for (;;) kept.push(new ArrayBuffer(1e6)); },
      deep, wait: () => new Promise(() => {}), fine: () => ({ reply: 'fine' }),
    };`;
  const say = await using('greedy', { timeout_ms: 400 }, code);
  for (const [command, cause] of [
    ['/spin', '400 ms'],
    ['/stick', '400 ms'],
    ['/grow', '32 MB'],
    ['/deep', 'stack'],
    ['/wait', 'never settles'],
  ]) {
    await expect(say(command)).rejects.toMatchObject({
      status: 502,
      code: 'plugin_failed',
      message: expect.stringContaining(cause),
    });
    expect((await say('/fine')).content).toBe('fine');
  }
  const tolerant = await bot.ship({ plugins: [{ use: 'greedy', on_failure: 'skip' }] });
  expect((await tolerant('/wait')).content).toBe('re: /wait');
});

test('hooks add a note and gate actions, and a plugin runs an action of its own', async () => {
  const manifest = { permissions: ['facts:read', 'reply:write', 'actions:gate'], webhooks: ['shop'] };
  const code = `export const beforeModel = ({ facts }) => ({ note: 'Tier: ' + facts.tier });
    export const beforeAction = ({ args }) => (args.amount > 100 ? { refuse: 'too much' } : undefined);
    export const afterAction = ({ result }) => ({ result: { ...result, seen: true } });
    export const actions = {
      async credit({ args }, reins) {
        const code = Math.random();
        const { balance } = await reins.call('shop', { code, ...args });
        await reins.call('shop', { code, balance });
        return { balance };
      },
    };`;
  const say = await using('wallet', manifest, code, { actions: [{ name: 'credit', plugin: 'wallet' }] });
  shop.answer(() => ({ body: { balance: 42 } }));
  expect(JSON.parse((await say('do credit {"amount":500}', { facts: { tier: 'gold' } })).content)).toMatchObject({
    reason: 'plugin',
    detail: 'too much',
  });
  expect(JSON.stringify(bot.model.requests.at(-1).messages)).toContain('Tier: gold');
  expect(JSON.parse((await say('do credit {"amount":5}')).content).result).toEqual({ balance: 42, seen: true });
  const { code: chosen } = shop.events[0].data;
  expect(shop.events.map(({ type, data }) => [type, data])).toEqual([
    ['plugin.action', { code: chosen, amount: 5 }],
    ['plugin.action', { code: chosen, balance: 42 }],
  ]);
});
