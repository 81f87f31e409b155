import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startRuntime } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';
import { until } from '../support/until.mjs';

let runtime;
let admin;
beforeAll(async () => {
  runtime = await startRuntime();
  admin = runtime.reins.admin;
});
afterAll(() => runtime.stop());

async function contradicted(id) {
  await saveCorpus(
    admin,
    id,
    Array.from({ length: 60 }, (_, at) => ({ input: `问题${at}`, output: `回答${at}${at < 50 ? '😊' : ''}` })),
  );
  const messages = [{ role: 'system', content: 'Help.' }];
  await savePrompt(admin, { id, model: { use: 'main/mock' }, messages, examples: id, style: { emoji_share: 0.3 } });
  return `/corpora/${encodeURIComponent(id)}`;
}
const open = (prompt) => ok(admin.post('/releases', { prompt, environment: 'production' }));
const isBlocked = ({ blockers }) => blockers.some(({ code }) => code === 'quality');

test('a finding blocks a release until its fix is saved, and clears while the fix is still a draft', async () => {
  const corpus = await contradicted('售后/示例');
  const { findings } = await ok(admin.post(`${corpus}/quality`, {}, { 'accept-language': 'zh' }));
  expect(findings).toMatchObject([
    { severity: 'block', count: 50, message: '60 条示例中有 50 条带表情，而提示词只允许 30%' },
  ]);
  expect(isBlocked(await open('售后/示例'))).toBe(true);

  const edits = await ok(admin.post(`${corpus}/quality/fix`, { check: 'emoji' }));
  expect((await ok(admin.post(`${corpus}/quality`, { edits }))).findings).toEqual([]);
  expect((await ok(admin.post(`${corpus}/quality`))).findings).toHaveLength(1);
  await ok(admin.patch(`${corpus}/rows`, { base: 1, ...edits }));
  expect(isBlocked(await open('售后/示例'))).toBe(false);
});

test('a waiver needs a reason and an editor, shows to signers, changes what they sign, and can be taken back', async () => {
  const corpus = await contradicted('__proto__');
  const release = await open('__proto__');
  const waiver = { check: 'emoji', reason: '春节活动' };
  const viewer = await runtime.reins.as('viewer');
  expect((await viewer.post(`${corpus}/waivers`, waiver)).status).toBe(403);
  expect((await admin.post(`${corpus}/waivers`, { ...waiver, reason: ' ' })).status).toBe(422);
  expect((await admin.post(`${corpus}/waivers`, { ...waiver, check: 'empty' })).status).toBe(409);

  const { id } = await ok(admin.post(`${corpus}/waivers`, waiver));
  expect(await ok(viewer.get(`/bundles/${release.bundle}/quality`))).toMatchObject({
    findings: [],
    waivers: [{ ...waiver, count: 50 }],
  });
  const waived = await ok(admin.get(`/releases/${release.id}`));
  expect(isBlocked(waived)).toBe(false);
  expect(waived.digest).not.toBe(release.digest);

  await ok(admin.delete(`${corpus}/waivers/${id}`));
  expect(isBlocked(await ok(admin.get(`/releases/${release.id}`)))).toBe(true);
});

test('whoever waives a finding has changed the release, so their signature is not the independent one', async () => {
  const corpus = await contradicted('waived');
  const engineer = await runtime.reins.as('engineer');
  await ok(engineer.post(`${corpus}/waivers`, { check: 'emoji', reason: 'A holiday' }));
  expect((await open('waived')).authors.map(({ id }) => id)).toContain(engineer.id);
});

const FAQ = [
  { input: 'Can I get a refund?', output: 'Within seven days.' },
  { input: 'When does it ship?', output: 'On Monday.' },
  { input: 'Do you give invoices?', output: 'Yes.' },
];

test('trying a question sees unsaved rows', async () => {
  await saveCorpus(admin, 'faq', FAQ, 'knowledge');
  const edits = { add: [{ _id: 'new', cells: { input: '运费谁承担', output: '我们' } }] };
  expect((await ok(admin.post('/corpora/faq/search', { question: '运费' }))).items).toEqual([]);
  expect((await ok(admin.post('/corpora/faq/search', { question: '运费', edits }))).items).toMatchObject([
    { _id: 'new', number: 4 },
  ]);
});

