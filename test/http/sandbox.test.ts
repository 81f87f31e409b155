import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins;
let mock;
let admin;

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  admin = reins.admin;
  await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'key' }));
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

const promptOf = (id, content, more = {}) => ({
  id,
  model: { use: 'mock/m', retries: 0 },
  messages: [{ role: 'system', content }],
  ...more,
});
const numbered = (length, row) => Array.from({ length }, (_, at) => row(at));
const isJudge = ({ messages }) => messages[0].content.startsWith('You grade');
const questionOf = ({ messages }) => messages.at(-1).content;
const statusOf = async (path) => (await ok(admin.get(path))).sandbox;
const PATIENTLY = { timeout: 60_000, interval: 50 };

async function propose(prompt) {
  await savePrompt(admin, prompt);
  return `/releases/${(await ok(admin.post('/releases', { prompt: prompt.id, environment: 'staging' }))).id}`;
}
async function reportOf(path) {
  await expect.poll(async () => (await statusOf(path)).running, PATIENTLY).toBeNull();
  return ok(admin.get(`${path}/sandbox`));
}
async function run(path, options) {
  await ok(admin.post(`${path}/sandbox`, options));
  return reportOf(path);
}

test('cases carry their history, values and expected actions, and the judge reads their rubric', async () => {
  const history = JSON.stringify([
    { role: 'user', content: '型号 A7' },
    { role: 'assistant', content: '好的' },
  ]);
  const rows = [
    { input: 'multi', history, contains: 'A7\n宁波', 'input.city': '宁波' },
    { input: 'quote', action: 'send_quote', 'facts.exists': 'TRUE' },
    { input: 'quote', action: 'send_quote' },
    { input: 'quote', 期望动作: '无', 'facts.exists': '是' },
    { input: 'sorry', rubric: 'It apologises' },
    { input: 'down', output: '' },
    { input: 'broken', regex: '(' },
  ];
  await saveCorpus(admin, 'kinds', rows, 'cases');
  mock.reply((body) => {
    if (isJudge(body)) return JSON.stringify({ unsupported: false, quality: 4, met: false, reason: 'No apology' });
    if (questionOf(body) === 'down') return { status: 500 };
    if (questionOf(body) === 'quote') return { toolCalls: [{ name: 'send_quote' }] };
    return body.messages.map(({ content }) => content).join(' ');
  });
  const actions = [{ name: 'send_quote', when: ['facts.exists'], once_per: 'conversation' }];
  const report = await run(await propose(promptOf('kinds', '{{ input.city }}', { cases: 'kinds', actions })));
  const found = report.replies
    .sort((a, b) => a.row - b.row)
    .map(({ candidate }) => [candidate.outcome, ...candidate.faults]);
  expect(found).toEqual([
    ['passed'],
    ['passed'],
    ['failed', expect.stringContaining('A gate refused send_quote')],
    ['failed', 'It ran send_quote, which was not expected'],
    ['failed', 'It misses the rubric: No apology'],
    ['could_not_run'],
    ['unchecked', expect.stringContaining('cannot be read')],
  ]);
  expect(report).toMatchObject({ candidate: { passed: 2, couldNotRun: 1 }, live: null, judge: 'mock/m' });
  expect(await reins.sql('SELECT FROM "Turn"')).toEqual([]);
});

test('the practice model cannot judge, so a rubric is not measured and is no pass', async () => {
  await saveCorpus(admin, 'rubric', [{ input: 'hello', rubric: 'It is kind' }], 'cases');
  const report = await run(await propose(promptOf('p', 'Hi', { cases: 'rubric', model: { use: 'practice/nearest' } })));
  expect(report).toMatchObject({ judge: null, candidate: { passed: 0 }, risks: [{ code: 'unchecked' }] });
  expect(report.measures).toContainEqual(expect.objectContaining({ name: 'unsupported', count: 0, candidate: null }));
});

