import { afterAll, beforeAll, expect, test } from 'vitest';
import { HOUR_MS } from '@/lib/domain/time';
import { seatCommittee } from '../support/committee.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins, admin, committee;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  committee = await seatCommittee(reins);
  await ok(
    admin.patch('/environments/production', {
      policy: { sandbox: 'optional', signatures: { business: 1, engineer: 0 }, canary: null },
    }),
  );
});
afterAll(() => reins.stop());

const promptOf = (id, content, more = {}) => ({
  id,
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content }],
  ...more,
});
const open = (prompt, environment = 'staging') => ok(admin.post('/releases', { prompt, environment }));
const warns = async (prompt) => (await open(prompt)).warnings.some(({ code }) => code === 'rolled_back_before');
const rollBack = ({ id }) => ok(admin.post(`/releases/${id}/rollback`));
async function vote({ id }, answer) {
  for (const seat of ['architecture', 'product', 'legal', 'service'])
    await committee[seat].post(`/motions/${id}/votes`, { vote: answer, reason: 'Read it' });
}

test('the warning about a rolled-back edit lasts as long as the edit does', async () => {
  await ship(admin, promptOf('tone', 'Be kind.'));
  await rollBack(await ship(admin, promptOf('tone', 'Be kind. Use emoji.')));
  const seen = [];
  for (const content of [
    'Be kind. Use emoji. Greet.',
    'Be kind. Greet.',
    'Be kind. Greet. Thank.',
    'Use emoji. Be kind.',
  ]) {
    await savePrompt(admin, promptOf('tone', content));
    seen.push(await warns('tone'));
  }
  expect(seen).toEqual([true, false, false, true]);
});

test('so does the one about a rolled-back row', async () => {
  const save = (...outputs) =>
    saveCorpus(
      admin,
      'answers',
      outputs.map((output, at) => ({ input: `问题 ${at}`, output })),
    );
  const prompt = promptOf('shop', '你是客服。', { examples: 'answers' });
  await save('七天可退', '包邮');
  await ship(admin, prompt);
  await save('不能退', '包邮');
  await rollBack(await ship(admin, prompt));
  await save('不能退', '满百包邮');
  expect(await warns('shop')).toBe(true);
  await save('七天可退', '满百包邮');
  expect(await warns('shop')).toBe(false);
});

test('a vote before the signatures is booked to the committee', async () => {
  await savePrompt(admin, promptOf('voted', 'Be kind.'));
  const { id } = await open('voted', 'production');
  await vote(await ok(admin.post('/motions/admission', { release: id })), 'for');
  const business = await reins.as('business');
  const { digest } = await ok(business.get(`/releases/${id}`));
  await ok(business.post(`/releases/${id}/signatures`, { as: 'business', digest }));
  await ok(admin.post(`/releases/${id}/start`));
  const ago = (hours) => new Date(Date.now() - hours * HOUR_MS);
  await reins.sql(`UPDATE "Release" SET "openedAt" = $2 WHERE id = $1`, [id, ago(50)]);
  await reins.sql(`UPDATE "Motion" SET "openedAt" = $1, "decidedAt" = $2`, [ago(49), ago(2)]);
  const { mean } = await ok(admin.get('/lead-time'));
  expect([mean.waiting, mean.signing].map((ms) => Math.round(ms / HOUR_MS))).toEqual([48, 2]);
});

test("the audit log gives Reins's own reasons in the reader's language", async () => {
  await vote(await ok(admin.post('/motions/policy', { environment: 'staging', policy: { quality: 'block' } })), 'for');
  await savePrompt(admin, promptOf('urgent', 'Be quick.'));
  const { id, digest } = await open('urgent', 'production');
  const { motions } = await ok(admin.post(`/releases/${id}/emergency`, { digest, reason: '着急' }));
  await vote(motions[0], 'against');
  const zh = { 'accept-language': 'zh-CN' };
  const own = (await ok(admin.get('/audit?limit=200', zh))).items.filter(
    ({ actorName, reason }) => !actorName && reason,
  );
  expect(own.map(({ action }) => action)).toEqual(
    expect.arrayContaining(['environment.changed', 'version.withdrawn', 'release.rolled_back']),
  );
  expect(own.filter(({ reason }) => /[a-z]/.test(reason))).toEqual([]);
  expect(String(await ok(admin.get('/audit/export', zh)))).toMatch(/version:\w+,依据委员会/);
});
