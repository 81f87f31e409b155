import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { obedient, startBot } from '../support/bot.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let bot;
let say;
let urls;
beforeAll(async () => {
  reins = await startReins();
  bot = await startBot(reins);
  say = await bot.ship({ actions: [{ name: 'quote', once_per: 'conversation' }, { name: 'ping' }] });
  urls = [reins.url, (await reins.replica()).url];
});
beforeEach(() => bot.model.reply(obedient));
afterAll(() => Promise.all([reins.stop(), bot.model.close()]));

const lastSent = () => bot.model.requests.at(-1).messages.filter(({ role }) => role !== 'system');
const heard = () => lastSent().map(({ content }) => content);
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const logOf = async (id) =>
  (await ok(reins.admin.get(`/conversations/${encodeURIComponent(id)}/events?environment=staging`))).items.reverse();

test('a conversation moves between replicas, with any id and any text', async () => {
  const conversation = '售后/a%2Fb';
  const said = ['在吗', 'NUL \0 and half \ud83d', '{"a":"\\"}', 'last'];
  for (const [index, text] of said.entries()) await say(text, { conversation, url: urls[index % 2] });
  expect(heard().filter((_, index) => index % 2 === 0)).toEqual(said);
  expect((await logOf(conversation))[0].messages).toEqual([
    { speaker: 'customer', source: 'raw', text: '在吗' },
    { speaker: 'bot', source: 'raw', text: 're: 在吗' },
  ]);
});

test("one user's conversation is not another's", async () => {
  await say('my secret', { user: 'ann', conversation: '1' });
  for (const user of ['bob', undefined]) {
    await say('hello', { user, conversation: '1' });
    expect(heard()).toEqual(['hello']);
  }
});

test('20 racing turns on two replicas are all logged whole, and yield one action', async () => {
  const replies = await times(20, (index) => say(`${index}\ndo quote`, { conversation: 'race', url: urls[index % 2] }));
  expect(replies.filter(({ tool_calls }) => tool_calls?.length)).toHaveLength(1);
  const log = await logOf('race');
  expect(log.map(({ position }) => position)).toEqual(Array.from({ length: 21 }, (_, index) => index + 1));
  expect(log.filter(({ kind }) => kind === 'action')).toMatchObject([{ name: 'quote' }]);
  expect(new Set(log.flatMap(({ messages }) => messages?.[0].text ?? [])).size).toBe(20);

  await say('and now?', { conversation: 'race' });
  for (const [index, { tool_calls }] of lastSent().entries())
    if (tool_calls) expect(lastSent()[index + 1].tool_call_id).toBe(tool_calls[0].id);
});

test('a failed turn leaves nothing', async () => {
  bot.model.reply({ status: 500 });
  await expect(say('lost', { conversation: 'failed' })).rejects.toThrow();
  bot.model.reply(obedient);
  await say('again', { conversation: 'failed' });
  expect(heard()).toEqual(['again']);
});

test('after its idle hours a conversation ends, and its claims with it', async () => {
  const ask = (url) => say('do quote', { conversation: 'idle', url });
  const age = (hours) =>
    reins.sql(`UPDATE "Conversation" SET "lastAt" = now() - $1 * interval '1 hour' WHERE name = 'idle'`, [hours]);
  expect((await ask()).tool_calls).toHaveLength(1);
  await age(23);
  expect((await ask()).content).toContain('already_done');
  await age(25);
  const replies = await times(6, (index) => ask(urls[index % 2]));
  expect(replies.filter(({ tool_calls }) => tool_calls?.length)).toHaveLength(1);
  await age(25);
  await say('hello', { conversation: 'idle' });
  expect(heard()).toEqual(['hello']);
});

test('duplicates of an Idempotency-Key share one turn, on any replica', async () => {
  bot.model.reply((body) => ({ ...obedient(body), afterMs: 100 }));
  const before = bot.model.requests.length;
  const options = { conversation: 'retry', idempotencyKey: 'k1' };
  const replies = await times(10, (index) => say('do ping', { ...options, url: urls[index % 2] }));
  expect(new Set(replies.map(({ tool_calls }) => tool_calls[0].id)).size).toBe(1);
  expect(bot.model.requests.length - before).toBe(1);
  expect((await logOf('retry')).map(({ kind }) => kind)).toEqual(['action', 'turn']);

  const reused = { status: 422, code: 'idempotency_key_reused' };
  await expect(say('another', options)).rejects.toMatchObject(reused);
  await expect(say('do ping', { ...options, user: 'eve' })).rejects.toMatchObject(reused);
});

test('a failure is not stored under its key', async () => {
  bot.model.reply({ status: 500 });
  await expect(say('hi', { idempotencyKey: 'k2' })).rejects.toThrow();
  bot.model.reply(obedient);
  expect((await say('hi', { idempotencyKey: 'k2' })).content).toBe('re: hi');
});

test('an action is refused when its claim cannot be stored', async () => {
  await reins.sql('ALTER TABLE "Action" ADD CONSTRAINT broken CHECK (false) NOT VALID');
  const reply = await say('do ping').finally(() => reins.sql('ALTER TABLE "Action" DROP CONSTRAINT broken'));
  expect(reply.tool_calls).toBeUndefined();
  expect(reply.content).toContain('no_database');
});