test('a bad change is flagged with its risks, live is asked once, and customers stay out of the report', async () => {
  await saveCorpus(
    admin,
    'returns',
    numbered(10, (at) => ({ input: `q${at}`, output: 'Seven days to return it' })),
    'cases',
  );
  mock.reply((body) => {
    if (isJudge(body))
      return JSON.stringify({ unsupported: JSON.parse(questionOf(body)).reply.includes('year'), quality: 3 });
    return body.messages[0].content === 'old'
      ? 'Seven days to return it'
      : { text: 'A whole year 😊', usage: { prompt_tokens: 20, completion_tokens: 30 } };
  });
  await ship(admin, promptOf('shop', 'old', { cases: 'returns' }));
  const app = await reins.key();
  for (const content of ['secret one', 'secret two']) {
    const call = { model: 'shop', user: 'mei', messages: [{ role: 'user', content }], reins: { conversation: 'c' } };
    await ok(app.post('/v1/chat/completions', call));
  }
  await expect.poll(async () => (await reins.sql('SELECT FROM "Turn"')).length, PATIENTLY).toBe(2);
  await ok(admin.patch('/models/mock%2Fm', { price: { input: 1, output: 2 } }));

  const path = await propose(promptOf('shop', 'new', { cases: 'returns', ratios: { emoji: { max: 0.3 } } }));
  const estimate = await ok(admin.get(`${path}/sandbox/estimate`));
  expect(estimate).toMatchObject({ cases: 10, conversations: 1, calls: 44, reused: 0 });
  expect(estimate.cost).toBeGreaterThan(0);
  const report = await run(path);
  expect(report).toMatchObject({ worse: 10, better: 0, conversations: 1, flags: ['regression'] });
  expect(report.risks.map(({ code }) => code)).toEqual(['drift', 'unsupported', 'ratio_up', 'tokens', 'out_of_range']);
  expect(report.replies.at(-1)).toMatchObject({ source: 'real', question: expect.stringContaining('secret') });

  const viewer = await reins.as('viewer');
  const seen = [viewer.get(`${path}/sandbox`), viewer.get(`${path}/sandbox/replies`)].map(ok);
  const kept = [reins.sql('SELECT report FROM "SandboxRun"'), reins.sql('SELECT * FROM "AuditEvent"')];
  expect(JSON.stringify(await Promise.all([...seen, ...kept]))).not.toContain('secret');

  mock.requests.length = 0;
  expect(await ok(admin.get(`${path}/sandbox/estimate`))).toMatchObject({ calls: 22, reused: 11 });
  expect(await run(path)).toMatchObject({ worse: 10, reused: 11 });
  expect(mock.requests.filter(({ messages }) => messages[0].content === 'old')).toEqual([]);

  const { digest } = await ok(admin.get(path));
  await reins.sql(`DELETE FROM "SandboxCase" WHERE "user" = 'mei'`);
  expect((await ok(admin.get(path))).digest).toBe(digest);
  expect(JSON.stringify(await reportOf(path))).not.toContain('secret');
});

test('one case that breaks every time is flagged, however many improve, and one that broke by chance is not', async () => {
  const rows = numbered(8, (at) => ({ input: `q${at}`, contains: 'right' }));
  await saveCorpus(admin, 'again', rows, 'cases');
  let slips = 2;
  mock.reply((body) => {
    const [version, question] = [body.messages[0].content, questionOf(body)];
    if (version === 'old') return question > 'q5' ? 'wrong' : 'right';
    return question === 'q0' && (version === 'broken' || slips-- > 0) ? 'wrong' : 'right';
  });
  await ship(admin, promptOf('again', 'old', { cases: 'again' }));
  const unlucky = await run(await propose(promptOf('again', 'unlucky', { cases: 'again' })), { judge: false });
  expect(unlucky).toMatchObject({ worse: 1, broken: 0, flags: [] });

  const path = await propose(promptOf('again', 'broken', { cases: 'again' }));
  mock.requests.length = 0;
  expect(await run(path, { judge: false })).toMatchObject({ worse: 1, better: 2, broken: 1, flags: ['regression'] });
  // Five askings of each version, less live's first answer, which is reused.
  expect(mock.requests.filter((body) => questionOf(body) === 'q0')).toHaveLength(9);
  expect((await statusOf(path)).report.flagged).toBe(true);
});

test.each([
  ['fail', { contains: 'right' }, 'failed'],
  ['are misspelt', { contians: 'wrong' }, 'unchecked'],
  ['have a tool message', { contains: 'wrong', history: '[{"role":"tool","content":"42"}]' }, 'unchecked'],
])('a first release whose cases %s is flagged', async (name, cells, outcome) => {
  const id = name.replaceAll(' ', '-');
  await saveCorpus(
    admin,
    id,
    numbered(10, (at) => ({ input: `q${at}`, ...cells })),
    'cases',
  );
  mock.reply(() => 'wrong');
  const report = await run(await propose(promptOf(id, 'Hi', { cases: id })), { judge: false });
  expect(report).toMatchObject({
    candidate: { passed: 0 },
    flags: ['failing'],
    replies: { 0: { candidate: { outcome } } },
  });
});

