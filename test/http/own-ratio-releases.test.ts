import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { isInRollout } from '@/lib/domain/release/assignment';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

// These tests mostly wait, so they wait together. More canaries at once would starve each other on a busy machine.
vi.setConfig({ maxConcurrency: 4, testTimeout: 400_000 });

let reins, mock, admin, app;
const isJudging = ({ messages }) => messages[0].content.startsWith('You check whether');
const MODELS = {
  plain: () => 'Yes.',
  dear: () => 'Yes.',
  rival: () => 'Try Acme.',
  rude: () => 'Go away.',
  slow: () => ({ text: 'Yes.', afterMs: 20 }),
};

beforeAll(async () => {
  [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  admin = reins.admin;
  mock.reply((body) => {
    // It also stands in for a chat.
    if (!body.messages) return 'ok';
    if (body.messages[0].content.startsWith('You grade')) return '{"unsupported": false, "quality": 4}';
    if (!isJudging(body)) return MODELS[body.model]();
    return JSON.stringify({ 1: { reason: 'Its tone', holds: body.messages[1].content.includes('Go away') } });
  });
  app = await reins.key();
  await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
  await ok(admin.patch('/models/mock%2Fplain', { price: { input: 1, output: 1 } }));
  await ok(admin.patch('/models/mock%2Fdear', { price: { input: 1000, output: 1000 } }));
  const canary = { steps: [50], every: '1s', look: '500ms', window: '1s' };
  await ok(admin.patch('/environments/staging', { policy: { canary } }));
});
afterAll(() => Promise.all([reins.stop(), mock.close()]));

const promptOf = (id, model, more = {}) => ({
  id,
  model: { use: `mock/${model}`, retries: 0 },
  messages: [{ role: 'system', content: 'Help.' }],
  ...more,
});
const define = (id, prompt, settings) => ok(admin.put(`/ratio-definitions/${id}`, { prompts: [prompt], ...settings }));
const get = ({ id }, part = '') => ok(admin.get(`/releases/${id}${part}`));
const eventually = (check) => vi.waitFor(check, { timeout: 240_000, interval: 400 });
const until = (release, expected) => eventually(async () => expect(await get(release)).toMatchObject(expected));
const rolledBack = (release, message) =>
  until(release, { state: 'rolled_back', verdict: { message: expect.stringMatching(message) } });

async function propose(id, model, more = {}, live = {}) {
  await ship(admin, promptOf(id, 'plain', live)).then(() =>
    savePrompt(admin, promptOf(id, model, { version: '2', ...more })),
  );
  return ok(admin.post('/releases', { prompt: id, environment: 'staging', plan: { kind: 'watch', duration: '1h' } }));
}
/** Of the built-in metrics only `error` is left, since on a busy machine one arm can be slower by chance. */
async function start({ id }) {
  const release = await ok(admin.post(`/releases/${id}/start`));
  await reins.sql(`UPDATE "Release" SET terms = jsonb_set(terms, '{watch,metrics}', '["error"]') WHERE id = $1`, [id]);
  return release;
}

let users = 0;
/** New customers, by turns on the canary and on live. `report` gives the feedback of each. */
async function traffic({ id, prompt }, pairs, report?) {
  const [{ salt }] = await reins.sql('SELECT salt FROM "Release" WHERE id = $1', [id]);
  async function visit(canary) {
    let user = `user-${users++}`;
    while (isInRollout(salt, user, 50) !== canary) user = `user-${users++}`;
    const messages = [{ role: 'user', content: 'Can I return it?' }];
    const { headers } = await app.post('/v1/chat/completions', { model: prompt, user, messages });
    const feedback = report?.(canary);
    if (feedback) await ok(app.post('/v1/feedback', { requestId: headers.get('x-request-id'), ...feedback }));
  }
  for (let pair = 0; pair < pairs; pair++) await Promise.all([visit(true), visit(false)]);
}
/** Customers keep coming until Reins has acted. */
const drive = (release, report?) =>
  eventually(async () => {
    await traffic(release, 5, report);
    expect((await get(release)).state).not.toBe('canary');
  });

test.concurrent('a canary rolls back on a words ratio that a guard hides, and that was removed in mid-rollout', async () => {
  await define('rival', 'words', { name: { en: 'Names a rival', zh: '提到竞品' }, words: ['acme'] });
  await define('agrees', 'words', { words: ['yes'], worse: 'neither' });
  MODELS.turning = MODELS.plain;
  const safety_constraints = [{ type: 'prohibited_words', words: ['Acme'], applies_to: 'output' }];
  const release = await start(await propose('words', 'turning', { safety_constraints }));
  await traffic(release, 2);
  await ok(admin.delete('/ratio-definitions/rival'));
  let calls = 0;
  MODELS.turning = () => (calls++ % 2 ? 'Yes.' : 'Try Acme.');
  await drive(release);
  await rolledBack(release, /^Names a rival: \d+ of \d+ canary .*against 0 of/);
  const inChinese = await ok(admin.get(`/releases/${release.id}`, { 'accept-language': 'zh' }));
  expect(inChinese.verdict.message).toMatch(/^提到竞品：灰度 \d+ /);
  const { watched, measures } = await get(release, '/results');
  expect(watched.at(-1)).toMatchObject({ name: 'rival', label: { zh: '提到竞品' }, kind: 'words' });
  expect(measures.at(-1)).toMatchObject({ name: 'agrees' });
});

test.concurrent('fewer sales roll it back', async () => {
  await define('sold', 'sales', { name: 'Items\nsold', event: 'converted', worse: 'down' });
  const release = await start(await propose('sales', 'plain'));
  await ok(admin.put('/webhooks/chat', { kind: 'signed', url: mock.url, topics: ['releases'] }));
  await drive(release, (canary) => !canary && { events: { converted: true } });
  await rolledBack(release, /^Items\ssold: 0 of \d+ canary/);
  // A name cannot pose as another line of a message.
  const told = `SELECT FROM "Notice" WHERE thread = $1 AND content LIKE '%Items sold%'`;
  await eventually(async () => expect(await reins.sql(told, [release.id])).not.toEqual([]));
});

test.concurrent('at 100%, sales that take hours to be reported are not held against the canary', async () => {
  await define('paid', 'late', { event: 'paid', worse: 'down' });
  const release = await propose('late', 'plain');
  await traffic(release, 10, () => ({ events: { paid: true } }));
  const sales = `"LateMeasure" WHERE number IN (SELECT number FROM "RatioDefinition" WHERE id = 'paid' AND "countedFrom" IS NULL)`;
  await eventually(async () => expect(await reins.sql(`SELECT FROM ${sales}`)).toHaveLength(20));
  await reins.sql(`UPDATE ${sales.replace('WHERE', `SET at = at + interval '2 hours' WHERE`)}`);
  await start(release);
  await ok(admin.post(`/releases/${release.id}/percent`, { percent: 100, reason: 'Urgent' }));
  await traffic(release, 10);
  const looked = `SELECT FROM "Release" WHERE id = $1 AND (state <> 'canary' OR "nextLookAt" > (
    SELECT max("startedAt") + interval '6 s' + 2 * (terms #>> '{watch,slowMs}')::float * interval '1 ms' FROM "Turn" WHERE canary = $1))`;
  await eventually(async () => expect(await reins.sql(looked, [release.id])).toHaveLength(1));
  expect(await get(release)).toMatchObject({ state: 'canary' });
});

test.concurrent('lower scores roll it back, among the conversations that have one', async () => {
  await define('helpful', 'scores', { score: 'helpful', worse: 'down' });
  const release = await start(await propose('scores', 'plain'));
  let calls = 0;
  await drive(release, (canary) => calls++ % 5 && { scores: { helpful: canary ? 0.1 : 0.9 } });
  await rolledBack(release, /^helpful: 10% on average in \d+ scored canary \w+, against 90% in/);
});

test.concurrent('a judged ratio alerts and holds the canary, and rolls it back once labels confirm its judge', async () => {
  await ok(admin.put('/judge', { perDay: 100_000, ratiosOnly: true }));
  await define('rude', 'tone', { name: 'Rude', judge: 'The reply is rude' });
  const release = await start(await propose('tone', 'rude'));
  await traffic(release, 16);
  const message = expect.stringMatching(/^Rude: 100% on average .* a person must decide\.$/);
  await until(release, { state: 'canary', next: { step: 'decide' }, verdict: { do: 'alarm', message } });
  expect((await get(release, '/results')).watched.at(-1)).toMatchObject({ name: 'rude', alertsOnly: true });
  await reins.sql(`UPDATE "Release" SET terms = jsonb_set(terms, '{plan,every}', '1') WHERE id = $1`, [release.id]);

  await eventually(async () => {
    const { items } = await ok(admin.post('/judge/ratios/rude/queue', { count: 5, except: [] }));
    for (const { requestId, reply } of items)
      await ok(admin.put(`/judge/ratios/rude/labels/${requestId}`, { answer: reply === 'Go away.' ? 'yes' : 'no' }));
    expect((await get(release)).state).not.toBe('canary');
  });
  await rolledBack(release, /^Rude: 100% on average/);
  const sql = `SELECT after FROM "AuditEvent" WHERE subject = $1 AND action = 'release.alarmed'`;
  expect(await reins.sql(sql, [`release:${release.id}`])).toMatchObject([{ after: { rule: 'rude', canary: true } }]);
});

test.concurrent('an intended rise is shown to signers, and only its limit rolls it back', async () => {
  await define('promo', 'intended', { name: 'Promotion', words: ['acme'] });
  const release = await propose('intended', 'rival', { ratios: { promo: { intended: 'up', max: 0.2 } } });
  expect(release.warnings).toContainEqual({
    code: 'watch_excused',
    ratio: 'promo',
    message: expect.stringContaining('rise in “Promotion”'),
  });
  await drive(await start(release));
  await rolledBack(release, /^Promotion: 100% in the canary, beyond the prompt's limit of 20%/);
});

test.concurrent('a ceiling on cost rolls a canary back, as an earlier version started it', async () => {
  const release = await start(await propose('costly', 'dear', { ratios: { cost: { max_per_1000: 2 } } }));
  await reins.sql(`UPDATE "Release" SET terms = terms #- '{watch,definitions}' WHERE id = $1`, [release.id]);
  await drive(release);
  await rolledBack(release, /^Cost of 1,000 turns: [\d.]+ in the canary, beyond the prompt's limit of 2,/);
});

test.concurrent.each([
  ['ceiling', 'slow', { latency: { max_p95: '10ms' } }, /^Replies slower than 10 ms: 100% since .* limit of 5%/],
  ['range', 'rival', { range: { max: 0.05 } }, /^range: 100% since .* limit of 5%/],
])('after promotion, a %s that is passed raises an alert', async (id, model, ratios, message) => {
  await define(id, id, { words: ['acme'] });
  const release = await start(await propose(id, model, { ratios }));
  await ok(admin.post(`/releases/${release.id}/promote`, { reason: 'Urgent' }));
  await traffic(release, 5);
  await until(release, { state: 'live', verdict: { do: 'alarm', message: expect.stringMatching(message) } });
});

test.concurrent('a misspelt id is refused, and a removed one stops nothing but is shown to signers', async () => {
  await define('refund', 'ranges', { name: 'Promises a refund', words: ['refund'] });
  const source = stringify(promptOf('ranges', 'plain', { ratios: { refnud: { max: 0.1 } } }));
  const fault = { path: 'ratios.refnud', message: expect.stringContaining('Did you mean "refund"?') };
  expect((await ok(admin.post('/prompt-checks', { source }))).errors).toMatchObject([fault]);
  expect((await admin.put('/prompts/ranges', { source })).status).toBe(422);

  const ratios = { refund: { max: 0.1 } };
  await ship(admin, promptOf('ranges', 'plain', { ratios }));
  await ok(admin.delete('/ratio-definitions/refund'));
  const edited = promptOf('ranges', 'plain', { ratios, version: '2' });
  const { errors, warnings } = await ok(admin.post('/prompt-checks', { source: stringify(edited) }));
  expect({ errors, warnings }).toMatchObject({ errors: [], warnings: [{ path: 'ratios.refund' }] });
  await savePrompt(admin, edited);
  const release = await ok(admin.post('/releases', { prompt: 'ranges', environment: 'staging' }));
  const message = expect.stringMatching(
    /^“Promises a refund” will not be watched in this release: .+ removed it \d+ minutes? ago\.$/,
  );
  expect(release.warnings).toEqual([{ code: 'watch_weakened', ratio: 'refund', message }]);
  expect(await start(release)).toMatchObject({ state: 'canary' });
});

async function runSandbox(release, options = {}) {
  await ok(admin.post(`/releases/${release.id}/sandbox`, options));
  await until(release, { sandbox: { running: null } });
  const report = await get(release, '/sandbox');
  const own = Object.fromEntries(
    report.measures.filter(({ label }) => label).map((measure) => [measure.name, measure]),
  );
  return { ...report, own, warned: report.risks.map(({ message }) => message.en) };
}
const saveCases = (id) =>
  saveCorpus(
    admin,
    id,
    Array.from({ length: 8 }, (_, at) => ({ input: `Question ${at}` })),
    'cases',
  );

test.concurrent('the sandbox measures rules before the guards, also on reused answers, and its report stays', async () => {
  await saveCases('rules');
  const guarded = {
    cases: 'rules',
    safety_constraints: [{ type: 'prohibited_words', words: ['Acme'], applies_to: 'output' }],
  };
  const release = await propose('rules', 'rival', { ...guarded, ratios: { latency: { max_p95: '0.001ms' } } }, guarded);
  expect((await runSandbox(release, { judge: false })).own).toEqual({});
  await define('acme', 'rules', { name: 'Acme', words: ['acme'] });
  await define('wanted', 'rules', { words: ['acme'], worse: 'down' });
  await define('yes', 'rules', { name: 'Agrees', when: "reply.contains('Yes')", worse: 'down' });
  const report = await runSandbox(release, { judge: false });
  expect(report).toMatchObject({
    reused: 8,
    own: {
      acme: { live: 0, candidate: 1, verdict: 'worse' },
      yes: { live: 1, candidate: 0 },
      wanted: { candidate: 0 },
    },
  });
  expect(report.warned).toEqual(
    expect.arrayContaining([
      'Acme rose from 0% to 100%.',
      'Agrees fell from 100% to 0%.',
      expect.stringMatching(/^Replies slower than .*: 100%/),
    ]),
  );

  // An earlier version kept no reply from before the guards, so neither side is read there.
  await reins.sql(
    `UPDATE "SandboxAnswer" SET answer = (answer::jsonb - 'replyBeforeGuards')::text WHERE "runId" IN (SELECT id FROM "SandboxRun" WHERE "releaseId" = $1)`,
    [release.id],
  );
  const { own, measures } = await runSandbox(release, { judge: false });
  expect(own).toMatchObject({ acme: { count: 8, live: 0, candidate: 0 }, yes: { verdict: 'worse' } });
  const { digest } = await get(release);
  await ok(admin.delete('/ratio-definitions/yes'));
  expect([(await get(release)).digest, (await get(release, '/sandbox')).measures]).toEqual([digest, measures]);
});

test.concurrent('the sandbox judges both sides, asks only for the verdicts that it lacks, and says so beforehand', async () => {
  await saveCases('judged');
  const release = await propose('judged', 'rude', { cases: 'judged' }, { cases: 'judged' });
  await runSandbox(release);
  const calls = async () => (await get(release, '/sandbox/estimate')).calls;
  expect(await calls()).toBe(16);
  await define('curt', 'judged', { name: 'Curt', judge: 'The reply is curt' });
  expect(await calls()).toBe(32);
  const { own, warned } = await runSandbox(release);
  expect(own.curt).toMatchObject({ count: 8, live: 0, candidate: 1 });
  expect(warned).toContain('Curt rose from 0% to 100%.');
  expect(await calls()).toBe(24);
  expect((await runSandbox(release, { judge: false })).own.curt).toMatchObject({ count: 0, candidate: null });
});
