import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { placesHolding, tablesHolding } from '../support/leftovers.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, upload } from '../support/ship.mjs';

let reins, admin, bot, ask;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  bot = await startBot(reins);
  bot.model.reply('Noted.');
  ask = await bot.ship({ id: 'desk' });
});
afterAll(() => Promise.all([reins.stop(), bot.model.close()]));

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const inputsOf = async (corpus) => (await ok(admin.get(`/corpora/${corpus}/rows`))).items.map(({ input }) => input);
const erase = (user) => ok(admin.post('/privacy/erase', { user }));

/** A corpus of one row, and of more that are made from this customer's turn. The first has her name as its id. */
async function learnFrom(user, ...rows) {
  await saveCorpus(admin, user, [{ input: '几点开门', output: '九点开门😊，欢迎光临小店' }]);
  const { requestId } = await ask(rows[0].input, { user });
  const add = rows.map((cells, at) => ({ _id: user + (at || ''), cells, requestId }));
  await ok(admin.patch(`/corpora/${user}/rows`, { add }));
}

test('a row is found in replies that changed or dropped its emoji, and a shared answer stays', async () => {
  const shared = '九点开门，欢迎光临小店';
  const output = '王小姐可用✅微信 ❌支付宝😊 寄到朝阳区';
  await learnFrom('ann', { input: '怎么付款', output }, { input: '付款时间', output: '九点开门😊，欢迎光临小店' });
  const say = await bot.ship({ id: 'paying', examples: { corpus: 'ann' } });
  for (const reply of [output, '王小姐可用✓微信 ✗支付宝 寄到朝阳区', '王小姐可用微信 支付宝 寄到朝阳区']) {
    bot.model.reply(`${reply}。${shared}`);
    await say('怎么付款', { user: 'other', conversation: 'paying' });
  }
  bot.model.reply('Noted.');
  await erase('ann');
  expect(await placesHolding(reins, '王小姐|朝阳区')).toEqual([]);
  expect(await reins.sql(`SELECT DISTINCT reply FROM "Turn" WHERE prompt = 'paying'`)).toEqual([
    { reply: `[erased]。${shared}` },
  ]);
});

test('a row leaves comparisons and variant searches whose bundles were never released', async () => {
  await learnFrom('bo', { input: 'Where is my parcel', output: 'At 12 Private Road' });
  const cases = Array.from({ length: 12 }, (_, at) => ({ input: `Where is parcel ${at}`, output: 'On its way' }));
  await saveCorpus(admin, 'cases', cases, 'cases');
  const prompt = { id: 'draft', model: { use: 'practice/nearest' }, examples: { corpus: 'bo' }, cases: 'cases' };
  for (const content of ['One', 'Two']) await savePrompt(admin, { ...prompt, messages: [{ role: 'system', content }] });
  const compared = await ok(admin.post('/comparisons', { prompt: 'draft', from: 1, to: 2, judge: false }));
  const search = await ok(admin.post('/prompts/draft/variants', { goal: 'Shorter', count: 2 }));
  for (const path of [`/comparisons/${compared.id}`, `/variants/${search.id}`])
    await soon(async () => (await ok(admin.get(path))).state).toBe('finished');
  expect(await tablesHolding(reins, 'Private Road')).toContain('SandboxAnswer');
  await erase('bo');
  expect(await placesHolding(reins, 'Private Road')).toEqual([]);
  await ok(admin.get(`/comparisons/${compared.id}`));
});

test('a working file from before the erasure never brings the row back, however often it is imported', async () => {
  await learnFrom('cy', { input: 'cy-words', output: 'Sorry' });
  const exported = String(await ok(admin.get('/corpora/cy/export?format=csv')));
  await erase('cy');
  for (const input of ['何时开门', '啥时开门', '多久开门']) {
    await ok(upload(admin, 'cy', new File([exported.replace('几点开门', input)], 'working.csv')));
    expect(await inputsOf('cy')).toEqual([input]);
  }
  expect(await placesHolding(reins, 'cy-words')).toEqual([]);
});

test("another corpus keeps its own row of the same id, also when a file's copy of it is stored", async () => {
  await learnFrom('di', { input: 'di-words', output: 'Sorry' });
  await saveCorpus(admin, 'own', [{ _id: 'di', input: 'unrelated', output: 'Kept' }]);
  const exported = String(await ok(admin.get('/corpora/own/export?format=csv')));
  await ok(admin.patch('/corpora/own/rows', { add: [{ cells: { input: 'newer', output: 'Kept' } }] }));
  await ok(upload(admin, 'own', new File([exported.replace('Kept', 'Edited')], 'working.csv')));
  await erase('di');
  expect(await inputsOf('own')).toEqual(['unrelated', 'newer']);
});

test('an erasure that version 0.1 made is finished after the upgrade', async () => {
  await learnFrom('ed', { input: '我要退货 ed-words', output: 'Sorry' });
  const say = await bot.ship({ id: 'returns', examples: { corpus: 'ed' } });
  const { requestId } = await say('我要退货', { user: 'other' });
  await ok(admin.get(`/turns/${requestId}`));
  // What that version left: a tombstone in the corpus, and no word of whose row it was.
  await reins.sql(`INSERT INTO "CorpusPage" SELECT project, 'stray', fingerprint, size, ids, rows FROM "CorpusPage"
    WHERE rows LIKE '%ed-words%'`);
  await reins.sql(`UPDATE "CorpusPage" SET rows = replace(rows, $1, $2) WHERE key <> 'stray'`, [
    '"我要退货 ed-words","output":"Sorry"',
    '"[erased]","output":"[erased]"',
  ]);
  await reins.sql(`DELETE FROM "Turn" WHERE "user" = 'ed'`);
  await reins.sql(
    `UPDATE "RowOrigin" SET "user" = NULL, "erasedAt" = now(), "isHalfErased" = true WHERE "user" = 'ed'`,
  );
  await soon(() => placesHolding(reins, 'ed-words')).toEqual([
    'CorpusPage',
    'Turn',
    expect.stringMatching(/^snapshot/),
  ]);
  await reins.restart('SIGTERM');
  await soon(() => placesHolding(reins, 'ed-words')).toEqual([]);
  await soon(() => reins.sql(`SELECT FROM "RowOrigin" WHERE "isHalfErased"`)).toEqual([]);
  await ok(admin.get(`/turns/${requestId}`));
});