test.each([
  ['contract', { output_contract: { min_length: 50, fallback: 'Wait' } }, 'failed'],
  ['classifier', { safety_constraints: [{ type: 'classifier' }] }, 'could_not_run'],
])('one bare question that a new %s leaves without an answer is flagged', async (name, fields, outcome) => {
  const id = `bare-${name}`;
  await saveCorpus(admin, id, [{ input: 'Hello' }], 'cases');
  mock.reply(() => 'Hi there');
  await ship(admin, promptOf(id, 'Hi', { cases: id }));
  const report = await run(await propose(promptOf(id, 'Hi', { cases: id, ...fields })), { judge: false });
  expect(report).toMatchObject({ broken: 1, replies: { 0: { candidate: { outcome } } } });
  expect(report.flags).toContain('regression');
});

test("a router's output contract holds for a target that has none", async () => {
  await savePrompt(admin, promptOf('target', 'Hi'));
  const output_contract = { banned_phrases: ['guarantee'], fallback: 'Let me ask a colleague.' };
  await ship(admin, promptOf('router', 'Hi', { output_contract, routing_rules: [{ default: 'target' }] }));
  mock.reply(() => 'We guarantee it');
  const call = { model: 'router', messages: [{ role: 'user', content: 'Does it work?' }] };
  const { choices } = await ok((await reins.key()).post('/v1/chat/completions', call));
  expect(choices[0].message.content).toBe('Let me ask a colleague.');
});

/** A run of 40 cases in which the provider answers 20 and then hangs, with all that it answered stored. */
async function halfway(id) {
  await saveCorpus(
    admin,
    id,
    numbered(40, (at) => ({ input: `q${at}`, output: 'OK' })),
    'cases',
  );
  const path = await propose(promptOf(id, 'Hi', { cases: id }));
  const answered = [];
  const answerUpTo = (most) =>
    mock.reply((body) => {
      if (answered.length >= most) return { end: 'hang' };
      if (/^q\d/.test(questionOf(body))) answered.push(questionOf(body));
      return 'OK';
    });
  mock.requests.length = 0;
  answerUpTo(20);
  await ok(admin.post(`${path}/sandbox`, { judge: false, concurrency: 4 }));
  await expect.poll(async () => (await statusOf(path)).running.done, PATIENTLY).toBe(20);
  await expect.poll(() => mock.requests.length, PATIENTLY).toBe(24);
  answerUpTo(Number.POSITIVE_INFINITY);
  return { path, answered };
}

test('a run that is killed halfway resumes without repeating a finished call', async () => {
  const { path, answered } = await halfway('killed');
  await reins.restart('SIGKILL');
  expect(await reportOf(path)).toMatchObject({ total: 40, candidate: { passed: 40 } });
  expect(answered.toSorted()).toEqual(numbered(40, (at) => `q${at}`).sort());
});

test('a cancelled run hangs up, gives no report, and can be resumed', async () => {
  const { path, answered } = await halfway('cancelled');
  const { sandbox } = await ok(admin.post(`${path}/sandbox/cancel`));
  expect(sandbox).toMatchObject({ running: null, cancelled: { done: 20, total: 40 }, report: null });
  await expect.poll(() => mock.requests.filter(({ hungUp }) => hungUp).length, PATIENTLY).toBe(4);
  await ok(admin.post(`${path}/sandbox/resume`));
  expect((await reportOf(path)).candidate.passed).toBe(40);
  expect(answered).toHaveLength(40);
  expect((await admin.post(`${path}/sandbox/resume`)).status).toBe(409);

  // As a process leaves a run if it dies between the commit and the queue.
  await reins.sql(
    `UPDATE "SandboxRun" SET state = 'running', holder = NULL, "leasedUntil" = now() WHERE "releaseId" = $1`,
    [path.split('/').at(-1)],
  );
  expect((await reportOf(path)).candidate.passed).toBe(40);
});

