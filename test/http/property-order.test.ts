import fs from 'node:fs';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Reins } from '../../lib/client/reins';
import { ROOT } from '../../scripts/build.mjs';
import { cliIn } from '../support/cli.mjs';
import { startDatabaseProxy } from '../support/database-proxy.mjs';
import { importFiles } from '../support/imports.mjs';
import { startRuntime, user } from '../support/runtime.mjs';
import { createSession, ok } from '../support/session.mjs';

let rt, admin;
beforeAll(async () => {
  rt = await startRuntime();
  admin = rt.reins.admin;
  rt.mock.reply('{}');
});
afterAll(() => rt.stop());

/** Neither the alphabet's order nor jsonb's, which puts short keys first. */
const WRITTEN = ['reasoning', 'label', 'quote'];
const schema = (names = WRITTEN) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});
const responseFormat = { type: 'json_schema', json_schema: { name: 'reply', schema: schema() } };
const fields = (names?) => ({
  model: { use: 'main/mock', parameters: { response_format: responseFormat } },
  actions: [{ name: 'file', parameters: schema(names) }],
});
const toolOrder = ({ tools }) => Object.keys(tools[0].function.parameters.properties);
const formatOrder = ({ response_format }) => Object.keys(response_format.json_schema.schema.properties);
const messages = [user('Hi')];

async function sent(model, caller = rt.app) {
  await ok(caller.post('/v1/chat/completions', { model, messages }));
  return rt.mock.requests.at(-1);
}
async function release(prompt) {
  const { id } = await ok(admin.post('/releases', { prompt, environment: 'staging' }));
  await ok(admin.post(`/releases/${id}/start`));
}
async function importInto(project, zip) {
  await ok(admin.post('/api/v1/projects', { id: project, name: project }));
  const there = { post: (route, form) => admin.post(`/api/v1/projects/${project}${route}`, form) };
  return (await ok(importFiles(there, { 'export.zip': zip }))).items;
}
const fingerprintsOf = async (id, project = 'default') =>
  (await ok(admin.get(`/api/v1/projects/${project}/prompts/${id}/revisions`))).items.map((one) => one.fingerprint);
const changesOf = async (id) => (await ok(admin.get(`/prompts/${id}/diff`))).changes.map(({ message }) => message);

test('the provider gets the written order, and a reordering is a version of its own', async () => {
  await rt.release('sort', fields(['quote', 'reasoning', 'label']));
  expect(toolOrder(await sent('sort'))).toEqual(['quote', 'reasoning', 'label']);
  await rt.release('sort', fields());
  const request = await sent('sort');
  expect([toolOrder(request), formatOrder(request)]).toEqual([WRITTEN, WRITTEN]);
  expect(JSON.stringify(request)).not.toContain('property_order');
  expect(await changesOf('sort')).toEqual([
    'Action "file" · parameters reordered: quote, reasoning, label → reasoning, label, quote',
  ]);
});

