import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins, admin, mock, app;
const promptOf = (id, content = 'Answer.', more = {}) => ({
  id,
  model: { use: 'mock/m' },
  messages: [{ role: 'system', content }],
  ...more,
});
const get = (path, query = {}) => ok(admin.get(`${path}?${new URLSearchParams(query)}`));
const at = (id) => `/prompts/${encodeURIComponent(id)}`;
async function ask(model, content = 'hello') {
  const reply = await app.post('/v1/chat/completions', { model, messages: [{ role: 'user', content }] });
  expect(reply.status).toBe(200);
  return reply.headers.get('x-request-id');
}
const until = (read) => expect.poll(read, { timeout: 30_000 });
const serving = (model, { bundle }) =>
  until(async () => (await app.get(`/v1/bundles/${encodeURIComponent(model)}`)).headers.get('etag')).toContain(bundle);

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  admin = reins.admin;
  mock.reply(({ messages }) => (JSON.stringify([messages]).includes('Polite') ? 'Please wait' : 'Wait'));
  await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'key' }));
  app = await reins.key();
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

test('a save shows what it affects, and those left behind are released in one step', async () => {
  await saveCorpus(admin, '__proto__', [{ input: 'a', output: 'b' }]);
  await savePrompt(admin, promptOf('tone', 'Be kind.'));
  await ship(
    admin,
    promptOf('售后/退款', '{% include "tone" %}', { tags: ['refund'], examples: { corpus: '__proto__' } }),
  );
  const routing_rules = [{ condition: 'input.refund == true', tags: ['refund'] }];
  await ship(admin, promptOf('front', 'Hi', { routing_rules, model: { use: 'mock/m', fallback: ['mock/b'] } }));

  const { edges } = await get('/dependencies', { environment: 'staging' });
  expect(edges.map(({ from, kind, to }) => `${from} ${kind} ${to}`)).toEqual(
    expect.arrayContaining([
      'prompt:front route prompt:售后/退款',
      'prompt:front model model:mock/b',
      'prompt:售后/退款 fragment prompt:tone',
      'prompt:售后/退款 corpus corpus:__proto__',
    ]),
  );
  const impact = await ok(admin.post('/impact', { corpus: '__proto__', environment: 'staging' }));
  expect(impact.prompts.map(({ id, status }) => `${id} ${status}`).sort()).toEqual(['front live', '售后/退款 live']);
  expect(impact.routes).toEqual([{ from: 'front', to: '售后/退款', when: 'input.refund == true' }]);
  await savePrompt(admin, promptOf('rival'));
  expect((await ok(admin.post('/impact', { prompt: 'rival', tags: ['refund'] }))).routes).toHaveLength(1);
  expect((await admin.post('/impact', {})).status).toBe(422);

  await savePrompt(admin, promptOf('tone', 'Be brief.'));
  const open = () => ok(admin.post('/behind/releases', { prompt: 'tone', environment: 'staging' }));
  const { items } = await open();
  expect(items.map(({ prompt, release }) => [prompt, typeof release]).sort()).toEqual([
    ['front', 'string'],
    ['售后/退款', 'string'],
  ]);
  expect((await open()).items).toEqual([]);
});

test('any moment, a reply and a row lead to what served them, and a release becomes a write-up', async () => {
  await saveCorpus(admin, 'faq', [{ input: 'refund policy', output: 'seven days' }], 'knowledge');
  const knowledge = { corpus: 'faq' };
  const before = new Date().toISOString();
  const first = await ship(admin, promptOf('shop', 'One', { knowledge }));
  const second = await ship(admin, promptOf('shop', 'Two', { knowledge }));
  await serving('shop', second);
  const requestId = await ask('shop', 'refund policy');
  await ok(admin.post(`/releases/${second.id}/rollback`, { reason: '回复太生硬' }));
  await ok(admin.post('/prompts/shop/restore', { revision: 1, base: 2 }));

  const releaseAt = async (query) =>
    (await get('/moment', { environment: 'staging', prompt: 'shop', ...query })).release;
  expect(await releaseAt({ at: before })).toBeNull();
  expect(await releaseAt({ at: second.openedAt })).toBe(first.id);
  expect(await releaseAt({ requestId })).toBe(second.id);
  expect(await releaseAt({})).toBe(first.id);
  const stranger = await reins.key({ scope: 'deploy', environment: 'production' });
  expect((await stranger.get(`/moment?requestId=${requestId}`)).status).toBe(403);

  const { revisions, releases } = await get('/prompts/shop/lineage');
  expect(revisions[0]).toMatchObject({ number: 3, parent: 2, restores: 1 });
  expect(releases[0]).toMatchObject({ revision: 2, state: 'rolled_back', returnedTo: first.id });

  const [{ _id }] = (await get('/corpora/faq/rows')).items;
  const served = await get(`/corpora/faq/rows/${_id}/served`);
  expect(served.periods.map(({ release }) => release)).toEqual([first.id, second.id, first.id]);
  expect(served).toMatchObject({ turns: [{ requestId }], before: null });

  const written = await ok(admin.post('/write-ups', { release: second.id, lesson: '100% ＴＯＮＥ' }));
  expect(written).toMatchObject({ layer: 'prompt', symptom: '回复太生硬', diff: expect.stringContaining('shop') });
  expect(written.result).toContain('Rolled back');
  const found = async (q) => (await get('/write-ups', { q })).items.length;
  expect([await found('生硬 tone'), await found('1%0')]).toEqual([1, 0]);
  const change = () => admin.patch(`/write-ups/${written.id}`, { base: 1, lesson: 'softer' });
  expect([(await change()).status, (await change()).status, await found('softer')]).toEqual([200, 409, 1]);

  await reins.sql(`UPDATE "PromptRevision" SET "createdAt" = "createdAt" - interval '2 days' WHERE prompt = 'shop'`);
  const { count, latest } = await get('/lead-time', { environment: 'staging', prompt: 'shop' });
  expect([count, ...latest.map(({ stages }) => Math.round(stages.editing / 86_400_000))]).toEqual([2, 2, 2]);
});