test('a request for changes stands until its author takes it back', async () => {
  const path = await propose(promptOf('talk', 'Hi'));
  const [mei, bo] = await Promise.all([reins.as('business', 'Mei'), reins.as('engineer')]);
  await ok(bo.post(`${path}/comments`, { text: 'Fine by me' }));
  const { id } = await ok(mei.post(`${path}/comments`, { text: '语气太生硬', asksChanges: true }));
  expect((await statusOf(path)).changesAsked).toEqual(['Mei']);
  expect((await bo.post(`${path}/start`)).body.values.blockers).toMatchObject([{ code: 'changes' }]);
  expect((await bo.post(`${path}/comments/${id}/settle`)).status).toBe(403);
  await ok(mei.post(`${path}/comments/${id}/settle`));
  expect((await ok(bo.get(`${path}/comments`))).items).toMatchObject([{ text: 'Fine by me' }, { open: false }]);
  await ok(bo.post(`${path}/start`));
});

test('variants are screened on some cases and scored on others, and a pick is saved but not released', async () => {
  const rows = numbered(40, (at) => ({ input: `q${at}`, contains: 'right', 主题: at % 2 ? '退货' : '运费' }));
  await saveCorpus(admin, 'topics', rows, 'cases');
  await saveCorpus(admin, 'shown', [{ input: 'q1', output: 'Yes' }]);
  const live = await ship(
    admin,
    promptOf('售后/退款', 'Serve {{ input.shop }}.', { cases: 'topics', examples: 'shown' }),
  );
  let rewrites = 0;
  mock.reply((body) => {
    const [{ content }] = body.messages;
    if (content.startsWith('You rewrite'))
      return JSON.stringify({ instructions: rewrites++ ? 'No variable' : 'Expertly serve {{ input.shop }}.' });
    const at = Number(questionOf(body).slice(1));
    return (content.startsWith('Expertly') ? at % 2 || at % 4 : at % 4 === 0) ? 'right' : 'wrong';
  });
  const path = `/prompts/${encodeURIComponent('售后/退款')}`;
  mock.requests.length = 0;
  const { calls } = await ok(admin.get(`${path}/variants/estimate?count=14`));
  const { id } = await ok(admin.post(`${path}/variants`, { goal: 'Fewer {{ mistakes', count: 14 }));
  const read = () => ok(admin.get(`/variants/${id}`));
  await expect.poll(async () => (await read()).state, PATIENTLY).toBe('finished');
  const { result, failedRewrites } = await read();
  expect(mock.requests.length).toBeLessThanOrEqual(calls);
  expect({ ...result, failedRewrites }).toMatchObject({ screened: 12, heldBack: 20, failedRewrites: 2 });
  expect(result.finalists).toHaveLength(10);

  const [best] = result.finalists;
  expect(best.traits).toEqual(['Rewritten by a model']);
  expect(best.topics).toContainEqual({ topic: '退货', cases: 10, better: 10, worse: 0 });
  expect(best.worse).toBe(result.original.accuracy * 20);

  expect(await ok(admin.post(`/variants/${id}/pick`, { number: best.number }))).toMatchObject({ revision: 2 });
  expect((await ok(admin.get(path))).source).toContain('Expertly');
  expect((await ok(admin.get(`${path}/revisions`))).items[0].note).toContain(`Variant ${best.number} of revision 1`);
  expect((await ok(admin.get(`/releases/${live.id}`))).state).toBe('live');

  await savePrompt(admin, promptOf('售后/退款', 'Edited by hand'));
  expect((await admin.post(`/variants/${id}/pick`, { number: best.number })).body.code).toBe('stale_revision');
  expect((await admin.post(`${path}/variants`, { goal: 'More' })).body.code).toBe('too_few_cases');
});

test('examples can be varied, and shown with the closest last', async () => {
  const rows = [
    { input: 'return shoes today', output: 'A' },
    { input: 'return shoes today please', output: 'A' },
    { input: 'return shoes next month or later', output: 'B' },
  ];
  await saveCorpus(admin, 'arranged', rows);
  const examples = { corpus: 'arranged', top: 2, pick: 'varied', order: 'closest_last' };
  await ship(admin, promptOf('arranged', 'Hi', { examples }));
  const call = { model: 'arranged', messages: [{ role: 'user', content: 'return shoes today' }] };
  const { messages } = await ok((await reins.key()).post('/v1/render', call));
  expect(messages[1].content.match(/(?<=<reply>)\w/g)).toEqual(['B', 'A']);
});