test("the output contract's schema reaches the provider in its order", async () => {
  await rt.release('contract', { output_contract: { schema: schema() } });
  expect(JSON.stringify(await sent('contract')).replaceAll('\\', '')).not.toMatch(/"properties":{"(?!reasoning)/);
  expect(formatOrder(rt.mock.requests.at(-1))).toEqual(WRITTEN);
});

test('the playground, the SDK, and those who read a bundle get it too', async () => {
  const { source } = await ok(admin.get('/prompts/sort'));
  for (const text of [source, `${source}#${'x'.repeat(30_000)}`]) {
    await ok(admin.post('/playground/turns', { of: { source: text }, messages }));
    expect(toolOrder(rt.mock.requests.at(-1))).toEqual(WRITTEN);
  }
  const sdk = new Reins({ url: rt.reins.url, key: rt.app.key });
  onTestFinished(() => sdk.close());
  expect(formatOrder((await sdk.render('sort', { messages })).parameters)).toEqual(WRITTEN);
  const { prompt } = await ok(rt.app.get('/v1/bundles/sort'));
  expect(formatOrder(prompt.model.parameters)).toEqual(WRITTEN);
  expect(prompt).not.toHaveProperty('property_order');
});

test("Langfuse's endpoint writes names that are numbers in their place", async () => {
  const properties = '"properties":{"why":{},"2":{},"1":{}}';
  const source = `id: marks\nmessages: [{ role: system, content: Hi }]\nmodel: { use: main/mock, parameters: { guided_json: {${properties}} } }`;
  await ok(admin.put('/prompts/marks', { source }));
  await release('marks');
  const headers = { authorization: `Basic ${btoa(`pk:${rt.app.key}`)}` };
  const reply = await fetch(`${rt.reins.url}/api/public/v2/prompts/marks?label=staging`, { headers });
  expect(await reply.text()).toContain(properties);
});

test("another tool's file is imported in its order", async () => {
  const names = [...WRITTEN, '1'];
  const source = `---\nmodel: main/mock\noutput:\n  schema:\n${names.map((name) => `    ${name}: string\n`).join('')}---\nHi`;
  await ok(importFiles(admin, { 'dot.prompt': source }));
  await release('dot');
  const reply = await fetch(`${rt.reins.url}/v1/bundles/dot`, { headers: { authorization: `Bearer ${rt.app.key}` } });
  expect(await reply.text()).toContain(`"properties":{${names.map((name) => `"${name}":{"type":"string"}`)}}`);
});

test('a replica keeps the order, also when it starts from its snapshot', async () => {
  const folder = path.join(rt.reins.data, 'replica');
  fs.cpSync(path.join(rt.reins.data, 'secret'), path.join(folder, 'secret'));
  const proxy = await startDatabaseProxy(rt.reins.databaseUrl);
  onTestFinished(() => proxy.close());
  for (const status of ['ready', 'degraded']) {
    const replica = await rt.reins.replica(['--runtime'], { DATABASE_URL: proxy.url, REINS_DATA: folder });
    await expect.poll(async () => (await (await fetch(`${replica.url}/readyz`)).json()).status).toBe(status);
    const caller = createSession(() => replica.url, { authorization: `Bearer ${rt.app.key}` });
    expect(formatOrder(await sent('sort', caller))).toEqual(WRITTEN);
    await expect.poll(() => fs.readdirSync(folder, { recursive: true }).join()).toContain('serving');
    await replica.kill('SIGTERM');
    proxy.refuse();
  }
});

describe('a version of 0.1.0, whose text is not in alphabetical order', () => {
  const zip = fs.readFileSync(path.join(ROOT, 'test/fixtures/export-0.1.0.zip'));
  const files = unzipSync(zip);
  const source = strFromU8(files['prompts/triage.yaml']);
  const history = strFromU8(files['history/prompts/triage.jsonl']).trim().split('\n');
  const exported = history.map((line) => JSON.parse(line).fingerprint).toReversed();
  const [fingerprint] = exported;

  test('is imported with its fingerprints, and served as before', async () => {
    await ok(importFiles(admin, { 'export.zip': zip }));
    expect(await fingerprintsOf('triage')).toEqual(exported);
    await release('triage');
    expect(toolOrder(await sent('triage'))).toEqual(['label', 'reasoning']);
    await ok(admin.post('/playground/turns', { of: { source }, messages }));
    expect(toolOrder(rt.mock.requests.at(-1))).toEqual(['label', 'reasoning']);
  });

  test('is not changed by a check, a second import or a comment', async () => {
    expect(await ok(admin.post('/prompt-checks', { source }))).toMatchObject({ fingerprint });
    for (const again of [{ 'export.zip': zip }, { 'triage.yaml': source }])
      expect((await ok(importFiles(admin, again))).items).toMatchObject([{ outcome: 'unchanged', fingerprint }]);

    const { key } = await rt.reins.key({ scope: 'deploy' });
    const folder = path.join(rt.reins.data, 'project');
    const cli = cliIn(folder, path.join(folder, 'config'), { REINS_URL: rt.reins.url, REINS_KEY: key });
    expect(await cli('pull')).toMatchObject({ code: 0 });
    cli.write('prompts/triage.yaml', `# A note\n${source}`);
    expect(await cli('check')).toMatchObject({ code: 0 });
    expect(await cli('push')).toMatchObject({ code: 0 });
    expect(await ok(admin.get('/prompts/triage'))).toMatchObject({ revision: 3, fingerprint, keepsOrder: false });
  });

  test('takes its written order with the next change, which says so, and can be restored', async () => {
    await ok(admin.put('/prompts/triage', { source: source.replace('0.3', '0.4'), base: 3 }));
    expect(await changesOf('triage')).toEqual([
      'Model · temperature 0.3 → 0.4',
      'Action "file" · parameters reordered: label, reasoning → reasoning, label',
    ]);
    await release('triage');
    expect(toolOrder(await sent('triage'))).toEqual(['reasoning', 'label']);
    expect(await ok(admin.post('/prompts/triage/restore', { revision: 2, base: 4 }))).toMatchObject({ fingerprint });
  });

  test('moves to another project beside newer versions, each with its fingerprint', async () => {
    await importInto('copy', await ok(admin.get('/export')));
    for (const id of ['triage', 'sort', 'marks'])
      expect(await fingerprintsOf(id, 'copy')).toEqual(await fingerprintsOf(id));
  });
});
