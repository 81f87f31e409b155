// Runs an outside kit of upstream faults (its mock.mjs and judge.mjs) through a real install: with a fallback, without
// one, and passed through. The kit's judge reads the chat frames, and each protocol's official client reads its own.
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildServer } from '../scripts/build.mjs';
import { OFFICIAL_CLIENTS } from './support/official-clients.mjs';
import { startReins } from './support/reins.mjs';
import { ok } from './support/session.mjs';
import { ship } from './support/ship.mjs';

const [folder, ...caseFiles] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node test/shared-faults.mjs <folder of the upstream kit> [more-cases.json]...');
  process.exit(2);
}
const fromKit = (file) => import(pathToFileURL(path.resolve(folder, file)));
const [{ startMock, loadCases, BACKUP_TEXT }, { judge }] = await Promise.all([
  fromKit('mock.mjs'),
  fromKit('judge.mjs'),
]);
const BACKUP = { text: BACKUP_TEXT, reasoning: '', toolCalls: [], finish_reason: 'stop' };

async function judgeCase(ask, call, { name, expect, beforeFirstToken, partial = '' }) {
  const wanted = expect === 'error' && call.fallback && beforeFirstToken ? BACKUP : expect;
  const tools = wanted.toolCalls?.length ? [...new Set(wanted.toolCalls.map(({ name }) => name))] : undefined;
  let streamed = '';
  const onText = (text) => {
    streamed += text;
  };
  const asked = ask({ ...call, question: `case:${name}`, tools, thinks: Boolean(wanted.reasoning), onText });
  if (wanted === 'error') {
    // The error must be ours: one that blames the model, and not the caller or a broken connection.
    await assert.rejects(
      asked,
      ({ status, message }) => ![401, 403, 404].includes(status) && /The model \S+ /.test(message),
    );
    return assert.ok(partial.startsWith(streamed), `"${streamed}" is not what the upstream sent`);
  }
  const { tokens, ...reply } = await asked;
  const toolCalls = wanted.toolCalls.map(({ id, name, arguments: given }, at) => ({
    id: id ?? reply.toolCalls[at]?.id,
    name,
    input: JSON.parse(given),
  }));
  assert.deepEqual(reply, { text: wanted.text, reasoning: wanted.reasoning, toolCalls, finish: wanted.finish_reason });
  assert.equal(streamed, wanted.text);
  if (wanted.usage) assert.deepEqual(tokens, [wanted.usage.prompt_tokens, wanted.usage.completion_tokens]);
}

async function judgeWith(ask, call, cases) {
  const results = [];
  for (const one of cases) {
    const problems = await judgeCase(ask, call, one).then(
      () => [],
      ({ message }) => [message],
    );
    results.push({ name: one.name, problems });
  }
  return { results };
}

function print(title, { results }) {
  const failed = results.filter(({ problems }) => problems.length);
  for (const { name, problems } of failed) console.log(`FAIL ${title}, ${name}: ${problems.join('; ')}`);
  console.log(`${title}: ${results.length - failed.length} passed, ${failed.length} failed`);
  if (failed.length) process.exitCode = 1;
}

await buildServer();
const mock = await startMock({ caseFiles });
const reins = await startReins();

/** Each run has a provider of its own, or one run's failures would open another's breaker. */
async function prepare(id, way) {
  await ok(reins.admin.put(`/providers/${id}`, { kind: 'openai', baseUrl: mock.url, apiKey: 'kit-key' }));
  const { key } = await reins.key({ provider: id });
  if (way === 'passed through') return { key, model: 'mock' };
  const fallback = way === 'with a fallback';
  // A breaker would move the later cases to the fallback, untried.
  const model = { use: `${id}/mock`, fallback: fallback ? [`${id}/backup`] : [], timeout: '3s', breaker: false };
  await ship(reins.admin, { id, model, messages: [{ role: 'system', content: 'You answer for a shop.' }] });
  return { key, model: id, fallback };
}

try {
  const runs = [];
  for (const way of ['without a fallback', 'with a fallback', 'passed through']) {
    // An app that is passed through keeps its own timeout, so a hang is its client's to end.
    const cases = loadCases(caseFiles).filter(
      ({ upstream, expect }) => way !== 'passed through' || expect !== 'error' || upstream.end !== 'hang',
    );
    const only = cases.map(({ name }) => name);
    const byKit = await prepare(`run-${runs.length}`, way);
    runs.push([`The kit's judge, ${way}`, () => judge({ ...byKit, url: `${reins.url}/v1`, caseFiles, only })]);
    for (const [protocol, ask] of Object.entries(OFFICIAL_CLIENTS)) {
      const call = { ...(await prepare(`run-${runs.length}`, way)), url: reins.url };
      runs.push([`The ${protocol} client, ${way}`, () => judgeWith(ask, call, cases)]);
    }
  }
  await Promise.all(runs.map(async ([title, run]) => print(title, await run())));
} finally {
  await reins.stop();
  await mock.close();
}