test('an incident becomes a write-up', async () => {
  const live = await ship(admin, promptOf('noisy'));
  await serving('noisy', live);
  await ask('noisy');
  await reins.sql(
    `INSERT INTO "Alert" (id, project, rule, environment, subject, title, body, link, "startedAt", "lastSeenAt", "recoveredAt")
     VALUES ('incident', 'default', 'emoji', 'staging', 'noisy', $1, $1, '/', now(), now(), now() + interval '5 minutes')`,
    [{ en: 'Emoji rose', zh: '表情变多' }],
  );
  expect(await get('/write-up-draft', { alert: 'incident' })).toMatchObject({
    symptom: 'Emoji rose',
    releaseId: live.id,
    result: expect.stringContaining('Recovered after 5 min'),
  });
});

test('an upgrade report runs any two versions on the same cases, beside their live figures', async () => {
  const cases = Array.from({ length: 12 }, (_, number) => ({ input: `order ${number}`, regex: '^Please' }));
  await saveCorpus(admin, 'cases', cases, 'cases');
  await serving('desk', await ship(admin, promptOf('desk', 'Curt', { cases: 'cases' })));
  await ask('desk');
  await savePrompt(admin, promptOf('desk', 'Polite', { cases: 'cases' }));
  const asked = { prompt: 'desk', environment: 'staging', judge: false };
  expect((await admin.post('/comparisons', { ...asked, from: 1, to: 1 })).body.code).toBe('same_bundle');
  const { id } = await ok(admin.post('/comparisons', { ...asked, from: 1, to: 2 }));
  await until(async () => (await get(`/comparisons/${id}`)).state).toBe('finished');
  expect(await get(`/comparisons/${id}`)).toMatchObject({
    report: { cases: 12, conversations: 1, better: 12, worse: 0 },
    changes: [{ id: 'desk' }],
    traffic: { fromTurns: 1, toTurns: 0 },
  });
  const { replies } = await ok((await reins.as('committee')).get(`/comparisons/${id}`));
  expect(replies.map(({ source }) => source)).toEqual(cases.map(() => 'case'));
});

test('an unused prompt is announced, archived and brought back, but never while something live needs it', async () => {
  await savePrompt(admin, promptOf('old/part'));
  await savePrompt(admin, promptOf('old/idle'));
  await serving('old/user', await ship(admin, promptOf('old/user', '{% include "old/part" %}')));
  const age = async (days) => {
    const back = (...columns) => columns.map((name) => `"${name}" = "${name}" - interval '${days} days'`).join();
    await reins.sql(`UPDATE "Prompt" SET ${back('updatedAt')} WHERE id LIKE 'old/%'`);
    await reins.sql(`UPDATE "Release" SET ${back('openedAt', 'startedAt', 'liveAt')} WHERE prompt LIKE 'old/%'`);
    await reins.sql(`UPDATE "Retirement" SET ${back('noticedAt', 'keptAt')} WHERE prompt LIKE 'old/%'`);
    const { items } = await ok(admin.post('/retirements/check'));
    return items.map(({ prompt, state }) => `${prompt} ${state}`);
  };
  await ok(admin.put('/webhooks/chat', { kind: 'signed', url: mock.url, topics: ['releases'] }));
  expect(await age(89)).toEqual([]);
  expect(await age(1)).toEqual(['old/idle noticed', 'old/user noticed']);
  expect(await reins.sql(`SELECT FROM "Notice" WHERE kind = 'prompt.retirement_noticed'`)).toHaveLength(2);
  expect(await age(30)).toEqual(['old/idle archived', 'old/user archived']);
  expect((await get('/prompts')).items.map(({ id }) => id)).not.toContain('old/idle');
  await expect(savePrompt(admin, promptOf('old/idle', 'New'))).rejects.toThrow('prompt_archived');
  expect((await admin.post('/releases', { prompt: 'old/idle', environment: 'staging' })).status).toBe(409);

  await ask('old/user');
  await ok(admin.post(`${at('old/idle')}/keep`));
  expect(await age(0)).toEqual([]);
  await reins.sql(`DELETE FROM "Rollup" WHERE prompt = 'old/user'`);
  expect(await age(45)).toEqual([]);
  await savePrompt(admin, promptOf('old/idle', 'New'));
});