test('embeddings are computed in the background, once for each text, and a failure leaves matching by words', async () => {
  const { mock, release, render } = runtime;
  const topics = [/refund|退钱/, /ship/, /invoice/, /warranty|保修/];
  const embed = (text) => [...topics.map((topic) => Number(topic.test(text))), 0.5];
  mock.reply(({ input }) => ({
    chunks: [JSON.stringify({ data: input.map((text, index) => ({ index, embedding: embed(text) })) })],
  }));
  const shown = async (question) => JSON.stringify((await render('hybrid', question)).messages);
  const eventually = (question, answer) =>
    vi.waitFor(async () => expect(await shown(question)).toContain(answer), { timeout: 30_000, interval: 200 });
  const publish = async (rows) => {
    await saveCorpus(admin, 'facts', rows, 'knowledge');
    await release('hybrid', { knowledge: { corpus: 'facts', embeddings: 'main/embedder' } });
  };

  await publish(FAQ);
  await eventually('能退钱吗', 'Within seven days.');
  expect(await shown('能退钱吗')).not.toContain('On Monday.');
  await publish([...FAQ, { input: 'Is there a warranty?', output: 'For a year.' }]);
  await eventually('有保修吗', 'For a year.');
  expect(mock.requests.flatMap(({ input }) => input).filter((text) => text === FAQ[0].input)).toHaveLength(1);
  expect(await ok(admin.post('/corpora/facts/search', { question: '能退钱吗' }))).toMatchObject({
    items: [{ number: 1 }],
    embeddings: { state: 'used' },
  });

  await ok(admin.patch('/models/main%2Fembedder', { price: { input: 1_000_000, output: 0 } }));
  await ok(admin.patch('/models/main%2Fmock', { price: { input: 0, output: 0 } }));
  const limited = await runtime.reins.key({ limits: { spendPerDay: 1 } });
  const turn = { model: 'hybrid', messages: [{ role: 'user', content: 'An invoice?' }] };
  await ok(limited.post('/v1/render', turn));
  expect((await limited.post('/v1/chat/completions', turn)).status).toBe(429);

  mock.reply({ status: 500 });
  expect(await shown('ship date?')).toContain('On Monday.');
  expect((await ok(admin.post('/corpora/facts/search', { question: 'ship' }))).embeddings).toMatchObject({
    state: 'failed',
    note: { en: expect.stringContaining('HTTP 500') },
  });
});

test('a sandbox run waits for the embeddings, and says when their model fails', async () => {
  const embed = (text, index) => ({
    index,
    embedding: [Number(/refund|退钱/.test(text)), Number(/ship/.test(text)), 0.5],
  });
  runtime.mock.reply(({ model, input, messages }) => {
    if (model === 'missing') return { status: 404 };
    if (input) return { chunks: [JSON.stringify({ data: input.map(embed) })] };
    return JSON.stringify(messages).includes('seven days') ? 'In seven days.' : 'No idea.';
  });
  await saveCorpus(admin, 'awaited', FAQ);
  await saveCorpus(admin, 'awaited-cases', [{ input: '能退钱吗', output: '', contains: 'seven days' }], 'cases');
  async function reportWith(embeddings) {
    const messages = [{ role: 'system', content: 'Help' }];
    const examples = { corpus: 'awaited', embeddings };
    await savePrompt(admin, {
      id: 'awaited',
      model: { use: 'main/chat' },
      messages,
      examples,
      cases: 'awaited-cases',
    });
    const { id } = await ok(admin.post('/releases', { prompt: 'awaited', environment: 'staging' }));
    await ok(admin.post(`/releases/${id}/sandbox`, { judge: false }));
    await until('the report', async () => (await ok(admin.get(`/releases/${id}`))).sandbox.report);
    return ok(admin.get(`/releases/${id}/sandbox`));
  }
  expect(await reportWith('main/awaited')).toMatchObject({ candidate: { passed: 1 }, modelNotes: [] });
  const { candidate, modelNotes } = await reportWith('main/missing');
  expect([candidate.passed, JSON.stringify(modelNotes)]).toEqual([0, expect.stringContaining('by words alone')]);
});

test('a row or a message that the server refuses costs no other its meaning', async () => {
  const { mock, release } = runtime;
  let topics = [/refund|退钱/, /invoice|发票/];
  const embed = (text, index) => ({ index, embedding: [...topics.map((topic) => Number(topic.test(text))), 0.5] });
  mock.reply(({ input }) => {
    if (input.some((text) => text.length > 300)) return { status: 500 };
    if (input.length > 32 || input.some((text) => text.includes('forbidden'))) return { status: 400 };
    return { chunks: [JSON.stringify({ data: input.map(embed) })] };
  });
  const rows = [
    { input: '', output: `Ask for an invoice. ${'Terms apply. '.repeat(200)}` },
    { input: 'A forbidden question', output: 'No.' },
    { input: 'Can I have a refund?', output: 'Yes.' },
  ];
  await saveCorpus(admin, 'limited', rows, 'knowledge');
  await release('limited', { knowledge: { corpus: 'limited', embeddings: 'main/limited' } });
  const ask = (question) => ok(admin.post('/corpora/limited/search', { question }));
  await expect
    .poll(() => ask('发票'), { timeout: 30_000, interval: 200 })
    .toMatchObject({
      items: [{ number: 1 }],
      embeddings: { state: 'used', note: { en: expect.any(String) } },
    });
  expect(await ask('forbidden question')).toMatchObject({ items: [{ number: 2 }], embeddings: { state: 'failed' } });
  expect(await ask('退钱'.repeat(500))).toMatchObject({ items: [{ number: 3 }], embeddings: { state: 'used' } });

  topics = [...topics, /other/];
  expect((await ask('退钱吗')).embeddings).toMatchObject({
    state: 'failed',
    note: { en: expect.stringContaining('no longer the model') },
  });
});
